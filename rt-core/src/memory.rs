//! Raw access to the space that references span. The collector touches memory through [`Memory`] alone.

use core::ops::Range;
use core::ptr;

use rimage_abi::image::{CARD_DIRTY, CARD_SHIFT, Header};
use rimage_abi::object::{self, Shape, array_base, array_size};

use crate::elements;

/// A heap offset, which counts from the base of the space that references span. As a reference, zero is null.
pub type Ref = usize;

pub const ALIGNMENT: usize = object::ALIGNMENT as usize;
pub const CARD_SIZE: usize = 1 << CARD_SHIFT;
pub const SLOT_SIZE: usize = object::REFERENCE_SIZE as usize;
pub const STATUS_OFFSET: usize = object::STATUS_OFFSET as usize;
pub const LENGTH_OFFSET: usize = object::ARRAY_LENGTH_OFFSET as usize;

#[derive(Clone, Copy)]
pub struct Memory {
    base: usize,
    shift: u32,
    shapes: Ref,
    cards: Ref,
}

impl Memory {
    /// # Safety
    /// `header` describes an image at `base`. The result, and any heap made from it, may only be given offsets within
    /// that image, its card table and that heap. Every object there is intact, and no Rust reference points there.
    pub unsafe fn new(base: usize, header: &Header) -> Memory {
        Memory { base, shift: header.reference_shift, shapes: header.shapes as Ref, cards: header.cards as Ref }
    }

    /// Uses a card table at this heap offset instead of the one that the header names.
    ///
    /// # Safety
    /// As for `new`.
    pub unsafe fn with_cards(self, cards: Ref) -> Memory {
        Memory { cards, ..self }
    }

    #[inline]
    pub fn address(self, at: Ref) -> usize {
        self.base + at
    }

    /// Converts an address to a heap offset. The address zero becomes null.
    #[inline]
    pub fn heap_offset(self, address: usize) -> Ref {
        address.saturating_sub(self.base)
    }

    /// `at` is aligned for `T`, which is plain data.
    #[inline]
    pub fn read<T: Copy>(self, at: Ref) -> T {
        // SAFETY: by the contract of `new`, `at` lies in mapped memory that nothing borrows.
        unsafe { ptr::read(self.address(at) as *const T) }
    }

    #[inline]
    pub fn write<T: Copy>(self, at: Ref, value: T) {
        // SAFETY: as in `read`.
        unsafe { ptr::write(self.address(at) as *mut T, value) }
    }

    #[inline]
    pub fn decode(self, bits: u32) -> Ref {
        (bits as Ref) << self.shift
    }

    #[inline]
    pub fn encode(self, object: Ref) -> u32 {
        (object >> self.shift) as u32
    }

    /// The reference in a slot.
    #[inline]
    pub fn load(self, slot: Ref) -> Ref {
        self.decode(self.read(slot))
    }

    /// Stores a reference without a write barrier.
    #[inline]
    pub fn store(self, slot: Ref, object: Ref) {
        self.write(slot, self.encode(object));
    }

    #[inline]
    pub fn fill(self, range: Range<Ref>, byte: u8) {
        // SAFETY: as in `read`, for the whole range.
        unsafe { elements::fill(self.address(range.start), byte.into(), range.len()) };
    }

    /// Copies an object. The source and the destination may overlap.
    #[inline]
    pub fn copy(self, from: Ref, to: Ref, size: usize) {
        // Most objects are small enough for two overlapping moves, which beat a call.
        if (16..=32).contains(&size) {
            let halves: [[u64; 2]; 2] = [self.read(from), self.read(from + size - 16)];
            self.write(to, halves[0]);
            self.write(to + size - 16, halves[1]);
        } else {
            // SAFETY: as in `read`, for both ranges.
            unsafe { elements::copy(self.address(to), self.address(from), size) };
        }
    }

    #[inline]
    pub fn shape(self, type_number: u32) -> Shape {
        self.read(self.shapes + type_number as usize * size_of::<Shape>())
    }

    #[inline]
    pub fn shape_of(self, object: Ref) -> Shape {
        self.shape(self.read(object))
    }

    /// Zero for an instance.
    #[inline]
    pub fn length(self, object: Ref, shape: Shape) -> u32 {
        if shape.is_array() { self.read(object + LENGTH_OFFSET) } else { 0 }
    }

    #[inline]
    pub fn size(self, object: Ref, shape: Shape) -> usize {
        size(shape, self.length(object, shape))
    }

    /// Writes an object's header into zeroed memory.
    #[inline]
    pub fn initialize(self, object: Ref, type_number: u32, length: u32) {
        self.write(object, type_number);
        if self.shape(type_number).is_array() {
            self.write(object + LENGTH_OFFSET, length);
        }
    }

