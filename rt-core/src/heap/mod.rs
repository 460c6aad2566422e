//! The collected heap: one region, with the old space growing from its bottom and the young space at its top.
//!
//! ```text
//! start             old_top                 young_start                                end
//! | old objects ... |        free           | survivors | survivors | eden ...           |
//! ```
//!
//! Threads allocate from zeroed pieces of eden. When eden is used up, [`young`] copies what is alive: from eden to the
//! empty survivor space, and from the other survivor space to the old space. When the old space has grown past its
//! limit, or could not take all that might be copied, [`full`] slides every live object to the bottom, and the young
//! space is laid out anew in what is left. So all of the region can hold live data.
//!
//! Invariant: a slot outside the young space that refers into it has a dirty card, or is a root.

mod cards;
mod full;
mod young;

use core::ops::Range;

use rimage_abi::image::{CARD_SHIFT, CARD_SIZE, Header};
use rimage_abi::object::{ALIGNMENT, ARRAY_LENGTH_OFFSET, HEADER_SIZE, REFERENCE_SIZE, STATUS_OFFSET, array_size};
use rimage_abi::thread::Thread;

use self::cards::CardedSpace;
use crate::Platform;
use crate::memory::{Memory, Ref, Table};

const MIB: u32 = 1 << 20;
/// The region's ends are multiples of this, which is the largest page size.
pub const GRANULE: u32 = 64 << 10;
pub const MIN_SIZE: u32 = 4 * GRANULE;
/// What a thread takes from eden at a time. It is zeroed then, so it should fit the first-level cache.
const PIECE: u32 = 16 << 10;
const FIRST_EDEN: u32 = 2 * MIB;
const DEFAULT_MAX_YOUNG: u32 = 96 * MIB;
/// The least that the old space may grow by between full collections.
const MIN_OLD_GROWTH: u32 = 8 * MIB;
/// When survivors prove long-lived, this many young collections promote at once before that is measured again.
const EARLY_PROMOTIONS: u32 = 12;
/// Under stress, one collection in this many is full.
const STRESS_FULL_PERIOD: u32 = 7;
const POISON: u8 = 0xdb;

/// Gives a root's new value.
pub type Visitor<'a> = &'a mut dyn FnMut(Ref) -> Ref;

/// The threads that use the heap.
pub trait Mutators {
    /// Replaces each reference that they hold, visiting every place once.
    fn update_roots(&mut self, visit: Visitor);

    /// The thread that is calling the heap.
    fn current(&mut self) -> &mut Thread;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// No full collection is needed until the old space is this large.
    pub initial_size: u32,
    /// Fixes the size of the young space.
    pub young_size: Option<u32>,
    /// Collects at every so many allocations; zero for never.
    pub stress: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Collections {
    pub young: u32,
    pub full: u32,
}

/// A range that fills from its start.
#[derive(Clone, Copy, Default)]
struct Space {
    start: Ref,
    top: Ref,
    end: Ref,
}

impl Space {
    fn new(start: Ref, end: Ref) -> Space {
        Space { start, top: start, end }
    }

    fn used(self) -> Range<Ref> {
        self.start..self.top
    }

    fn used_size(self) -> u32 {
        self.top - self.start
    }
}

pub struct Heap<'a> {
    platform: &'a dyn Platform,
    memory: Memory,
    settings: Settings,
    region: Range<Ref>,
    statics: Range<Ref>,
    image: CardedSpace,
    old: CardedSpace,
    /// A full collection is due once the old space passes this.
    old_limit: Ref,
    /// The free space is zero from here up.
    untouched: Ref,
    young_start: Ref,
    survivors: Space,
    spare_survivors: Space,
    /// Its end is as far as it can grow.
    eden: Space,
    /// How much of eden is used between collections.
    eden_size: u32,
    /// How many more young collections send eden's survivors straight to the old space.
    early_promotions: u32,
    marks: Table<u64>,
    destinations: Table<Ref>,
    /// Set from an allocation's failure until there is room again: the error itself needs some.
    exhausted: bool,
    has_large_pages: bool,
    until_stress: u32,
    /// An object that the heap itself keeps alive.
    held: Ref,
    collections: Collections,
}

