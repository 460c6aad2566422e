//! Assigns heap offsets to static fields and to the objects that the image starts with.
//!
//! Objects with references come first, and are covered by the card table. They start with the mirrors, in the order of
//! their type numbers. Arrays of primitives follow. The objects that may become garbage lie on both sides of that
//! border. Equal strings share one array. Large arrays of zeros, called blanks, lie below the image's data and take no
//! space in the file.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use rimage_abi::image::CARD_SIZE;
use rimage_abi::object::{ALIGNMENT, array_base, array_size};
use rimage_analysis::World;
use rimage_ir::ObjId;
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, FieldId, Flags, Shape, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::mortality::{self, Graph, Lifetime};
use crate::{Allocator, Error, Table, Types, Uses};

pub struct Heap {
    /// The offsets of the static fields that have storage of their own, as opposed to a cell object in the heap.
    pub statics: Vec<(FieldId, u32)>,
    /// The range of the static fields that hold references.
    pub roots: Range<u32>,
    /// The objects and their offsets, in ascending order of offset.
    pub objects: Vec<(ObjId, u32)>,
    /// The offset, the type number and the length of each array of zeros, from which the runtime creates the array.
    pub blank_headers: Table,
    /// The range of the objects that the card table covers.
    pub carded: Range<u32>,
    /// The range of the objects that may become garbage. The next two fields are the start of the immortal objects that
    /// refer to one of them, and the offset of the collector's mark bits for them.
    pub mortal: Range<u32>,
    pub anchors_start: u32,
    pub mortal_marks: u32,
    /// The end of all objects.
    pub end: u32,
    pub first_objects: Table,
    /// The size of a mirror. A type's mirror is at `carded.start` plus its type number times this size.
    pub mirror_size: u32,
    /// For each class, the instance fields whose values the image holds.
    pub kept_fields: FxHashMap<ClassId, Vec<FieldId>>,
    object_offsets: FxHashMap<ObjId, u32>,
    static_offsets: FxHashMap<FieldId, u32>,
}

/// A smaller array of zeros is stored in the file like any other array.
const MIN_BLANK: u64 = 4096;

/// Returns the size of any object except a mirror.
fn size(universe: &Universe, snapshot: &Snapshot, object: ObjId) -> u64 {
    let class = &universe[snapshot.class_of(object)];
    match class.shape {
        Shape::Array { element, .. } => array_size(snapshot.length(object), element.size().ilog2()),
        _ => class.instance_size.into(),
    }
}

/// Returns the objects that an array's elements, or the given fields of an instance, refer to.
pub(crate) fn references(universe: &Universe, snapshot: &Snapshot, object: ObjId, fields: &[FieldId]) -> Vec<ObjId> {
    match universe[snapshot.class_of(object)].shape {
        Shape::Array { element: Storage::Ref, .. } => {
            (0..snapshot.length(object)).filter_map(|at| snapshot.element(object, at).object()).collect()
        }
        _ => fields.iter().filter_map(|&field| snapshot.field(universe, object, field).object()).collect(),
    }
}

/// The fields and objects that the code can reach, before they have offsets.
pub(crate) struct Contents {
    fields: BTreeSet<FieldId>,
    kept_fields: FxHashMap<ClassId, Vec<FieldId>>,
    stored: Vec<ObjId>,
    blanks: Vec<ObjId>,
    /// Maps the byte array of each string to an earlier array with the same contents, if there is one.
    duplicates: FxHashMap<ObjId, ObjId>,
    lifetimes: FxHashMap<ObjId, Lifetime>,
}

