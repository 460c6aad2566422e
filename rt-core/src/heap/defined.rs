//! The types that an open image defines at run time. Their numbers follow those of the image's own types.
//!
//! An instance keeps its type's mirror alive, and nothing else here does. A full collection frees the number of a type
//! whose mirror has died. [`rimage_abi::open`] has the layout of the tables.

use rimage_abi::image::Header;
use rimage_abi::object::{HEADER_SIZE, REFERENCE_SIZE, Shape};
use rimage_abi::open::{COUNTERS, LISTS, MAX_TYPES, MIRRORS, TABLES_SIZE};

use super::Visitor;
use crate::memory::{Memory, Ref};

pub const IS_OPEN: bool = cfg!(feature = "open");

#[derive(Clone, Copy)]
#[repr(C)]
struct Counters {
    /// No type has this number or a higher one.
    end: u32,
    /// No lower number is free.
    first_free: u32,
    /// The heap offset after the last list of references.
    lists_end: u32,
}

#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub memory: Memory,
    pub header: &'a Header,
}

impl Types<'_> {
    /// Enters the image's own types.
    pub fn start(self) {
        let Types { memory, header } = self;
        memory.copy(header.own_shapes() as Ref, header.shapes as Ref, header.type_count as usize * size_of::<Shape>());
        let mirror_size = memory.shape_of(header.objects_start as Ref).instance_size();
        for number in 0..header.type_count {
            memory.store(self.mirror_slot(number), (header.objects_start + number * mirror_size) as Ref);
        }
        self.set_counters(Counters {
            end: header.type_count,
            first_free: header.type_count,
            lists_end: header.shapes + LISTS,
        });
    }

    fn counters(self) -> Counters {
        self.memory.read((self.header.shapes + COUNTERS) as Ref)
    }

    fn set_counters(self, counters: Counters) {
        self.memory.write((self.header.shapes + COUNTERS) as Ref, counters);
    }

    pub fn count(self) -> u32 {
        if IS_OPEN { self.counters().end } else { self.header.type_count }
    }

    #[inline]
    fn mirror_slot(self, number: u32) -> Ref {
        (self.header.shapes + MIRRORS + number * 8) as Ref
    }

    /// Null if the number is free.
    #[inline]
    pub fn mirror(self, number: u32) -> Ref {
        self.memory.load(self.mirror_slot(number))
    }

    /// The mirror of an object's type, if that type was defined at run time. Otherwise null.
    #[inline]
    pub fn mirror_of(self, object: Ref) -> Ref {
        let number: u32 = self.memory.read(object);
        if number < self.header.type_count { 0 } else { self.mirror(number) }
    }

    /// The nearest of the image's own types that this type is or extends.
    pub fn base(self, number: u32) -> u32 {
        if !IS_OPEN || number < self.header.type_count {
            number
        } else {
            self.memory.read(self.mirror_slot(number) + 4)
        }
    }

    /// A type whose mirror `visit` turns into null is forgotten.
    pub fn update_mirrors(self, visit: Visitor) {
        let mut counters = self.counters();
        for number in (self.header.type_count..counters.end).rev() {
            let mirror = visit(self.mirror(number));
            self.memory.store(self.mirror_slot(number), mirror);
            if mirror == 0 {
                counters.first_free = number.min(counters.first_free);
                counters.end -= u32::from(number + 1 == counters.end);
            }
        }
        self.set_counters(counters);
    }

    /// Adds a type with the shape of `parent`, and for an instance `size` bytes and references at these further
    /// offsets. Returns its number, or `None` if a table is full.
    pub fn add(self, mirror: Ref, parent: u32, size: u32, references: &[u32]) -> Option<u32> {
        let (memory, mut counters) = (self.memory, self.counters());
        let number = (counters.first_free..MAX_TYPES).find(|&number| self.mirror(number) == 0)?;
        let mut shape = memory.shape(parent);
        if !shape.is_array() {
            let offsets = || memory.slots(0, shape).map(|offset| offset as u32).chain(references.iter().copied());
            let bitmap = offsets().map(|offset| 1u32.checked_shl((offset - HEADER_SIZE) / REFERENCE_SIZE)).sum();
            let own = match bitmap {
                Some(bitmap) => Shape::instance(size, bitmap),
                None => {
                    // The collector expects a `Reference`'s referent to be first in the list.
                    let is_first = |&offset: &u32| offset == self.header.referent;
                    let sorted = offsets().filter(is_first).chain(offsets().filter(|offset| !is_first(offset)));
                    Shape::wide_instance(size, self.list(&mut counters, sorted)?)
                }
            };
            shape = if shape.is_special() { own.special() } else { own };
        }
        memory.write((self.header.shapes + number * 8) as Ref, shape);
        memory.store(self.mirror_slot(number), mirror);
        memory.write(self.mirror_slot(number) + 4, self.base(parent));
        self.set_counters(Counters { end: counters.end.max(number + 1), first_free: number + 1, ..counters });
        Some(number)
    }

    /// Stores a list of offsets. Equal lists are stored once, so that defining a class again and again takes no room.
    fn list(self, counters: &mut Counters, offsets: impl Iterator<Item = u32>) -> Option<u32> {
        let (start, mut end) = (counters.lists_end, counters.lists_end);
        for offset in offsets.chain([0]) {
            (end < self.header.shapes + TABLES_SIZE).then(|| self.memory.write(end as Ref, offset))?;
            end += 4;
        }
        let word = |at: u32| self.memory.read::<u32>(at as Ref);
        let is_equal = |&other: &u32| (0..end - start).step_by(4).all(|at| word(other + at) == word(start + at));
        (self.header.shapes + LISTS..start)
            .step_by(4)
            .find(is_equal)
            .or_else(|| Some(core::mem::replace(&mut counters.lists_end, end)))
    }
}
