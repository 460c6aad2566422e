//! The layout of a mirror, which is a `Class` object.
//!
//! `Class` has some fifty fields and an image has thousands of mirrors, so a mirror holds only the fields that the
//! program uses. Fields that never change and have few distinct values are moved to records that several mirrors share.

use rimage_abi::object::{ALIGNMENT, HEADER_SIZE, REFERENCE_SIZE};
use rimage_analysis::World;
use rimage_ir::{Const, ObjId};
use rimage_snapshot::Snapshot;
use rimage_universe::{FieldId, Flags, Universe};
use rustc_hash::FxHashMap;

use crate::Allocator;

/// Where a field of an instance lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Own(u32),
    /// The field is at this offset in a shared record. The mirror holds the record's heap offset at
    /// [`Mirrors::record_offset`].
    Shared(u32),
}

pub struct Mirrors {
    pub size: u32,
    pub type_number_offset: u32,
    pub record_offset: u32,
    /// The heap offset of each mirror's record. The map is empty if no field is shared.
    pub records: FxHashMap<ObjId, u32>,
    slots: FxHashMap<FieldId, Slot>,
}

/// Which bytes of an object are taken.
#[derive(Default)]
struct Occupancy(Vec<bool>);

impl Occupancy {
    fn take_at(&mut self, offset: u32, size: u32) -> u32 {
        let range = offset as usize..(offset + size) as usize;
        self.0.resize(self.0.len().max(range.end), false);
        self.0[range].fill(true);
        offset
    }

    fn take(&mut self, size: u32) -> u32 {
        let is_free =
            |&offset: &u32| !self.0.iter().skip(offset as usize).take(size as usize).any(|&is_taken| is_taken);
        self.take_at((0..).step_by(size as usize).find(is_free).expect("there is room at the end"), size)
    }

    fn size(&self) -> u32 {
        (self.0.len() as u32).next_multiple_of(ALIGNMENT)
    }
}

/// Numbers the distinct items from zero. Returns the number of each item, and the count of distinct items.
fn classify<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> (Vec<u32>, u32) {
    let mut numbers = FxHashMap::default();
    let number = |item| {
        let next = numbers.len() as u32;
        *numbers.entry(item).or_insert(next)
    };
    (items.map(number).collect(), numbers.len() as u32)
}

impl Mirrors {
    pub(crate) fn new(universe: &Universe, snapshot: &Snapshot, world: &World, allocator: &mut Allocator) -> Mirrors {
        let (class, size_of) = (universe.known().class, |field: FieldId| universe[field].ty.storage.size());
        let type_number = universe.declared_field(class, "typeNumber").expect("the runtime injects Class.typeNumber");
        let is_used =
            |it: &FieldId| world.read_fields.contains(it) || world.written_fields.contains(it) || *it == type_number;
        let mut fields: Vec<FieldId> = universe.instance_fields(class).filter(is_used).collect();
        fields.sort_by_key(|&field| std::cmp::Reverse(size_of(field)));
        // A mirror that is made at run time has no record.
        let is_fixed = |&field: &FieldId| {
            world.open.is_none()
                && !world.written_fields.contains(&field)
                && !universe[field].flags.has(Flags::VOLATILE)
                && field != type_number
        };

        let value = |mirror: &ObjId, field: FieldId| -> Const { snapshot.field(universe, *mirror, field) };
        let column = |field: FieldId| (classify(world.mirrors.values().map(|it| value(it, field))), field);
        let mut columns: Vec<_> = fields.iter().copied().filter(is_fixed).map(column).collect();
        columns.sort_by_key(|((_, count), _)| *count);
        // Fields are tried greedily, starting with those that have the fewest distinct values. A field is shared if
        // that saves more bytes in the mirrors than it costs in additional records.
        let (mut kinds, mut count, mut shared, mut width) = (vec![0; world.mirrors.len()], 1, Vec::new(), 0);
        for ((values, _), field) in columns {
            let (finer, finer_count) = classify(kinds.iter().zip(values));
            if finer_count * (width + size_of(field)) < count * width + kinds.len() as u32 * size_of(field) {
                (kinds, count, width) = (finer, finer_count, width + size_of(field));
                shared.push(field);
            }
        }

        let (mut own, mut record, mut slots) = (Occupancy::default(), Occupancy::default(), FxHashMap::default());
        own.take_at(0, HEADER_SIZE);
        // These fields keep their offsets, because `Unsafe` already knows them.
        for field in universe.instance_fields(class).filter(|field| world.exposed_fields.contains(field)) {
            slots.insert(field, Slot::Own(own.take_at(universe[field].offset, size_of(field))));
        }
        let record_offset = if shared.is_empty() { 0 } else { own.take(REFERENCE_SIZE) };
        for field in fields {
            slots.entry(field).or_insert_with(|| match shared.contains(&field) {
                true => Slot::Shared(record.take(size_of(field))),
                false => Slot::Own(own.take(size_of(field))),
            });
        }
        let first = allocator.take(u64::from(count * record.size()), ALIGNMENT);
        let records = world.mirrors.values().zip(kinds).map(|(&mirror, kind)| (mirror, first + kind * record.size()));
        let Slot::Own(type_number_offset) = slots[&type_number] else { unreachable!("each type has its own number") };
        Mirrors {
            size: own.size(),
            type_number_offset,
            record_offset,
            records: records.filter(|_| !shared.is_empty()).collect(),
            slots,
        }
    }

    /// Returns where an instance field of any class lies, or `None` for a field of `Class` that the program does not
    /// use.
    pub fn slot(&self, universe: &Universe, field: FieldId) -> Option<Slot> {
        if universe[field].owner == universe.known().class {
            self.slots.get(&field).copied()
        } else {
            Some(Slot::Own(universe[field].offset))
        }
    }
}