impl Contents {
    pub fn new(universe: &Universe, snapshot: &Snapshot, world: &World, uses: &Uses) -> Result<Contents, Error> {
        let exposed = world.exposed_fields.iter().filter(|&&field| universe[field].flags.has(Flags::STATIC));
        let fields: BTreeSet<FieldId> = uses.statics.iter().chain(exposed).copied().collect();
        let held = |&field: &FieldId| {
            let value =
                || snapshot.static_value(universe, field).object().filter(|_| world.read_fields.contains(&field));
            snapshot.static_cell(field).or_else(value)
        };
        let roots = world.mirrors.values().chain(&uses.objects).copied().chain(fields.iter().filter_map(held));
        let mut seen = FxHashSet::default();
        let mut found: Vec<ObjId> = roots.filter(|&object| seen.insert(object)).collect();
        let (mut kept_fields, mut texts, mut duplicates) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        let mut scanned = 0;
        while let Some(&object) = found.get(scanned) {
            scanned += 1;
            let class = snapshot.class_of(object);
            if !world.mirrors.contains_key(&class) {
                return Err(Error::NotInstantiated(universe.java_name(class)));
            }
            let is_kept = |field: &FieldId| world.read_fields.contains(field) || world.exposed_fields.contains(field);
            let kept: &Vec<_> =
                kept_fields.entry(class).or_insert_with(|| universe.instance_fields(class).filter(is_kept).collect());
            let next = references(universe, snapshot, object, kept);
            if let (true, &[bytes]) = (class == universe.known().string, &next[..]) {
                let first = *texts.entry(snapshot.array_bytes(bytes)).or_insert(bytes);
                duplicates.extend((first != bytes).then_some((bytes, first)));
            }
            found.extend(next.into_iter().filter(|&object| seen.insert(object)));
        }
        let is_root = &|field| fields.contains(&field) && world.read_fields.contains(&field);
        let constants = &mut uses.objects.iter().copied();
        let lifetimes = mortality::lifetimes(
            universe,
            snapshot,
            Graph { objects: &seen, kept_fields: &kept_fields, constants, is_root },
        );
        found.retain(|object| !duplicates.contains_key(object));
        let is_blank = |&object: &ObjId| {
            matches!(universe[snapshot.class_of(object)].shape, Shape::Array { element, .. } if element != Storage::Ref)
                && size(universe, snapshot, object) >= MIN_BLANK
                && snapshot.identity_hash(object).is_none()
                && snapshot.array_bytes(object).iter().all(|&byte| byte == 0)
        };
        let (blanks, stored) = found.into_iter().partition(is_blank);
        Ok(Contents { fields, kept_fields, stored, blanks, duplicates, lifetimes })
    }

    /// Returns the total size of the arrays of zeros.
    pub fn blank_size(&self, universe: &Universe, snapshot: &Snapshot) -> u64 {
        self.blanks.iter().map(|&object| size(universe, snapshot, object)).sum()
    }
}