impl<'a> Heap<'a> {
    /// `None` if the platform has no room for the side tables.
    ///
    /// # Safety
    /// `region`, and the cards of it and of the image, are zeroed memory that belongs to the heap. The region lies
    /// above the image, has at least [`MIN_SIZE`] bytes, and its ends are multiples of [`GRANULE`].
    pub unsafe fn new(
        platform: &'a dyn Platform,
        memory: Memory,
        header: &Header,
        region: Range<Ref>,
        settings: Settings,
    ) -> Option<Heap<'a>> {
        let cards = region.len() >> CARD_SHIFT;
        let image_cards = (header.objects_end - header.objects_start).div_ceil(CARD_SIZE) as usize;
        let tables = platform.reserve(cards * 16)?.cast::<u64>().as_ptr();
        // SAFETY: the reservation is zeroed, aligned, and holds a `u64` and two `u32`s for each card, which the three
        // tables divide. The image's table has an entry for each of its cards, by the contract of `Memory`.
        let (marks, destinations, first_objects, image_first_objects) = unsafe {
            let words = tables.add(cards).cast::<Ref>();
            let image = Table::new(memory.address(header.first_objects) as *mut Ref, image_cards);
            (Table::new(tables, cards), Table::new(words, cards), Table::new(words.add(cards), cards), image)
        };
        let mut heap = Heap {
            platform,
            memory,
            settings,
            statics: header.roots_start..header.roots_end,
            image: CardedSpace::new(header.objects_start..header.objects_end, image_first_objects),
            old: CardedSpace::new(region.start..region.start, first_objects),
            old_limit: 0,
            untouched: region.start,
            young_start: region.end,
            survivors: Space::default(),
            spare_survivors: Space::default(),
            eden: Space::default(),
            eden_size: if settings.young_size.is_some() { u32::MAX } else { FIRST_EDEN },
            region,
            marks,
            destinations,
            early_promotions: 0,
            exhausted: false,
            has_large_pages: false,
            until_stress: settings.stress,
            held: 0,
            collections: Collections::default(),
        };
        heap.lay_out(0);
        Some(heap)
    }

    pub fn memory(&self) -> Memory {
        self.memory
    }

    pub fn collections(&self) -> Collections {
        self.collections
    }

    pub fn max_size(&self) -> u32 {
        self.region.end - self.region.start
    }

    /// The size that the heap has grown to.
    pub fn size(&self) -> u32 {
        let old = self.old_limit.min(self.young_start).max(self.old.top) - self.region.start;
        old + self.survivors.used_size() + (self.eden_limit() - self.eden.start).max(self.eden.used_size())
    }

    pub fn used(&self) -> u32 {
        self.old.top - self.region.start + self.young_used()
    }

    /// A zeroed object, or null if there is no room. An instance ignores `length`.
    pub fn allocate(&mut self, mutators: &mut dyn Mutators, type_number: u32, length: u32) -> Ref {
        let shape = self.memory.shape(type_number);
        let size =
            if shape.is_array() { array_size(length, shape.element_shift()) } else { shape.instance_size().into() };
        let thread = mutators.current();
        let object = if thread.allocation_top + size <= thread.allocation_end {
            thread.allocation_top += size;
            (thread.allocation_top - size) as Ref
        } else {
            let fits = u32::try_from(size).ok().filter(|&size| size <= self.max_size());
            let Some(object) = fits.and_then(|size| self.find_room(mutators, size)) else {
                self.exhausted = true;
                return 0;
            };
            if object < self.young_start && shape.has_references() {
                // Compiled code leaves out the barrier when it fills a new object.
                self.memory.dirty(object..object + size as u32);
            }
            object
        };
        self.memory.write(object, type_number);
        if shape.is_array() {
            self.memory.write(object + ARRAY_LENGTH_OFFSET, length);
        }
        object
    }

    /// A shallow copy with a fresh header, or null if there is no room.
    pub fn clone_object(&mut self, mutators: &mut dyn Mutators, original: Ref) -> Ref {
        let memory = self.memory;
        let shape = memory.shape_of(original);
        let length = if shape.is_array() { memory.length(original) } else { 0 };
        self.held = original;
        let copy = self.allocate(mutators, memory.read(original), length);
        let original = core::mem::take(&mut self.held);
        if copy != 0 {
            memory.copy(original, copy, memory.size(original, shape));
            memory.write(copy + STATUS_OFFSET, 0u32);
        }
        copy
    }

    /// Collects the whole heap.
    pub fn collect(&mut self, mutators: &mut dyn Mutators) {
        self.collect_full(mutators, 0);
    }

    /// Collects the young space, or the whole heap if that is due.
    pub fn collect_some(&mut self, mutators: &mut dyn Mutators) {
        let stress_wants_full = self.settings.stress != 0
            && (self.collections.young + self.collections.full + 1).is_multiple_of(STRESS_FULL_PERIOD);
        if stress_wants_full || self.old.top > self.old_limit || self.young_start - self.old.top < self.young_used() {
            self.collect_full(mutators, 0);
        } else {
            self.collect_young(mutators);
        }
    }

    fn young_used(&self) -> u32 {
        self.eden.used_size() + self.survivors.used_size()
    }

    fn eden_limit(&self) -> Ref {
        self.eden.start.saturating_add(self.eden_size).min(self.eden.end)
    }

    /// Zeroed bytes for an object that the thread's piece of eden cannot hold.
    #[inline(never)]
    fn find_room(&mut self, mutators: &mut dyn Mutators, size: u32) -> Option<Ref> {
        if self.settings.stress != 0 {
            self.until_stress -= 1;
            if self.until_stress == 0 {
                self.until_stress = self.settings.stress;
                self.collect_some(mutators);
            }
        }
        let full_before = self.collections.full;
        if size <= (self.eden.end - self.eden.start) / 8 {
            self.eden_size = self.eden_size.max(size * 4);
            if let Some(object) = self.take_from_eden(mutators.current(), size) {
                return Some(object);
            }
            self.collect_some(mutators);
            if self.collections.full != full_before && !self.has_room_for(size) {
                return None;
            }
            if let Some(object) = self.take_from_eden(mutators.current(), size) {
                return Some(object);
            }
        }
        if size > self.old_limit.min(self.young_start).saturating_sub(self.old.top) {
            self.collect_full(mutators, size);
            if !self.has_room_for(size) {
                return None;
            }
        }
        Some(self.take_from_old(size))
    }

    /// After a full collection: whether the program can go on without collecting all the time.
    fn has_room_for(&self, size: u32) -> bool {
        let reserve = if self.exhausted { 0 } else { self.reserve() };
        size.saturating_add(reserve) <= self.region.end - self.old.top
    }

    fn reserve(&self) -> u32 {
        (self.max_size() / 50).max(GRANULE / 2)
    }

    fn take_from_eden(&mut self, thread: &mut Thread, size: u32) -> Option<Ref> {
        // The rest of the thread's piece is not wasted if it is the last one handed out.
        let extends_piece = thread.allocation_end == u64::from(self.eden.top);
        let object = if extends_piece { thread.allocation_top as Ref } else { self.eden.top };
        let spare = self.eden_limit().checked_sub(object)?.checked_sub(size)?;
        // Under stress there is no piece, so that every allocation comes here.
        let end = object + size + if self.settings.stress == 0 { spare.min(PIECE) } else { 0 };
        self.memory.fill(self.eden.top..end, 0);
        self.eden.top = end;
        (thread.allocation_top, thread.allocation_end) = ((object + size).into(), end.into());
        Some(object)
    }

    fn take_from_old(&mut self, size: u32) -> Ref {
        let object = self.old.append(size);
        self.memory.fill(object..self.old.top.min(self.untouched), 0);
        self.note_growth();
        object
    }

    fn note_growth(&mut self) {
        self.untouched = self.untouched.max(self.old.top);
        // A small program keeps small pages, and with them a small resident set.
        let is_large = self.old.top - self.region.start > FIRST_EDEN || self.eden_size > FIRST_EDEN;
        if is_large && !core::mem::replace(&mut self.has_large_pages, true) {
            self.platform.prefer_large_pages(self.memory.address(self.region.start), self.region.len());
        }
    }

    /// Visits the roots that are not found through cards.
    fn update_roots(&mut self, mutators: &mut dyn Mutators, visit: Visitor) {
        mutators.update_roots(visit);
        self.held = visit(self.held);
        for slot in self.statics.clone().step_by(REFERENCE_SIZE as usize) {
            let object = self.memory.read(slot);
            let moved = visit(object);
            // An unchanged page of the image stays shared.
            if moved != object {
                self.memory.write(slot, moved);
            }
        }
    }

    fn retire_pieces(mutators: &mut dyn Mutators) {
        let thread = mutators.current();
        (thread.allocation_top, thread.allocation_end) = (0, 0);
    }

    fn collect_young(&mut self, mutators: &mut dyn Mutators) {
        Heap::retire_pieces(mutators);
        let old_top = self.old.top;
        young::collect(self, mutators);
        self.collections.young += 1;
        // A second copy is wasted on objects that mostly live on.
        let (aged, promoted) = (self.survivors.used_size(), self.old.top - old_top);
        let lived_on = aged > self.eden.used_size() / 32 && promoted > aged / 4 * 3;
        self.early_promotions = if lived_on { EARLY_PROMOTIONS } else { self.early_promotions.saturating_sub(1) };
        self.poison(self.eden.used());
        self.poison(self.survivors.used());
        self.survivors.top = self.survivors.start;
        core::mem::swap(&mut self.survivors, &mut self.spare_survivors);

        // Copying is the cost of a collection, and a larger eden gives objects more time to die.
        let copied = self.survivors.used_size() + promoted;
        if copied > self.eden_size / 32 {
            self.eden_size = self.eden_size.saturating_mul(2);
        }
        self.empty_eden();
        self.note_growth();
    }

    fn empty_eden(&mut self) {
        let bottom = self.survivors.end.max(self.spare_survivors.end);
        // Under stress eden creeps upwards, so that a stale reference finds poison and not a newer object.
        let creeps = self.settings.stress != 0 && self.eden.top - bottom < (self.eden.end - bottom).min(MIB) / 4;
        self.eden = Space::new(if creeps { self.eden.top } else { bottom }, self.eden.end);
    }

    /// Collects everything, and leaves `wanted` bytes free in the old space if the region has them.
    fn collect_full(&mut self, mutators: &mut dyn Mutators, wanted: u32) {
        Heap::retire_pieces(mutators);
        let old_top = self.old.top;
        full::collect(self, mutators);
        self.collections.full += 1;
        self.poison(self.old.top..old_top);
        for space in [self.survivors, self.eden] {
            self.poison(space.start.max(self.old.top)..space.top);
        }
        self.note_growth();
        self.exhausted &= self.region.end - self.old.top < 2 * self.reserve();
        self.lay_out(wanted);

        let keep = self.old_limit.min(self.young_start).next_multiple_of(GRANULE);
        let touched = self.untouched.next_multiple_of(GRANULE).min(self.young_start / GRANULE * GRANULE);
        if keep < touched && self.settings.stress == 0 {
            // SAFETY: the range is free space within the region, between multiples of the granule.
            unsafe { self.platform.discard(self.memory.address(keep), (touched - keep) as usize) };
            if touched >= self.untouched {
                self.untouched = keep;
            }
        }
    }

    /// Divides the free part of the region, when the young space is empty.
    fn lay_out(&mut self, wanted: u32) {
        let free = self.region.end - self.old.top;
        let wanted = if wanted <= free { wanted } else { 0 };
        let preferred = self.settings.young_size.unwrap_or((self.max_size() / 3).min(DEFAULT_MAX_YOUNG));
        let young = preferred.min((free - wanted) / 2) / CARD_SIZE * CARD_SIZE;
        let start = self.region.end - young;
        if start > self.young_start {
            // What the young space gives up is neither zero nor clean.
            self.untouched = self.untouched.max(start);
            self.memory.fill(self.memory.cards(self.young_start..start), 0);
        }
        let eden_top = if start == self.young_start { self.eden.top } else { self.region.end };
        self.young_start = start;
        let survivors = young / 6 / ALIGNMENT * ALIGNMENT;
        self.survivors = Space::new(start, start + survivors);
        self.spare_survivors = Space::new(start + survivors, start + 2 * survivors);
        self.eden = Space { start, top: eden_top, end: self.region.end };
        self.empty_eden();

        let live = self.old.top - self.region.start + wanted;
        let size = live.saturating_add(live.max(MIN_OLD_GROWTH)).max(self.settings.initial_size);
        self.old_limit = self.region.start.saturating_add(size).min(self.region.end);
    }

    fn poison(&self, range: Range<Ref>) {
        if self.settings.stress != 0 {
            self.memory.fill(range, POISON);
        }
    }
}

const _: () = assert!(HEADER_SIZE == 8, "a forwarded object needs two words");
