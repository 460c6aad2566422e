//! Registrations that follow from what the image holds, or from a reflective path of the JDK being reachable.

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_ir::ObjId;
use rimage_snapshot::{Described, MemberId, MemberKind, Needs};
use rimage_universe::{ClassId, Flags, MethodId, Origin, Shape, Universe};

use crate::registry::{ALL, Registry};

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// Every instantiated class that is serializable can be written and read.
    Serialization,
    /// A task's exception is made again on the thread that joins it.
    TaskExceptions,
    /// A `VarHandle` is turned into method handles for the static methods of its class.
    VarHandleMethods,
    /// A frame's class is found from its name.
    FrameClasses,
    /// So are the types in its descriptor.
    FrameTypes,
    /// Any of the program's classes that it holds the mirror of may be a service.
    Services,
    /// Any method or constructor that can be invoked may also be run on an object of a subclass, without dispatch.
    SpecialCalls,
    /// A proxy class may be asked of a loader that the program makes.
    CustomProxies,
    /// A loader that the program makes may be asked for the files of a service.
    ServiceFiles,
}

fn rule(universe: &Universe, method: MethodId) -> Option<Rule> {
    let method = &universe[method];
    Some(match (&*universe[method.owner].name, &*method.name) {
        ("java/io/ObjectOutputStream" | "java/io/ObjectInputStream", "<init>")
        | ("javax/crypto/SealedObject" | "java/security/SignedObject", "<init>" | "getObject")
        | ("java/io/ObjectStreamClass", "lookup") => Rule::Serialization,
        ("java/util/concurrent/ForkJoinTask", "getException") => Rule::TaskExceptions,
        ("java/lang/invoke/VarForm", "resolveMemberName") => Rule::VarHandleMethods,
        ("rimage/rt/lang/Frames", "classNamed") => Rule::FrameClasses,
        ("rimage/rt/lang/Frames", "typeOf") => Rule::FrameTypes,
        ("java/util/ServiceLoader", "newLookupIterator") => Rule::Services,
        ("java/lang/invoke/MethodHandles$Lookup", "findSpecial" | "unreflectSpecial")
        | ("rimage/rt/reflect/NativeMember", "invokeSpecial")
        | ("sun/reflect/ReflectionFactory", "newConstructorForSerialization") => Rule::SpecialCalls,
        ("rimage/rt/reflect/ProxyClass", "adopt") => Rule::CustomProxies,
        ("rimage/rt/loaders/LoaderServices", "<init>") => Rule::ServiceFiles,
        _ => return None,
    })
}

pub fn is_trigger(universe: &Universe, method: MethodId) -> bool {
    rule(universe, method).is_some()
}

#[derive(Default)]
pub struct Rules {
    triggers: Vec<(MethodId, Rule)>,
    /// Each with how much of its list it has seen.
    active: Vec<(Rule, usize)>,
    seen_methods: usize,
    seen_objects: usize,
}

impl Rules {
    pub fn apply(&mut self, registry: &mut Registry, access: &mut Access) {
        self.activate(access);
        for (rule, seen) in &mut self.active {
            match rule {
                Rule::SpecialCalls => allow_special_calls(registry, access, seen),
                Rule::CustomProxies => {
                    for request in unseen(&registry.proxy_requests, seen) {
                        registry.custom_proxy(access, &request);
                    }
                }
                Rule::ServiceFiles => {
                    for service in unseen(&registry.provided_services, seen) {
                        registry.service_files(access, service);
                    }
                }
                _ => {
                    for class in unseen_classes(access, *rule, seen) {
                        apply_rule(registry, access, *rule, class);
                    }
                }
            }
        }
        while let Some(&object) = access.objects().get(self.seen_objects) {
            self.seen_objects += 1;
            support_object(registry, access, object);
        }
    }

    fn activate(&mut self, access: &Access) {
        let universe = access.universe();
        let new = &access.methods()[std::mem::replace(&mut self.seen_methods, access.methods().len())..];
        self.triggers.extend(new.iter().filter_map(|&method| Some((method, rule(universe, method)?))));
        for &(method, rule) in &self.triggers {
            // The JDK opens object streams in corners that few programs come to, and the rule is costly.
            let is_own = |caller: &MethodId| universe[universe[*caller].owner].origin == Origin::Application;
            let holds = || rule != Rule::Serialization || access.callers(method).iter().any(is_own);
            if self.active.iter().all(|active| active.0 != rule) && holds() {
                self.active.push((rule, 0));
            }
        }
    }
}

/// What a list has gained since the last call.
fn unseen<T: Clone>(list: &[T], seen: &mut usize) -> Vec<T> {
    list[std::mem::replace(seen, list.len())..].to_vec()
}

fn allow_special_calls(registry: &Registry, access: &mut Access, seen: &mut usize) {
    let (universe, snapshot) = access.parts();
    for method in unseen(&registry.granted_methods, seen) {
        if !universe[method].flags.has(Flags::ABSTRACT) {
            snapshot.grant_special(universe, method);
        }
    }
}

fn unseen_frames<'a>(access: &'a Access, seen: &mut usize) -> impl Iterator<Item = MethodId> + 'a {
    let methods = &access.methods()[std::mem::replace(seen, access.methods().len())..];
    methods.iter().flat_map(|&method| access.body(method).positions.values()).map(|frame| frame.method)
}

