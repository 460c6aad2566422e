//! Applies each entry of the metadata once its condition holds.

use rimage_analysis::{Access, Reached};
use rimage_metadata::{Condition, Entry, Members, Scope, TypeEntry, TypeName};
use rimage_snapshot::MemberKind;
use rimage_universe::{ClassId, Origin, Shape};
use rustc_hash::FxHashSet;

use crate::events::Event;
use crate::registry::{ALL, NONE, PUBLIC, Registry, methods_where};

pub struct Entries {
    pending: Vec<(Condition, Entry)>,
    /// The classes that reachable code is in or extends, or whose mirror the program holds.
    reached: FxHashSet<ClassId>,
}

impl Entries {
    pub fn new(pending: Vec<(Condition, Entry)>) -> Entries {
        Entries { pending, reached: FxHashSet::default() }
    }

    pub fn apply(&mut self, registry: &mut Registry, access: &mut Access) {
        let is_reachable = |name: &str| access.universe().loaded(name).is_some_and(|it| self.is_reachable(access, it));
        registry.exclusions.decide(is_reachable);
        for (condition, entry) in std::mem::take(&mut self.pending) {
            if let Condition::Reachable(name) | Condition::Reached(name) = &condition {
                let Some(class) = access.universe().loaded(name).filter(|&class| self.is_reachable(access, class))
                else {
                    self.pending.push((condition, entry));
                    continue;
                };
                // An interface may never be initialized, and the runtime's own entries must not wait.
                let (universe, snapshot) = access.parts();
                let can_wait =
                    universe[class].shape == Shape::Instance && universe[class].origin == Origin::Application;
                let waits =
                    matches!(condition, Condition::Reached(_)) && can_wait && !snapshot.initialize(universe, class);
                registry.gate = waits.then_some(class);
            }
            match entry {
                Entry::Type(entry) => apply_type(registry, access, *entry),
                Entry::Resources { pattern, module } => registry.resources(access, &pattern, module.as_deref()),
                Entry::Bundle { name, module } => registry.bundle(access, &name, module.as_deref()),
            }
            registry.gate = None;
        }
    }

    pub fn add(&mut self, entries: Vec<(Condition, Entry)>) {
        self.pending.extend(entries);
    }

    pub fn note_reached(&mut self, access: &Access, reached: Reached) {
        let universe = access.universe();
        match reached {
            Reached::Method(method) => {
                for class in access.body(method).positions.values().map(|frame| universe[frame.method].owner) {
                    if !self.reached.contains(&class) {
                        self.reached.extend(universe.hierarchy(class));
                    }
                }
            }
            // The JDK's mirrors do not count, since any reflective query brings in many of them.
            Reached::Object(object) => {
                let mirrored = access.snapshot().mirrored(object);
                self.reached.extend(mirrored.filter(|&class| universe[class].origin == Origin::Application));
            }
            Reached::Loaded(_) | Reached::Instantiated(_) => {}
        }
    }

    /// A class that the build has initialized for the program's code may have folded away without a trace.
    fn is_reachable(&self, access: &Access, class: ClassId) -> bool {
        let has_folded =
            access.universe()[class].origin == Origin::Application && access.snapshot().is_committed(class);
        self.is_in_use(access, class) || has_folded
    }

    /// Like `is_reachable`, but a class does not count if only a feature has initialized it.
    pub fn is_in_use(&self, access: &Access, class: ClassId) -> bool {
        self.reached.contains(&class) || access.is_used(class) || access.snapshot().is_wanted(class)
    }
}

/// An entry for a class that the class path lacks is normal: it is there so that the lookup can fail.
fn apply_type(registry: &mut Registry, access: &mut Access, entry: TypeEntry) {
    let universe = access.parts().0;
    let classes = match &entry.name {
        TypeName::Class(name) => Vec::from_iter(universe.load(name).ok()),
        TypeName::Proxy(names) => {
            let interfaces: Option<Vec<ClassId>> = names.iter().map(|name| universe.load(name).ok()).collect();
            interfaces.map(|interfaces| registry.proxies(access, &interfaces)).unwrap_or_default()
        }
        TypeName::Lambdas(host) => {
            let prefix = format!("{host}$$Lambda");
            return registry.on_instantiated(move |registry, access, class| {
                if access.universe()[class].name.starts_with(&prefix) {
                    register(registry, access, class, &entry);
                }
            });
        }
    };
    classes.into_iter().for_each(|class| register(registry, access, class, &entry));
}

fn register(registry: &mut Registry, access: &mut Access, class: ClassId, entry: &TypeEntry) {
    registry.class(access, class);
    registry.announce(Event::Described(class));
    register_members(registry, access, class, &entry.queried, false);
    register_members(registry, access, class, &entry.accessed, true);
    if entry.related_classes {
        access.universe().hierarchy(class).into_iter().for_each(|class| registry.related_classes(access, class));
    }
    if entry.unsafe_allocated {
        registry.allocator(access, class);
    }
    if entry.serializable {
        registry.serialization(access, class);
    }
    if let Some(base) = entry.serialization_constructor.as_ref().and_then(|name| access.parts().0.load(name).ok()) {
        registry.serialization_constructor(access, class, base);
    }
    if matches!(access.universe()[class].origin, Origin::Application) || entry.queried == Members::all() {
        registry.service(access, class);
    }
}

fn register_members(registry: &mut Registry, access: &mut Access, class: ClassId, members: &Members, are_usable: bool) {
    let scopes = [
        (MemberKind::Field, members.all_fields),
        (MemberKind::Method, members.all_methods),
        (MemberKind::Constructor, members.all_constructors),
    ];
    for (kind, Scope { declared, public }) in scopes {
        if declared {
            registry.members(access, class, kind, None, if are_usable { ALL } else { NONE });
        }
        if public {
            registry.inherited_members(access, class, kind, None, if are_usable { PUBLIC } else { NONE });
        }
    }
    for field in &members.fields {
        registry.inherited_members(access, class, MemberKind::Field, Some(field), if are_usable { ALL } else { NONE });
    }
    for method in &members.methods {
        let kind = if method.name == "<init>" { MemberKind::Constructor } else { MemberKind::Method };
        let usable = methods_where(|found| {
            let has_parameters = |wanted: &Vec<String>| found.params.iter().map(|it| &*it.name).eq(wanted);
            are_usable && method.parameters.as_ref().is_none_or(has_parameters)
        });
        registry.inherited_members(access, class, kind, Some(&method.name), &usable);
    }
}