    /// The slots of an array of references.
    #[inline]
    pub fn elements(self, array: Ref) -> Range<Ref> {
        let first = array + array_base(object::REFERENCE_SIZE) as usize;
        first..first + self.read::<u32>(array + LENGTH_OFFSET) as usize * SLOT_SIZE
    }

    /// The slots of an object that hold references.
    #[inline(always)]
    pub fn slots(self, object: Ref, shape: Shape) -> Slots {
        let mut slots = Slots { memory: self, object, bitmap: 0, elements: 0..0, list: 0 };
        if shape.is_array() {
            if shape.has_references() {
                slots.elements = self.elements(object);
            }
        } else if shape.is_wide() {
            slots.list = shape.references as Ref;
        } else {
            slots.bitmap = shape.references;
        }
        slots
    }

    /// The heap offset of the card that covers `at`.
    #[inline]
    pub fn card(self, at: Ref) -> Ref {
        self.cards + at / CARD_SIZE
    }

    /// The bias of the card table: compiled code adds it to an address that it has shifted to a card's number. The base
    /// lies at the start of a card.
    pub fn card_of_address_zero(self) -> usize {
        self.address(self.cards) - self.base / CARD_SIZE
    }

    /// The cards that cover a range.
    #[inline]
    pub fn cards(self, range: Range<Ref>) -> Range<Ref> {
        if range.is_empty() { 0..0 } else { self.card(range.start)..self.card(range.end - 1) + 1 }
    }

    /// The first byte that a card covers.
    #[inline]
    pub fn covered_by(self, card: Ref) -> Ref {
        (card - self.cards) * CARD_SIZE
    }

    /// The write barrier for a range of slots.
    #[inline]
    pub fn dirty(self, slots: Range<Ref>) {
        self.fill(self.cards(slots), CARD_DIRTY);
    }
}

/// Returns an object's size. `length` matters only for an array.
#[inline]
pub fn size(shape: Shape, length: u32) -> usize {
    if shape.is_array() { array_size(length, shape.element_shift()) as usize } else { shape.instance_size() as usize }
}

/// The iterator of [`Memory::slots`]. It follows one of three sources: a bitmap of fields, a range of elements, or a
/// list of the offsets of fields.
pub struct Slots {
    memory: Memory,
    object: Ref,
    bitmap: u32,
    elements: Range<Ref>,
    list: Ref,
}

impl Slots {
    /// Leaves out the elements of an array that lie outside `range`. Fields are not affected.
    #[inline(always)]
    pub fn clip_elements(mut self, range: &Range<Ref>) -> Slots {
        self.elements = self.elements.start.max(range.start)..self.elements.end.min(range.end);
        self
    }

    /// Leaves out the referent of a `java.lang.ref.Reference`, which is at this offset.
    #[inline(always)]
    pub fn without_referent(mut self, offset: u32) -> Slots {
        self.bitmap &= !(1 << ((offset - object::HEADER_SIZE) / object::REFERENCE_SIZE));
        // A wide instance lists its referent first.
        if self.list != 0 && self.memory.read::<u32>(self.list) == offset {
            self.list += 4;
        }
        self
    }
}

impl Iterator for Slots {
    type Item = Ref;

    #[inline(always)]
    fn next(&mut self) -> Option<Ref> {
        if self.bitmap != 0 {
            let word = self.bitmap.trailing_zeros() as usize;
            self.bitmap &= self.bitmap - 1;
            Some(self.object + object::HEADER_SIZE as usize + word * SLOT_SIZE)
        } else if self.elements.start < self.elements.end {
            self.elements.start += SLOT_SIZE;
            Some(self.elements.start - SLOT_SIZE)
        } else if self.list != 0 {
            let offset: u32 = self.memory.read(self.list);
            self.list += 4;
            (offset != 0).then_some(self.object + offset as usize)
        } else {
            None
        }
    }
}

/// A side table of the collector, outside the space of references.
#[derive(Clone, Copy)]
pub(crate) struct Table<T> {
    start: *mut T,
    length: usize,
}

impl<T: Copy> Table<T> {
    pub const EMPTY: Table<T> = Table { start: ptr::null_mut(), length: 0 };

    /// # Safety
    /// `start` is aligned, and `length` initialized elements there belong to this table and its copies, for as long as
    /// any is used.
    pub unsafe fn new(start: *mut T, length: usize) -> Table<T> {
        Table { start, length }
    }

    pub fn start(self) -> *mut T {
        self.start
    }

    #[inline]
    pub fn length(self) -> usize {
        self.length
    }

    #[inline]
    pub fn get(self, index: usize) -> T {
        assert!(index < self.length);
        // SAFETY: the index is in bounds, and `new` vouches for the elements.
        unsafe { self.start.add(index).read() }
    }

    #[inline]
    pub fn set(self, index: usize, value: T) {
        assert!(index < self.length);
        // SAFETY: as in `get`; no reference to an element is ever made.
        unsafe { self.start.add(index).write(value) }
    }
}