fn unseen_classes(access: &mut Access, rule: Rule, seen: &mut usize) -> Vec<ClassId> {
    match rule {
        Rule::FrameClasses => unseen_frames(access, seen).map(|method| access.universe()[method].owner).collect(),
        Rule::FrameTypes => {
            let descriptors: BTreeSet<_> =
                unseen_frames(access, seen).map(|method| access.universe()[method].descriptor.clone()).collect();
            descriptors
                .iter()
                .filter_map(|descriptor| access.parts().0.load_descriptor(descriptor).ok())
                .flatten()
                .collect()
        }
        Rule::Services => {
            let objects = &access.objects()[std::mem::replace(seen, access.objects().len())..];
            objects.iter().filter_map(|&object| access.snapshot().mirrored(object)).collect()
        }
        _ => unseen(access.instantiated(), seen),
    }
}

fn apply_rule(registry: &mut Registry, access: &mut Access, rule: Rule, class: ClassId) {
    let universe = access.universe();
    let extends = |name: &str| universe.loaded(name).is_some_and(|base| universe.is_subtype(class, base));
    match rule {
        Rule::Serialization => registry.serialization(access, class),
        Rule::FrameClasses | Rule::FrameTypes => access.reach_mirror(class),
        Rule::Services if universe[class].origin == Origin::Application => registry.service(access, class),
        Rule::TaskExceptions if extends("java/lang/Throwable") => {
            registry.members(
                access,
                class,
                MemberKind::Constructor,
                None,
                &|universe: &Universe, member: &Described| {
                    let fits =
                        |method: MethodId| matches!(&*universe[method].descriptor, "()V" | "(Ljava/lang/Throwable;)V");
                    member.flags.has(Flags::PUBLIC) && matches!(member.id, MemberId::Method(method) if fits(method))
                },
            );
        }
        Rule::VarHandleMethods if extends("java/lang/invoke/VarHandle") => {
            let is_of_segment = access.universe()[class].name.ends_with("/SegmentVarHandle");
            let others = rimage_universe::segment_accessors().filter(|_| is_of_segment);
            let others: Vec<_> = others.filter_map(|name| access.parts().0.load(&name).ok()).collect();
            for class in others.into_iter().chain([class]) {
                registry.inherited_members(
                    access,
                    class,
                    MemberKind::Method,
                    None,
                    &|universe: &Universe, member: &Described| {
                        let takes_handle =
                            |method: MethodId| universe[method].descriptor.starts_with("(Ljava/lang/invoke/VarHandle;");
                        member.flags.has(Flags::STATIC)
                            && matches!(member.id, MemberId::Method(method) if takes_handle(method))
                    },
                );
            }
        }
        _ => {}
    }
}

/// Makes a reflective object in the image heap work at run time.
fn support_object(registry: &mut Registry, access: &mut Access, object: ObjId) {
    let (universe, snapshot) = access.parts();
    match snapshot.needs(object).cloned() {
        Some(Needs::Classes(names)) => {
            for class in names.iter().filter_map(|name| universe.load(name).ok()).collect::<Vec<ClassId>>() {
                access.reach_mirror(class);
                let declared = &access.universe()[class];
                if declared.shape == Shape::Interface && declared.flags.has(Flags::ANNOTATION) {
                    // `getMethods` also lists those of `Annotation`.
                    for owner in [class].into_iter().chain(declared.interfaces.clone()) {
                        registry.members(access, owner, MemberKind::Method, None, ALL);
                    }
                    registry.proxy(access, access.universe().home_of(class), &[class]);
                }
            }
        }
        Some(Needs::Proxy(methods)) => {
            for method in methods {
                registry.grant(access, MemberId::Method(method));
                let (universe, snapshot) = access.parts();
                if universe[universe[method].owner].shape == Shape::Interface
                    && !universe[method].flags.has(Flags::ABSTRACT)
                {
                    snapshot.grant_special(universe, method);
                }
            }
        }
        None => {
            let holds_member = matches!(
                &*universe[snapshot.class_of(object)].name,
                "java/lang/reflect/Field"
                    | "java/lang/reflect/Method"
                    | "java/lang/reflect/Constructor"
                    | "java/lang/invoke/MemberName"
            );
            let Some(member) = holds_member.then(|| described(universe, snapshot, object)).flatten() else { return };
            if let (MemberId::Method(method), true) =
                (member, &*universe[snapshot.class_of(object)].name == "java/lang/invoke/MemberName")
            {
                snapshot.grant_special(universe, method);
            }
            registry.grant(access, member);
        }
    }
}

/// Only the root of a `Field`, `Method` or `Constructor` knows its member.
fn described(universe: &Universe, snapshot: &rimage_snapshot::Snapshot, object: ObjId) -> Option<MemberId> {
    match snapshot.named_field(universe, object, "member").object() {
        Some(member) => snapshot.member_id(member),
        None if universe[snapshot.class_of(object)].name.ends_with("MemberName") => None,
        None => described(universe, snapshot, snapshot.named_field(universe, object, "root").object()?),
    }
}
