//! Libraries that were tested with GraalVM probe classes that have no metadata, since it answers with an empty list.
//! An image never does, so for them it holds the true lists, and what they are then likely to use.

use std::collections::{BTreeMap, BTreeSet};

use rimage_analysis::Access;
use rimage_metadata::Pattern;
use rimage_snapshot::{MemberId, MemberKind, Needs, service_file};
use rimage_universe::{ClassId, Flags, Origin, Universe};

use crate::calls::Calls;
use crate::registry::{ALL, PUBLIC, Registry, hierarchy};

#[derive(Default)]
pub struct Lenient {
    /// How many of the instantiated classes have their lists.
    seen: BTreeMap<MemberKind, usize>,
    seen_objects: usize,
    seen_names: usize,
}

impl Lenient {
    pub fn apply(&mut self, calls: &Calls, registry: &mut Registry, access: &mut Access) {
        let kinds = &calls.unresolved_kinds;
        if kinds.is_empty() || !access.universe().options.is_reflection_lenient {
            return;
        }
        while let Some(&object) = access.objects().get(self.seen_objects) {
            self.seen_objects += 1;
            let class = access.snapshot().mirrored(object);
            class.into_iter().for_each(|class| add_what_graalvm_adds(registry, access, class));
        }
        // GraalVM sees no name through a wrapper. A program that finds such a class after all may go on to make one.
        for &class in &calls.named_classes[std::mem::replace(&mut self.seen_names, calls.named_classes.len())..] {
            if access.universe()[class].origin == Origin::Application {
                allow_default_constructor(registry, access, class);
            }
        }
        for &kind in kinds {
            let seen = std::mem::replace(self.seen.entry(kind).or_default(), access.instantiated().len());
            let lineages = access.instantiated()[seen..].iter().map(|&class| hierarchy(access.universe(), class));
            let classes: BTreeSet<ClassId> =
                lineages.filter(|lineage| is_probed(access.universe(), lineage)).flatten().collect();
            for class in classes {
                registry.listing_of(access, class, kind);
                allow_marked_members(registry, access, class, kind);
            }
        }
    }
}

/// There, a program can find an annotation by name and call its methods, and can make a service's providers itself.
fn add_what_graalvm_adds(registry: &mut Registry, access: &mut Access, class: ClassId) {
    let universe = access.universe();
    if universe[class].origin != Origin::Application {
        return;
    }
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
    registry.members(access, class, MemberKind::Constructor, None, &|universe, member| {
        PUBLIC(universe, member) && matches!(member.id, MemberId::Method(it) if universe[it].params.is_empty())
    });
}

/// The rest of the JDK would take as much room again, and a program seldom holds an object of it.
fn is_probed(universe: &Universe, lineage: &[ClassId]) -> bool {
    let class = &universe[lineage[0]];
    class.origin == Origin::Application
        || ["java/lang/", "java/math/", "java/time/", "java/util/"].iter().any(|start| class.name.starts_with(start))
        || lineage.iter().any(|&parent| &*universe[parent].name == "java/lang/ClassLoader")
}