impl Heap {
    /// The arrays of zeros get their offsets from `blank_allocator`, and everything else from `allocator`.
    /// `first_blanks` are the headers of the blanks that already have an offset.
    pub(crate) fn new(
        universe: &Universe,
        snapshot: &Snapshot,
        contents: Contents,
        types: &Types,
        mirror_size: u32,
        first_blanks: Vec<u32>,
        [blank_allocator, allocator]: [&mut Allocator; 2],
    ) -> Heap {
        let Contents { fields, kept_fields, mut stored, blanks, duplicates, lifetimes } = contents;
        // The search in `Contents::new` started with the mirrors, so they come first.
        stored[..types.classes.len()].sort_by_key(|&mirror| snapshot.mirrored(mirror).and_then(|it| types.number(it)));
        let storage = |field: FieldId| universe[field].ty.storage;

        let own = fields.iter().copied().filter(|&field| snapshot.static_cell(field).is_none());
        let (references, mut primitives): (Vec<_>, Vec<_>) = own.partition(|&field| storage(field) == Storage::Ref);
        primitives.sort_by_key(|&field| Reverse(storage(field).size()));
        let roots_start = allocator.take(0, ALIGNMENT);
        let roots = roots_start..roots_start + references.len() as u32 * Storage::Ref.size();
        let statics: Vec<_> = (references.into_iter().chain(primitives))
            .map(|field| (field, allocator.take(storage(field).size().into(), storage(field).size())))
            .collect();

        let shape = |object| universe[snapshot.class_of(object)].shape;
        let size =
            |object| snapshot.mirrored(object).map_or_else(|| size(universe, snapshot, object), |_| mirror_size.into());
        let (mut plain, mut carded): (Vec<_>, Vec<_>) = (stored.into_iter())
            .partition(|&object| matches!(shape(object), Shape::Array { element, .. } if element != Storage::Ref));
        let lifetime = |object: ObjId| lifetimes.get(&object).copied().unwrap_or(Lifetime::Immortal);
        carded.sort_by_key(|&object| lifetime(object));
        plain.sort_by_key(|&object| Reverse(lifetime(object)));
        let start = allocator.take(0, CARD_SIZE);
        let (mut objects, mut first_objects) = (Vec::new(), Vec::new());
        for object in carded {
            let offset = allocator.take(size(object), ALIGNMENT);
            objects.push((object, offset));
            first_objects.resize((allocator.take(0, 1) - start).div_ceil(CARD_SIZE) as usize, offset / ALIGNMENT);
        }
        let carded = start..allocator.take(0, 1);
        objects.extend(plain.into_iter().map(|object| (object, allocator.take(size(object), ALIGNMENT))));
        let end = allocator.take(0, 1);
        let (with_references, without) = objects.split_at(objects.partition_point(|placed| placed.1 < carded.end));
        let first = |objects: &[(ObjId, u32)], wanted: &dyn Fn(Lifetime) -> bool| {
            objects.iter().find(|placed| wanted(lifetime(placed.0))).map(|placed| placed.1)
        };
        let [anchors_start, mortal_start] = [Lifetime::Anchor, Lifetime::Mortal]
            .map(|least| first(with_references, &|lifetime| lifetime >= least).unwrap_or(carded.end));
        let mortal = mortal_start..first(without, &|lifetime| lifetime != Lifetime::Mortal).unwrap_or(end);
        let marked_cards = mortal.end.div_ceil(CARD_SIZE) - mortal.start / CARD_SIZE;

        let blanks: Vec<_> = blanks.into_iter().map(|it| (it, blank_allocator.take(size(it), ALIGNMENT))).collect();
        let header = |&(array, offset): &(ObjId, u32)| {
            [offset, types.number(snapshot.class_of(array)).expect("it has a mirror"), snapshot.length(array)]
        };

        let mut object_offsets: FxHashMap<_, _> = objects.iter().chain(&blanks).copied().collect();
        duplicates.iter().for_each(|(&duplicate, first)| _ = object_offsets.insert(duplicate, object_offsets[first]));
        let in_cell = |&field: &FieldId| {
            Some((field, object_offsets[&snapshot.static_cell(field)?] + array_base(storage(field).size())))
        };
        Heap {
            static_offsets: statics.iter().copied().chain(fields.iter().filter_map(in_cell)).collect(),
            statics,
            roots,
            objects,
            carded,
            mortal,
            anchors_start,
            mortal_marks: allocator.take(u64::from(marked_cards) * 8, 8),
            end,
            first_objects: allocator.table(first_objects),
            mirror_size,
            blank_headers: allocator.table(first_blanks.into_iter().chain(blanks.iter().flat_map(header)).collect()),
            kept_fields,
            object_offsets,
        }
    }

    pub fn size_of(&self, universe: &Universe, snapshot: &Snapshot, object: ObjId) -> u64 {
        snapshot.mirrored(object).map_or_else(|| size(universe, snapshot, object), |_| self.mirror_size.into())
    }

    pub fn holds(&self, object: ObjId) -> bool {
        self.object_offsets.contains_key(&object)
    }

    /// Returns the heap offset of an object, which must be in the image.
    pub fn reference(&self, object: ObjId) -> u32 {
        self.object_offsets[&object]
    }

    /// Returns the heap offsets of all static fields that code accesses, in no particular order.
    pub fn static_offsets(&self) -> impl Iterator<Item = (FieldId, u32)> {
        self.static_offsets.iter().map(|(&field, &offset)| (field, offset))
    }

    /// Returns the heap offset of a static field that code accesses.
    pub fn static_offset(&self, field: FieldId) -> u32 {
        self.static_offsets[&field]
    }
}
