//! Finds the image heap's mortal objects: those that can become garbage at run time, so that the collector can free
//! what the run stored in them.
//!
//! An object is mortal if the program's own initializers created it, unless it is held by something that the collector
//! cannot see. That may be code, a mirror, or a field that the image leaves out.

use rimage_ir::ObjId;
use rimage_snapshot::Snapshot;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::heap::references;

/// The variants are in the order in which their objects lie in the image heap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lifetime {
    Immortal,
    /// The object is immortal, but initially refers to a mortal object.
    Anchor,
    Mortal,
}

/// The objects that the image holds, and what holds them.
pub(crate) struct Graph<'a> {
    pub objects: &'a FxHashSet<ObjId>,
    pub kept_fields: &'a FxHashMap<ClassId, Vec<FieldId>>,
    /// The objects that code refers to as constants.
    pub constants: &'a mut dyn Iterator<Item = ObjId>,
    /// Whether a static field's initial value is among the collector's roots.
    pub is_root: &'a dyn Fn(FieldId) -> bool,
}

/// Returns the lifetime of each object that is mortal or an anchor.
pub(crate) fn lifetimes(universe: &Universe, snapshot: &Snapshot, graph: Graph) -> FxHashMap<ObjId, Lifetime> {
    let Graph { objects, kept_fields, constants, is_root } = graph;
    let kept = |object: ObjId| &kept_fields[&snapshot.class_of(object)];
    let all_fields = |object: ObjId| universe.instance_fields(snapshot.class_of(object));
    // A `Reference` in the image stays strong, because the object that keeps its referent alive may have been left out.
    let reference = universe.loaded(class!(Reference));
    let is_reference = |object| reference.is_some_and(|class| universe.is_subtype(snapshot.class_of(object), class));
    let mut mortal: FxHashSet<ObjId> =
        objects.iter().copied().filter(|&object| snapshot.is_programs_own(object) && !is_reference(object)).collect();

    let statics = snapshot.static_objects(universe).filter(|&(field, _)| !is_root(field));
    let mut held: Vec<ObjId> = constants.chain(statics.map(|(_, object)| object)).collect();
    for &object in objects {
        let is_mirror = snapshot.mirrored(object).is_some();
        let unseen = all_fields(object).filter(|field| is_mirror || !kept(object).contains(field));
        held.extend(unseen.filter_map(|field| snapshot.field(universe, object, field).object()));
    }
    let mut seen = FxHashSet::default();
    while let Some(object) = held.pop() {
        if objects.contains(&object) {
            mortal.remove(&object);
        } else if snapshot.is_programs_own(object) && seen.insert(object) {
            held.extend(references(universe, snapshot, object, &all_fields(object).collect::<Vec<_>>()));
        }
    }

    let lifetime = |&object: &ObjId| {
        let is_anchor = || references(universe, snapshot, object, kept(object)).iter().any(|it| mortal.contains(it));
        if mortal.contains(&object) {
            Some((object, Lifetime::Mortal))
        } else {
            is_anchor().then_some((object, Lifetime::Anchor))
        }
    };
    objects.iter().filter_map(lifetime).collect()
}
