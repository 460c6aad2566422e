//! The actions that serve the JDK's own uses of reflection.

use rimage_analysis::{Access, Reached};
use rimage_ir::ObjId;
use rimage_rules::{Action, Selector};
use rimage_snapshot::MemberKind;
use rimage_universe::well_known::reflective::{Lookup, Search};
use rimage_universe::well_known::{class, descriptor};
use rimage_universe::{ClassId, Flags, MethodId, Origin, Reflection};
use rustc_hash::FxHashSet;

use super::plugins::extends;
use crate::arguments::Arguments;
use crate::events::Event;
use crate::inference::Unresolved;
use crate::registry::{Registry, methods_where};

pub fn constructors(registry: &mut Registry, of: &'static Selector, descriptors: &'static [String]) {
    registry.on_instantiated(move |registry, access, class| {
        if extends(access.universe(), class, std::slice::from_ref(of)) {
            let usable =
                methods_where(|it| it.flags.has(Flags::PUBLIC) && descriptors.iter().any(|d| **d == *it.descriptor));
            registry.members(access, class, MemberKind::Constructor, None, &usable);
        }
    });
}

/// Treats each call of the method by the application as the unresolved lookups that the action describes.
pub fn announce_calls(
    registry: &mut Registry,
    access: &mut Access,
    arguments: &mut Arguments,
    method: MethodId,
    action: &Action,
) {
    for (view, call) in arguments.calls(access, method) {
        let (universe, caller) = (access.universe(), view.function.method);
        if universe[universe[caller].owner].origin != Origin::Application {
            continue;
        }
        let argument = |index: u8| Some(view.function[call].args[usize::from(index)]);
        let members = |kind, index| Unresolved::new(caller, Lookup::Members(kind, Search::Declared, index));
        match *action {
            Action::ReflectsOnArgument(index) => {
                for kind in [MemberKind::Method, MemberKind::Constructor] {
                    registry.unresolved(access, Unresolved { class: argument(index), ..members(kind, index) });
                }
            }
            Action::InstantiatesArgument(index) => {
                registry.unresolved(
                    access,
                    Unresolved { class_name: argument(index), ..members(MemberKind::Constructor, index) },
                );
            }
            _ => unreachable!("{action:?} is not about an argument"),
        }
    }
}

/// Unless its metadata must be exact, GraalVM can allocate any instantiated class without a constructor. Libraries
/// count on that for the classes that they describe, such as Spring for its proxies.
pub fn allocation(registry: &mut Registry, access: &Access) {
    registry.announce(Event::Allocation);
    if access.universe().options.reflection == Reflection::Exact {
        return;
    }
    let (mut described, mut instantiated) = (FxHashSet::default(), FxHashSet::default());
    registry.subscribe(move |registry, access, event| match *event {
        Event::Described(class) if described.insert(class) && instantiated.contains(&class) => {
            registry.allocator(access, class)
        }
        Event::Reached(Reached::Instantiated(class)) if instantiated.insert(class) && described.contains(&class) => {
            registry.allocator(access, class)
        }
        _ => {}
    });
}

pub fn var_handle_methods(registry: &mut Registry, access: &mut Access, class: ClassId) {
    let universe = access.parts().0;
    if !universe.extends(class, class!(VarHandle)) {
        return;
    }
    // The access modes of a memory segment's handle are in other classes.
    let is_of_segment = &*universe[class].name == class!(SegmentVarHandle);
    let others = rimage_universe::segment_accessors().filter(|_| is_of_segment);
    let others: Vec<ClassId> = others.filter_map(|name| universe.load(&name).ok()).collect();
    let usable = methods_where(|it| it.is_static() && it.descriptor[1..].starts_with(descriptor!(VarHandle)));
    for class in others.into_iter().chain([class]) {
        registry.inherited_members(access, class, MemberKind::Method, None, &usable);
    }
}

/// The method, and those that were inlined into it and can show in a stack trace.
fn frames(access: &Access, method: MethodId) -> Vec<MethodId> {
    let mut methods: Vec<MethodId> = access.body(method).positions.values().map(|frame| frame.method).collect();
    methods.dedup();
    methods
}

pub fn frame_classes(_: &mut Registry, access: &mut Access, method: MethodId) {
    frames(access, method).into_iter().for_each(|frame| access.reach_mirror(access.universe()[frame].owner));
}

pub fn frame_types(_: &mut Registry, access: &mut Access, method: MethodId) {
    for frame in frames(access, method) {
        let descriptor = access.universe()[frame].descriptor.clone();
        let types = access.parts().0.load_descriptor(&descriptor).unwrap_or_default();
        types.into_iter().for_each(|class| access.reach_mirror(class));
    }
}

pub fn service(registry: &mut Registry, access: &mut Access, object: ObjId) {
    if let Some(class) = access.snapshot().mirrored(object)
        && access.universe()[class].origin == Origin::Application
    {
        registry.service(access, class);
    }
}

pub fn service_files(registry: &mut Registry, access: &mut Access, event: &Event) {
    if let Event::ServiceProvided(service) = *event {
        registry.service_files(access, service);
    }
}

pub fn special_call(registry: &mut Registry, access: &mut Access, event: &Event) {
    if let Event::Granted(method) = *event
        && !access.universe()[method].flags.has(Flags::ABSTRACT | Flags::FINAL)
    {
        registry.grant_special(access, method);
    }
}

pub fn special_constructor(registry: &mut Registry, access: &mut Access, event: &Event) {
    if matches!(*event, Event::Granted(method) if &*access.universe()[method].name == "<init>") {
        special_call(registry, access, event);
    }
}

pub fn custom_proxy(registry: &mut Registry, access: &mut Access, event: &Event) {
    if let Event::ProxyRequested(request) = event {
        registry.custom_proxy(access, request);
    }
}
