//! The places of static fields and of the objects that the image starts with.
//!
//! Objects with references come first, under cards, with the mirrors at their head in the order of their type
//! numbers. Arrays of primitives follow, and the collector never looks at them.

use std::collections::BTreeSet;
use std::ops::Range;

use rimage_abi::image::CARD_SIZE;
use rimage_abi::object::{ALIGNMENT, array_base, array_size};
use rimage_analysis::World;
use rimage_ir::ObjId;
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, Flags, Shape, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Error, Places, Table, Types, Uses};

pub struct Heap {
    /// The static fields that have a place of their own, rather than a cell in the heap.
    pub statics: Vec<(FieldId, u32)>,
    /// The statics that hold references.
    pub roots: Range<u32>,
    /// In ascending order of place.
    pub objects: Vec<(ObjId, u32)>,
    /// The objects under cards.
    pub carded: Range<u32>,
    /// The end of all objects.
    pub end: u32,
    pub first_objects: Table,
    /// The mirror of a type is at `carded.start` plus its number times this.
    pub mirror_size: u32,
    /// The fields that the image holds of each class's instances.
    pub kept_fields: FxHashMap<ClassId, Vec<FieldId>>,
    object_places: FxHashMap<ObjId, u32>,
    static_places: FxHashMap<FieldId, u32>,
}

/// Finds the objects that code can get at.
struct Walk<'a> {
    universe: &'a Universe,
    snapshot: &'a Snapshot,
    world: &'a World,
    kept_fields: FxHashMap<ClassId, Vec<FieldId>>,
    seen: FxHashSet<ObjId>,
    found: Vec<ObjId>,
}

impl Walk<'_> {
    fn reach(&mut self, objects: impl IntoIterator<Item = ObjId>) {
        self.found.extend(objects.into_iter().filter(|&object| self.seen.insert(object)));
    }

    fn finish(&mut self) -> Result<(), Error> {
        let Walk { universe, snapshot, world, .. } = *self;
        let mut scanned = 0;
        while let Some(&object) = self.found.get(scanned) {
            scanned += 1;
            let class = snapshot.class_of(object);
            if !world.mirrors.contains_key(&class) {
                return Err(Error::NotInstantiated(universe.java_name(class)));
            }
            match universe[class].shape {
                Shape::Array { element: Storage::Ref, .. } => {
                    self.reach((0..snapshot.length(object)).filter_map(|at| snapshot.element(object, at).object()));
                }
                Shape::Array { .. } => {}
                _ => {
                    let is_kept =
                        |field: &FieldId| world.read_fields.contains(field) || world.exposed_fields.contains(field);
                    let kept = || universe.instance_fields(class).filter(is_kept).collect();
                    let fields = self.kept_fields.entry(class).or_insert_with(kept).iter();
                    let held: Vec<_> = fields.filter_map(|&it| snapshot.field(universe, object, it).object()).collect();
                    self.reach(held);
                }
            }
        }
        Ok(())
    }
}

impl Heap {
    pub(crate) fn new(
        universe: &Universe,
        snapshot: &Snapshot,
        world: &World,
        types: &Types,
        uses: &Uses,
        places: &mut Places,
    ) -> Result<Heap, Error> {
        let exposed = world.exposed_fields.iter().filter(|&&field| universe[field].flags.has(Flags::STATIC));
        let fields: BTreeSet<FieldId> = uses.statics.iter().chain(exposed).copied().collect();
        let storage = |field: FieldId| universe[field].ty.storage;

        let (kept_fields, seen) = Default::default();
        let mut walk = Walk { universe, snapshot, world, kept_fields, seen, found: Vec::new() };
        walk.reach(types.classes.iter().map(|class| world.mirrors[class]));
        walk.reach(uses.objects.iter().copied());
        for &field in &fields {
            let value =
                || snapshot.static_value(universe, field).object().filter(|_| world.read_fields.contains(&field));
            walk.reach(snapshot.static_cell(field).or_else(value));
        }
        walk.finish()?;

        let own = fields.iter().copied().filter(|&field| snapshot.static_cell(field).is_none());
        let (references, mut primitives): (Vec<_>, Vec<_>) = own.partition(|&field| storage(field) == Storage::Ref);
        primitives.sort_by_key(|&field| std::cmp::Reverse(storage(field).size()));
        let roots_start = places.take(0, ALIGNMENT);
        let roots = roots_start..roots_start + references.len() as u32 * Storage::Ref.size();
        let statics: Vec<_> = (references.into_iter().chain(primitives))
            .map(|field| (field, places.take(storage(field).size().into(), storage(field).size())))
            .collect();

        let shape = |object| universe[snapshot.class_of(object)].shape;
        let size = |object| match shape(object) {
            Shape::Array { element, .. } => array_size(snapshot.length(object), element.size().ilog2()),
            _ => universe[snapshot.class_of(object)].instance_size.into(),
        };
        let (plain, carded): (Vec<_>, Vec<_>) = (walk.found.into_iter())
            .partition(|&object| matches!(shape(object), Shape::Array { element, .. } if element != Storage::Ref));
        let start = places.take(0, CARD_SIZE);
        let (mut objects, mut first_objects) = (Vec::new(), Vec::new());
        for object in carded {
            let place = places.take(size(object), ALIGNMENT);
            objects.push((object, place));
            first_objects.resize((places.take(0, 1) - start).div_ceil(CARD_SIZE) as usize, place / ALIGNMENT);
        }
        let carded = start..places.take(0, 1);
        objects.extend(plain.into_iter().map(|object| (object, places.take(size(object), ALIGNMENT))));

        let object_places: FxHashMap<_, _> = objects.iter().copied().collect();
        let in_cell = |&field: &FieldId| {
            Some((field, object_places[&snapshot.static_cell(field)?] + array_base(storage(field).size())))
        };
        Ok(Heap {
            static_places: statics.iter().copied().chain(fields.iter().filter_map(in_cell)).collect(),
            statics,
            roots,
            objects,
            carded,
            end: places.take(0, 1),
            first_objects: places.table(first_objects),
            mirror_size: universe[universe.known().class].instance_size,
            kept_fields: walk.kept_fields,
            object_places,
        })
    }

    /// The place of an object that code or another such object refers to.
    pub fn reference(&self, object: ObjId) -> u32 {
        self.object_places[&object]
    }

    /// The place of a static field that code accesses.
    pub fn static_place(&self, field: FieldId) -> u32 {
        self.static_places[&field]
    }
}
