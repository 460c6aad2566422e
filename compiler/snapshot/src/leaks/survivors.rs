//! Finds the *survivors* of an attempt: the objects that the static fields of its chosen classes reach. The search is
//! breadth first, so each survivor comes with a shortest path for error messages.

use cranelift_entity::EntitySet;
use rimage_eval::{Object, Slot, Vm, elide_middle};
use rimage_ir::ObjId;
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Mark, Universe};
use rustc_hash::FxHashMap;

use crate::initialization::classes::Classes;
use crate::sandbox::Sandbox;

/// Classes of the JDK whose instances must be unique, each with the static field that ensures this. If an instance
/// survives, so does the value of that field.
const REGISTRIES: [(&str, &str, &str); 3] = [
    (class!(MethodType), class!(MethodType), "internTable"),
    (class!(Currency), class!(Currency), "instances"),
    (class!(Thread), class!(ThreadIdentifiers), "counter"),
];

/// The search stops at the boot's own instances of these classes, because the whole program shares them.
const SHARED: [&str; 4] = [class!(ClassLoader), class!(Module), class!(Thread), class!(ThreadGroup)];

/// A read-only view of an attempt that has finished but has not yet been committed or undone.
#[derive(Clone, Copy)]
pub struct Inspection<'a> {
    pub universe: &'a Universe,
    pub vm: &'a Vm,
    pub classes: &'a Classes,
    pub sandbox: &'a Sandbox,
    /// The survivors of earlier attempts.
    pub kept: &'a EntitySet<ObjId>,
}

#[derive(Clone, Copy)]
pub struct Survivor {
    pub id: ObjId,
    /// The variable through which it was found. This is `None` for an earlier survivor that the attempt has modified.
    pub slot: Option<Slot>,
    /// The index of the survivor that contains that variable.
    pub holder: Option<usize>,
}

pub struct Survivors<'a> {
    pub attempt: Inspection<'a>,
    /// Each holder precedes the objects that it holds.
    pub list: Vec<Survivor>,
    pub indices: FxHashMap<ObjId, usize>,
    /// The static fields that the search started from.
    pub roots: Vec<FieldId>,
    shared: Vec<ClassId>,
    /// Whether the search stops at what a transient initializer has borrowed.
    skips_borrowed: bool,
}

impl<'a> Survivors<'a> {
    pub fn find(attempt: Inspection<'a>) -> Survivors<'a> {
        let Inspection { universe, vm, classes, kept, .. } = attempt;
        // `Unsafe` can write a static field without a log entry for it, so all fields of the new classes are included.
        let declared = classes.chosen_in_attempt().flat_map(|class| universe[class].fields.iter().copied());
        let mut roots = Vec::from_iter(declared.filter(|&field| universe[field].flags.has(Flags::STATIC)));
        roots.extend(vm.store.log.written_statics().filter(|&field| classes.is_chosen(universe[field].owner)));
        roots.sort_unstable();
        roots.dedup();
        let earlier = vm.store.log.written_objects().filter(|&it| kept.contains(it));
        let mut survivors = Survivors::reached_from(attempt, roots, earlier, false);
        for (unique, owner, name) in REGISTRIES {
            let has_instance =
                |class| survivors.objects().any(|it| universe.is_subtype(vm.store.heap[it].class, class));
            let registry = universe.loaded(owner).and_then(|owner| universe.declared_field(owner, name));
            if let Some(registry) = registry.filter(|_| universe.loaded(unique).is_some_and(has_instance)) {
                survivors.search(&[registry], survivors.list.len());
            }
        }
        survivors
    }

    /// The objects that these static fields of transient classes reach, and would have to make again in the run.
    pub fn owned_by(attempt: Inspection<'a>, roots: Vec<FieldId>) -> Self {
        Survivors::reached_from(attempt, roots, [], true)
    }

    /// The objects that these static fields and these `earlier` survivors reach.
    fn reached_from(
        attempt: Inspection<'a>,
        roots: Vec<FieldId>,
        earlier: impl IntoIterator<Item = ObjId>,
        skips_borrowed: bool,
    ) -> Self {
        let shared = SHARED.iter().filter_map(|name| attempt.universe.loaded(name)).collect();
        let mut survivors = Survivors {
            attempt,
            list: Vec::new(),
            indices: FxHashMap::default(),
            roots: roots.clone(),
            shared,
            skips_borrowed,
        };
        earlier.into_iter().for_each(|id| survivors.add(Survivor { id, slot: None, holder: None }));
        survivors.search(&roots, 0);
        survivors
    }

    /// Adds what the static fields hold, and then scans the list from index `next` until it no longer grows.
    fn search(&mut self, fields: &[FieldId], mut next: usize) {
        let (universe, store) = (self.attempt.universe, &self.attempt.vm.store);
        for &field in fields {
            self.follow(Slot::Static(field), None);
            store.cells[field]
                .into_iter()
                .for_each(|id| self.add(Survivor { id, slot: Some(Slot::Static(field)), holder: None }));
        }
        while let Some(&Survivor { id, .. }) = self.list.get(next) {
            let is_reset =
                |slot: &Slot| matches!(*slot, Slot::Field(_, field) if universe[field].marks.has(Mark::Reset));
            store
                .reference_slots(universe, id)
                .filter(|it| !is_reset(it))
                .for_each(|slot| self.follow(slot, Some(next)));
            next += 1;
        }
    }

    fn follow(&mut self, slot: Slot, holder: Option<usize>) {
        let Inspection { universe, vm, kept, .. } = self.attempt;
        let Some(id) = vm.store.read(universe, slot).object() else { return };
        let Object { class, creator, mirrored, .. } = vm.store.heap[id];
        let is_shared = creator.is_none() && self.shared.iter().any(|&shared| universe.is_subtype(class, shared));
        let is_skipped = self.skips_borrowed && self.attempt.classes.attempt.borrowed.contains(&(slot, id));
        if !kept.contains(id) && mirrored.is_none() && !is_shared && !is_skipped {
            self.add(Survivor { id, slot: Some(slot), holder });
        }
    }

    fn add(&mut self, survivor: Survivor) {
        if *self.indices.entry(survivor.id).or_insert(self.list.len()) == self.list.len() {
            self.list.push(survivor);
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjId> {
        self.list.iter().map(|survivor| survivor.id)
    }

    pub fn class_at(&self, index: usize) -> ClassId {
        self.attempt.vm.store.heap[self.list[index].id].class
    }

    /// The survivor's index, followed by those of its holders up to the root.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.list[index].holder)
    }

    /// The static field from which the survivor was reached.
    pub fn root(&self, index: usize) -> Option<FieldId> {
        if let Slot::Static(field) = self.list[self.lineage(index).last()?].slot? { Some(field) } else { None }
    }

    /// Describes the path to a survivor, with a line for each step.
    pub fn path(&self, index: usize) -> String {
        let universe = self.attempt.universe;
        let mut lines = Vec::from_iter(self.lineage(index).map(|index| {
            let holder = match self.list[index].slot {
                Some(Slot::Static(field)) => format!("the static field {}", universe.describe_field(field)),
                Some(Slot::Field(_, field)) => format!("whose field {}", universe[field].name),
                Some(Slot::Element(_, index)) => format!("whose element {index}"),
                None => "another chosen class".into(),
            };
            format!("{holder} holds a {}", universe.source_name(self.class_at(index)))
        }));
        lines.reverse();
        elide_middle(lines, 6)
    }
}
