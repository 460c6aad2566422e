//! Applies each entry of the metadata once its condition holds.

use rimage_analysis::Access;
use rimage_metadata::{Condition, Entry, Members, Scope, TypeEntry, TypeName};
use rimage_snapshot::{Described, MemberId, MemberKind};
use rimage_universe::{ClassId, Origin, Shape, Universe};
use rustc_hash::FxHashSet;

use crate::registry::{ALL, NONE, PUBLIC, Registry, hierarchy};

pub struct Entries {
    pending: Vec<(Condition, Entry)>,
    /// The entries for lambdas, each with the start of their classes' names and how many instantiated classes it has seen.
    lambdas: Vec<(String, TypeEntry, usize)>,
    /// The classes that reachable code is in or extends, or whose mirror the program holds.
    reached: FxHashSet<ClassId>,
    seen_methods: usize,
    seen_objects: usize,
}

impl Entries {
    pub fn new(pending: Vec<(Condition, Entry)>) -> Entries {
        Entries { pending, lambdas: Vec::new(), reached: FxHashSet::default(), seen_methods: 0, seen_objects: 0 }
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
                Entry::Type(entry) => self.apply_type(registry, access, *entry),
                Entry::Resources { pattern, module } => registry.resources(access, &pattern, module.as_deref()),
                Entry::Bundle { name, module } => registry.bundle(access, &name, module.as_deref()),
            }
            registry.gate = None;
        }
        for (prefix, entry, seen) in &mut self.lambdas {
            let classes = access.instantiated()[std::mem::replace(seen, access.instantiated().len())..].iter().copied();
            for class in
                classes.filter(|&class| access.universe()[class].name.starts_with(&**prefix)).collect::<Vec<ClassId>>()
            {
                register(registry, access, class, entry);
            }
        }
    }

    pub fn add(&mut self, entries: Vec<(Condition, Entry)>) {
        self.pending.extend(entries);
    }

    pub fn note_reached_classes(&mut self, access: &Access) {
        let universe = access.universe();
        let methods = &access.methods()[std::mem::replace(&mut self.seen_methods, access.methods().len())..];
        let objects = &access.objects()[std::mem::replace(&mut self.seen_objects, access.objects().len())..];
        let frames = methods.iter().flat_map(|&method| access.body(method).positions.values());
        for class in frames.map(|frame| universe[frame.method].owner) {
            if !self.reached.contains(&class) {
                self.reached.extend(hierarchy(universe, class));
            }
        }
        // Any reflective query brings in many mirrors of the JDK's classes.
        let mirrored = objects.iter().filter_map(|&object| access.snapshot().mirrored(object));
        self.reached.extend(mirrored.filter(|&class| universe[class].origin == Origin::Application));
    }

    /// A class that the build has initialized for the program's code may have folded away without a trace.
    fn is_reachable(&self, access: &Access, class: ClassId) -> bool {
        let has_folded =
            access.universe()[class].origin == Origin::Application && access.snapshot().is_committed(class);
        self.is_in_use(access, class) || has_folded
    }

    /// Unlike `is_reachable`, it leaves out what only a feature has initialized.
    pub fn is_in_use(&self, access: &Access, class: ClassId) -> bool {
        self.reached.contains(&class) || access.is_used(class) || access.snapshot().is_wanted(class)
    }

    /// An entry for a class that the class path lacks is normal: it is there so that the lookup can fail.
    fn apply_type(&mut self, registry: &mut Registry, access: &mut Access, entry: TypeEntry) {
        let universe = access.parts().0;
        let classes = match &entry.name {
            TypeName::Class(name) => Vec::from_iter(universe.load(name).ok()),
            TypeName::Proxy(names) => {
                let interfaces: Option<Vec<ClassId>> = names.iter().map(|name| universe.load(name).ok()).collect();
                interfaces.map(|interfaces| registry.proxies(access, &interfaces)).unwrap_or_default()
            }
            TypeName::Lambdas(host) => return self.lambdas.push((format!("{host}$$Lambda"), entry.clone(), 0)),
        };
        classes.into_iter().for_each(|class| register(registry, access, class, &entry));
    }
}

fn register(registry: &mut Registry, access: &mut Access, class: ClassId, entry: &TypeEntry) {
    registry.class(access, class);
    register_members(registry, access, class, &entry.queried, false);
    register_members(registry, access, class, &entry.accessed, true);
    if entry.related_classes {
        hierarchy(access.universe(), class).into_iter().for_each(|class| registry.related_classes(access, class));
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
        registry.inherited_members(
            access,
            class,
            kind,
            Some(&method.name),
            &|universe: &Universe, member: &Described| {
                let MemberId::Method(found) = member.id else { return false };
                let parameters = || universe[found].params.iter().map(|param| &*param.name);
                are_usable
                    && method
                        .parameters
                        .as_ref()
                        .is_none_or(|wanted| parameters().eq(wanted.iter().map(String::as_str)))
            },
        );
    }
}
