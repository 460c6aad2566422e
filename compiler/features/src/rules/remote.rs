//! Lets RMI export and call remote objects. A stub is a proxy for all the remote interfaces of the object's class,
//! unless a generated class stands beside that class.

use rimage_analysis::Access;
use rimage_rules::Selector;
use rimage_snapshot::{MemberId, MemberKind};
use rimage_universe::{ClassId, Shape};

use super::foreign_streams;
use crate::registry::{ALL, NONE, Registry};

/// A client never instantiates the server's classes, so every subtype on the class path counts.
pub fn register(registry: &mut Registry, access: &mut Access, marker: &Selector) {
    let Some(remote) = marker.exact_class.as_ref().and_then(|name| access.parts().0.load(name).ok()) else { return };
    let names = Vec::from_iter(registry.files.subtypes(access.universe(), remote).into_iter().map(str::to_owned));
    let mut exchanged = Vec::new();
    for name in names {
        let Ok(class) = access.parts().0.load(&name) else { continue };
        register_stub(registry, access, remote, class);
        if access.universe()[class].shape == Shape::Interface {
            exchanged.extend(register_methods(registry, access, class));
        }
    }
    foreign_streams::expect(registry, access, exchanged);
}

fn register_stub(registry: &mut Registry, access: &mut Access, remote: ClassId, class: ClassId) {
    let universe = access.universe();
    let mut interfaces = Vec::from_iter((universe[class].shape == Shape::Interface).then_some(class));
    if interfaces.is_empty() {
        for &ancestor in Vec::from_iter(universe.superclasses(class)).iter().rev() {
            for &interface in &universe[ancestor].interfaces {
                if universe.is_subtype(interface, remote) && !interfaces.contains(&interface) {
                    interfaces.push(interface);
                }
            }
        }
    }
    for proxy in registry.proxies(access, &interfaces) {
        registry.serialization(access, proxy);
        // A stub looks its own method up to see whether that may throw a checked exception.
        registry.inherited_members(access, proxy, MemberKind::Method, None, NONE);
    }
    let name = access.universe()[class].name.clone();
    if name.ends_with("_Stub") {
        registry.instantiable(access, class);
        registry.serialization(access, class);
    } else if let Ok(skeleton) = access.parts().0.load(&format!("{name}_Skel")) {
        registry.instantiable(access, skeleton);
    }
}

/// Returns the types that the interface's methods take, give and throw.
fn register_methods(registry: &mut Registry, access: &mut Access, interface: ClassId) -> Vec<ClassId> {
    let mut types = Vec::new();
    registry.class(access, interface);
    registry.inherited_members(access, interface, MemberKind::Method, None, ALL);
    for member in registry.members(access, interface, MemberKind::Method, None, ALL).iter() {
        let (MemberId::Method(method), (universe, snapshot)) = (member.id, access.parts()) else { continue };
        let declaration = snapshot.declaration(universe, interface);
        let attributes = &declaration.member(false, member.index).attributes;
        types.extend(universe.load_descriptor(&universe[method].descriptor.clone()).unwrap_or_default());
        types.extend(attributes.exceptions.iter().filter_map(|name| universe.load(name).ok()));
        types.extend(
            attributes.signature.iter().flat_map(|it| &it.mentions).filter_map(|name| universe.load(name).ok()),
        );
    }
    types
}
