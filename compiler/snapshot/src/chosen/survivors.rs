//! The objects that the static fields of chosen classes reach, each with a shortest path to it.

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Flags, Mark, Storage, Universe};
use rustc_hash::FxHashMap;

use crate::Snapshot;
use crate::transaction::Undo;

/// Classes of the JDK whose instances are unique, with the static field that makes them so. It survives with them.
const REGISTRIES: [(&str, &str, &str); 3] = [
    (class!(MethodType), class!(MethodType), "internTable"),
    (class!(Currency), class!(Currency), "instances"),
    (class!(Thread), class!(ThreadIdentifiers), "counter"),
];

/// What every program shares. The builder's own instances are not part of whatever refers to them.
const SHARED: [&str; 4] = [class!(ClassLoader), class!(Module), class!(Thread), class!(ThreadGroup)];

/// How an object is reached. A number is the holder's index among the survivors.
#[derive(Clone, Copy)]
pub enum Edge {
    Static(FieldId),
    Field(usize, FieldId),
    Element(usize, u32),
    /// It survived an earlier initializer, and this one has changed it.
    Earlier,
}

impl Edge {
    pub fn holder(self) -> Option<usize> {
        match self {
            Edge::Field(holder, _) | Edge::Element(holder, _) => Some(holder),
            Edge::Static(_) | Edge::Earlier => None,
        }
    }
}

/// Holders come before what they hold.
#[derive(Default)]
pub struct Survivors {
    pub list: Vec<(ObjId, Edge)>,
    pub indices: FxHashMap<ObjId, usize>,
    /// The static fields that the walk started from.
    pub roots: Vec<FieldId>,
    shared: Vec<ClassId>,
    scanned: usize,
}

impl Survivors {
    pub fn find(snapshot: &Snapshot, universe: &Universe) -> Survivors {
        let mut survivors = Survivors::empty(universe);
        for undo in &snapshot.transaction.log {
            match *undo {
                Undo::Static { field, .. } if snapshot.is_chosen(universe[field].owner) => survivors.roots.push(field),
                Undo::Bytes { object, .. } if snapshot.heap[object].is_kept => survivors.add(object, Edge::Earlier),
                // `Unsafe` stores to a static field with no entry of the first kind.
                Undo::Initialization { class, .. } if snapshot.is_chosen(class) => {
                    let fields = universe[class].fields.iter();
                    survivors.roots.extend(fields.filter(|&&field| universe[field].flags.has(Flags::STATIC)));
                }
                _ => {}
            }
        }
        survivors.roots.sort_unstable();
        survivors.roots.dedup();
        survivors.roots.clone().into_iter().for_each(|field| survivors.add_static(snapshot, universe, field));
        survivors.scan(snapshot, universe);
        for (unique, owner, name) in REGISTRIES {
            let is_unique =
                |object| universe.loaded(unique).is_some_and(|it| universe.is_subtype(snapshot.class_of(object), it));
            let registry = universe.loaded(owner).and_then(|owner| universe.declared_field(owner, name));
            if let Some(registry) = registry.filter(|_| survivors.objects().any(is_unique)) {
                survivors.add_static(snapshot, universe, registry);
                survivors.scan(snapshot, universe);
            }
        }
        survivors
    }

    /// What these static fields reach.
    pub fn of_fields(snapshot: &Snapshot, universe: &Universe, fields: &[FieldId]) -> Survivors {
        let mut reached = Survivors::empty(universe);
        fields.iter().for_each(|&field| reached.add_static(snapshot, universe, field));
        reached.scan(snapshot, universe);
        reached
    }

    fn empty(universe: &Universe) -> Survivors {
        Survivors { shared: SHARED.iter().filter_map(|name| universe.loaded(name)).collect(), ..Survivors::default() }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjId> {
        self.list.iter().map(|survivor| survivor.0)
    }

    fn add_static(&mut self, snapshot: &Snapshot, universe: &Universe, field: FieldId) {
        let held = snapshot.stored_static(field).unwrap_or(Const::Null);
        self.follow(snapshot, universe, held, Edge::Static(field));
        snapshot.static_cell(field).into_iter().for_each(|cell| self.add(cell, Edge::Static(field)));
    }

    fn add(&mut self, object: ObjId, edge: Edge) {
        self.indices.entry(object).or_insert_with(|| {
            self.list.push((object, edge));
            self.list.len() - 1
        });
    }

    fn follow(&mut self, snapshot: &Snapshot, universe: &Universe, value: Const, edge: Edge) {
        let Const::Object(id) = value else { return };
        let object = &snapshot.heap[id];
        let is_shared =
            || object.maker.is_none() && self.shared.iter().any(|&it| universe.is_subtype(object.class, it));
        if !object.is_kept && object.mirrored.is_none() && !is_shared() {
            self.add(id, edge);
        }
    }

    fn scan(&mut self, snapshot: &Snapshot, universe: &Universe) {
        while let Some(&(id, _)) = self.list.get(self.scanned) {
            let (holder, object) = (self.scanned, &snapshot.heap[id]);
            self.scanned += 1;
            if object.element == Some(Storage::Ref) {
                for index in 0..object.length {
                    self.follow(snapshot, universe, snapshot.heap.element(id, index), Edge::Element(holder, index));
                }
            }
            let is_held =
                |it: &FieldId| universe[*it].ty.storage == Storage::Ref && !universe[*it].marks.has(Mark::Reset);
            for field in universe.instance_fields(object.class).filter(is_held) {
                let value = snapshot.heap.read(id, universe[field].offset, Storage::Ref);
                self.follow(snapshot, universe, value, Edge::Field(holder, field));
            }
        }
    }

    /// The survivor and its holders, outwards.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.list[index].1.holder())
    }

    pub fn root(&self, index: usize) -> Option<FieldId> {
        if let Edge::Static(field) = self.list[self.lineage(index).last()?].1 { Some(field) } else { None }
    }

    /// A line for each step. The middle of a long path is left out.
    pub fn path(&self, snapshot: &Snapshot, universe: &Universe, index: usize) -> Vec<String> {
        const SHOWN_AT_EACH_END: usize = 6;
        let step = |index: usize| {
            let (object, edge) = self.list[index];
            let holder = match edge {
                Edge::Static(field) => format!("the static field {}", universe.describe_field(field)),
                Edge::Field(_, field) => format!("whose field {}", universe[field].name),
                Edge::Element(_, index) => format!("whose element {index}"),
                Edge::Earlier => "another chosen class".into(),
            };
            format!("{holder} holds a {}", universe.source_name(snapshot.class_of(object)))
        };
        let mut lines: Vec<String> = self.lineage(index).map(step).collect();
        lines.reverse();
        if lines.len() > 2 * SHOWN_AT_EACH_END + 1 {
            lines.splice(SHOWN_AT_EACH_END..lines.len() - SHOWN_AT_EACH_END, ["...".to_owned()]);
        }
        lines
    }
}
