//! Supports libraries that were tested with GraalVM, which answers a query about a class without metadata with an empty
//! list. An image never gives a wrong list, so a lenient one holds the true lists, and what such libraries then use.

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_ir::ObjId;
use rimage_metadata::Pattern;
use rimage_rules::Policy;
use rimage_snapshot::{MemberKind, Needs, service_file};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, Flags, Origin, Reflection, Universe};

use crate::events::Event;
use crate::registry::{ALL, Registry, methods_where};

#[derive(Default)]
pub struct Lenient {
    /// The kinds of member that instantiated classes can list.
    listed: BTreeSet<MemberKind>,
}

impl Lenient {
    /// The application's unresolved lookups ask for these kinds of member.
    pub fn apply(&mut self, kinds: &BTreeSet<MemberKind>, registry: &mut Registry, universe: &Universe) {
        for &kind in kinds.iter().filter(|_| universe.options.reflection == Reflection::Lenient) {
            if self.listed.is_empty() {
                registry.on_object(add_what_graalvm_adds);
                registry.subscribe(allow_named_class);
            }
            if self.listed.insert(kind) {
                list_members(registry, kind);
            }
        }
    }
}

fn list_members(registry: &mut Registry, kind: MemberKind) {
    let mut done = BTreeSet::new();
    registry.on_instantiated(move |registry, access, class| {
        // The rest of the JDK would take as much room again, and a program seldom holds its objects.
        let universe = access.universe();
        let is_probed = universe[class].origin == Origin::Application
            || universe.has_policy(class, Policy::Probed)
            || universe.extends(class, class!(ClassLoader));
        for class in universe.hierarchy(class).into_iter().filter(|&class| is_probed && done.insert(class)) {
            registry.listing_of(access, class, kind);
            allow_marked_members(registry, access, class, kind);
        }
    });
}

/// GraalVM does not see a class's name through a wrapper. A program that does find such a class may go on to make one.
fn allow_named_class(registry: &mut Registry, access: &mut Access, event: &Event) {
    if let Event::LookedUp(class) = *event
        && access.universe()[class].origin == Origin::Application
    {
        allow_default_constructor(registry, access, class);
    }
}

/// On GraalVM a program can find an annotation by name and call its methods, and can make a service's providers itself.
fn add_what_graalvm_adds(registry: &mut Registry, access: &mut Access, object: ObjId) {
    let universe = access.universe();
    let Some(class) = access.snapshot().mirrored(object).filter(|&it| universe[it].origin == Origin::Application)
    else {
        return;
    };
    let (file, is_annotation) = (service_file(&universe[class].name), universe[class].flags.has(Flags::ANNOTATION));
    if is_annotation {
        registry.initializer(access, class);
        registry.members(access, class, MemberKind::Method, None, ALL);
    }
    if registry.files.service_files.contains(&file) {
        registry.resources(access, &Pattern::Exact(file), None);
        for name in registry.providers_of(access.universe(), class).unwrap_or_default() {
            let Ok(provider) = access.parts().0.load(&name) else { continue };
            registry.class(access, provider);
            allow_default_constructor(registry, access, provider);
        }
    }
}

/// A framework that scans a list goes on to use the members that carry its annotations.
fn allow_marked_members(registry: &mut Registry, access: &mut Access, class: ClassId, kind: MemberKind) {
    if access.universe()[class].origin != Origin::Application {
        return;
    }
    let (universe, snapshot) = access.parts();
    for member in snapshot.members(universe, class, kind).iter() {
        let annotations = access.snapshot().named_field(access.universe(), member.object, "annotations").object();
        if let Some(Needs::Classes(names)) = annotations.and_then(|it| access.snapshot().needs(it))
            && names.iter().any(|name| !name.starts_with("java/"))
        {
            registry.grant(access, member.id);
        }
    }
}

fn allow_default_constructor(registry: &mut Registry, access: &mut Access, class: ClassId) {
    let is_default = methods_where(|it| it.flags.has(Flags::PUBLIC) && it.params.is_empty());
    registry.members(access, class, MemberKind::Constructor, None, &is_default);
}
