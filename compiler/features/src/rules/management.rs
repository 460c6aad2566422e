//! Lets an MBean server inspect and call the application's standard MBeans and MXBeans.

use rimage_analysis::Access;
use rimage_snapshot::{MemberId, MemberKind};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Origin, Shape};
use rustc_hash::FxHashSet;

use crate::registry::{ALL, NONE, PUBLIC, Registry};

pub fn register(registry: &mut Registry) {
    let mut seen = FxHashSet::default();
    registry.on_instantiated(move |registry, access, class| {
        for interface in access.universe().hierarchy(class) {
            if register_interface(registry, access, interface, &mut seen) {
                registry.members(access, class, MemberKind::Constructor, None, NONE);
                // The server asks whether an emitter overrides this method.
                registry.inherited_members(access, class, MemberKind::Method, Some("getNotificationInfo"), NONE);
            }
        }
    });
}

pub fn register_proxies(registry: &mut Registry) {
    let mut seen = FxHashSet::default();
    registry.on_object(move |registry, access, object| {
        if let Some(interface) = access.snapshot().mirrored(object)
            && (is_platform_bean(access, interface) || register_interface(registry, access, interface, &mut seen))
        {
            let emitter = access.parts().0.load(class!(NotificationEmitter)).ok();
            registry.proxies(access, &[interface]);
            registry.proxies(access, &Vec::from_iter([interface].into_iter().chain(emitter)));
        }
    });
}

/// The runtime's own metadata has the methods of these.
fn is_platform_bean(access: &Access, class: ClassId) -> bool {
    let class = &access.universe()[class];
    class.shape == Shape::Interface && matches!(class.origin, Origin::Jdk { .. }) && class.name.ends_with("MXBean")
}

/// Returns false unless the class is the application's interface of an MBean or an MXBean.
fn register_interface(
    registry: &mut Registry,
    access: &mut Access,
    class: ClassId,
    seen: &mut FxHashSet<ClassId>,
) -> bool {
    let (universe, snapshot) = access.parts();
    if universe[class].shape != Shape::Interface || universe[class].origin != Origin::Application {
        return false;
    }
    let annotations = &snapshot.declaration(universe, class).attributes.annotations;
    let is_marked = annotations.iter().flat_map(|it| &it.mentions).any(|name| name.ends_with("/MXBean"));
    let is_mapped = is_marked || universe[class].name.ends_with("MXBean");
    if !is_mapped && !universe[class].name.ends_with("MBean") {
        return false;
    }
    registry.inherited_members(access, class, MemberKind::Method, None, ALL);
    if is_mapped {
        register_open_types(registry, access, class, seen);
    }
    true
}

/// An MXBean converts the types in its methods to open types through their getters, and back through their other
/// public members.
fn register_open_types(registry: &mut Registry, access: &mut Access, bean: ClassId, seen: &mut FxHashSet<ClassId>) {
    let mut pending = access.universe().hierarchy(bean);
    while let Some(class) = pending.pop() {
        if let Shape::Array { component, .. } = access.universe()[class].shape {
            pending.push(component);
        } else if access.universe()[class].origin == Origin::Application && seen.insert(class) {
            pending.extend(access.universe().hierarchy(class));
            registry.members(access, class, MemberKind::Constructor, None, PUBLIC);
            registry.inherited_members(access, class, MemberKind::Method, None, NONE);
            for member in registry.members(access, class, MemberKind::Method, None, PUBLIC).iter() {
                let (MemberId::Method(method), (universe, snapshot)) = (member.id, access.parts()) else { continue };
                if PUBLIC(universe, member) {
                    let declaration = snapshot.declaration(universe, class);
                    let generic = declaration.member(false, member.index).attributes.signature.iter();
                    pending.extend(universe.load_descriptor(&universe[method].descriptor.clone()).unwrap_or_default());
                    pending.extend(generic.flat_map(|it| &it.mentions).filter_map(|name| universe.load(name).ok()));
                }
            }
        }
    }
}
