//! The collected heap: one region, with the old space growing from its bottom and the young space at its top.
//!
//! ```text
//! start             old_top                 young_start                                end
//! | old objects ... |        free           | survivors | survivors | eden ...           |
//! ```
//!
//! Threads allocate from TLABs, which are zeroed, thread-local buffers in eden. When eden is used up, [`young`] copies
//! the live objects from eden to the empty survivor space, and promotes those of the other survivor space to the old
//! space.
//!
//! When the old space has grown past its limit, or has no room for all that might be promoted, [`full`] slides every
//! live object to the bottom. The young space is then laid out again in what is left, so the whole region can hold live
//! data. The region starts small, and [`growth`] extends it.
//!
//! Invariant: a slot outside the young space that refers into it has a dirty card, or is a root.

mod cards;
mod defined;
mod full;
mod growth;
mod history;
mod references;
mod shrink;
mod verify;
mod young;

use core::ops::Range;

use rimage_abi::image::Header;
use rimage_abi::thread::Thread;

use self::cards::CardedSpace;
pub use self::defined::{IS_OPEN, Types};
use self::history::History;
pub use self::history::{Pause, Pools, Step};
use crate::memory::{self, ALIGNMENT, CARD_SIZE, Memory, Ref, SLOT_SIZE, Table};
use crate::report::Line;
use crate::unpaged::UNPAGED;
use crate::{Platform, Stream};

const MIB: usize = 1 << 20;
/// The region's ends are multiples of this, which is the largest page size.
pub const GRANULE: usize = 64 << 10;
pub const MIN_SIZE: usize = 4 * GRANULE;
pub(crate) const TABLE_BYTES_PER_CARD: usize = 20;
/// A TLAB is zeroed when a thread takes it, so it should fit the first-level cache.
const TLAB_SIZE: usize = 16 << 10;
const FIRST_EDEN: usize = 2 * MIB;
const DEFAULT_MAX_YOUNG: usize = 96 * MIB;
/// The least that the old space may grow by between full collections.
const MIN_OLD_GROWTH: usize = 8 * MIB;
/// When most survivors turn out to be long-lived, this many young collections promote them straight from eden. Then the
/// survival rate is measured again.
const EARLY_PROMOTIONS: usize = 12;
/// In stress mode, one collection in this many is a full one.
const STRESS_FULL_PERIOD: usize = 7;
const POISON: u8 = 0xdb;
/// No object is young after surviving this many young collections.
pub const YOUNG_COLLECTIONS_TO_OLD: u8 = 2;

/// Takes a root's value, and returns its new one.
pub type Visitor<'a> = &'a mut dyn FnMut(Ref) -> Ref;

/// The reason for which roots are visited. It decides which stacks of parked continuations count as roots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// The stacks that may refer to young objects are roots.
    Young,
    /// No stack is a root. Each is traced when its owner is marked.
    Mark,
    /// The stacks that were traced are roots, and the others are dead.
    Relocate,
    /// Every stack is a root.
    Verify,
}

/// The threads that use the heap.
pub trait Mutators {
    /// The thread that is calling the heap.
    fn current(&self) -> &Thread;

    /// Stops all other threads until the present call of the heap returns, and retires every thread's TLAB.
    fn stop(&self);

    /// Updates each reference that the threads hold. Every slot is visited once.
    fn update_roots(&self, pass: Pass, visit: Visitor);

    /// Visits the references on a stack whose owner is alive.
    fn trace_stack(&self, stack: usize, visit: Visitor);
}

/// The default limit of the heap on a machine with this much memory: a quarter, or more if the machine is small.
pub fn default_size(memory: usize) -> usize {
    crate::options::Shares::DEFAULT.max_heap(memory)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// No full collection is needed until the old space is this large.
    pub initial_size: usize,
    /// Fixes the size of the young space.
    pub young_size: Option<usize>,
    /// Stress mode collects at every nth allocation. Zero turns that off.
    pub stress: usize,
    /// Makes the nth allocation fail, then the one n - 1 allocations later, and so on down to zero, which turns it off.
    pub failure_stress: usize,
    /// Whether a container's limit, which is read when first needed, may shrink the region.
    pub obeys_memory_limit: bool,
    /// Whether each collection is reported, and whether the heap is verified after it.
    pub prints: bool,
    pub verifies: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Collections {
    pub young: usize,
    pub full: usize,
}

/// A range for bump allocation.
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

    fn used_size(self) -> usize {
        self.top - self.start
    }
}

pub struct Heap<'a> {
    platform: &'a dyn Platform,
    memory: Memory,
    settings: Settings,
    region: Range<Ref>,
    /// The highest end that the region may have, from the next full collection on.
    wanted_end: Ref,
    header: &'a Header,
    image: CardedSpace,
    old: CardedSpace,
    /// A full collection is due once the old space passes this.
    old_limit: Ref,
    /// The free space is zero from here up.
    untouched: Ref,
    young_start: Ref,
    survivors: Space,
    spare_survivors: Space,
    /// Eden's `end` is the most that it can grow to. `eden_size` sets its present limit.
    eden: Space,
    /// How much of eden is used between collections.
    eden_size: usize,
    /// How many more young collections send eden's survivors straight to the old space.
    early_promotions: usize,
    marks: Table<u64>,
    destinations: Table<Ref>,
    /// Set from an allocation's failure until there is room again. It releases the reserve, since the
    /// `OutOfMemoryError` itself needs memory.
    exhausted: bool,
    has_large_pages: bool,
    until_stress: usize,
    /// How many allocations have succeeded since `failure_stress` last failed one.
    since_failure: usize,
    /// The first of the cleared references that Java has yet to take.
    pending: Ref,
    collections: Collections,
    /// No object at or below this moves. Only the old space has such objects.
    pinned: Ref,
    pub history: History,
}

impl<'a> Heap<'a> {
    /// Returns `None` if the platform has no memory for even the smallest heap.
    ///
    /// # Safety
    /// `reserved`, and the cards of it and of the image, belong to the heap. They are zeroed, but for an unpaged
    /// range, and the cards are committed. The range lies above the image, has at least [`MIN_SIZE`] bytes, and its
    /// ends are multiples of [`GRANULE`].
    pub unsafe fn new(
        platform: &'a dyn Platform,
        memory: Memory,
        header: &'a Header,
        reserved: Range<Ref>,
        settings: Settings,
    ) -> Option<Heap<'a>> {
        let (start, image) = (reserved.start, header.objects_start as Ref..header.objects_end as Ref);
        // SAFETY: the image's table has an entry for each of its cards, by the contract of `Memory`.
        let image_first_objects = unsafe {
            Table::new(memory.address(header.first_objects as Ref) as *mut u32, image.len().div_ceil(CARD_SIZE))
        };
        let mut heap = Heap {
            platform,
            memory,
            settings,
            wanted_end: reserved.end,
            header,
            image: CardedSpace::new(image, image_first_objects),
            old: CardedSpace::new(start..start, Table::EMPTY),
            old_limit: 0,
            untouched: if UNPAGED { reserved.end } else { start },
            young_start: start,
            survivors: Space::default(),
            spare_survivors: Space::default(),
            eden: Space::default(),
            eden_size: if settings.young_size.is_some() { usize::MAX } else { FIRST_EDEN },
            region: start..start,
            marks: Table::EMPTY,
            destinations: Table::EMPTY,
            early_promotions: 0,
            exhausted: false,
            has_large_pages: false,
            until_stress: settings.stress,
            since_failure: 0,
            pending: 0,
            collections: Collections::default(),
            pinned: 0,
            history: History::default(),
        };
        heap.commit_first_region().then_some(())?;
        heap.lay_out(0);
        Some(heap)
    }

    pub fn memory(&self) -> Memory {
        self.memory
    }

    pub fn collections(&self) -> Collections {
        self.collections
    }

    pub fn max_size(&mut self) -> usize {
        if core::mem::take(&mut self.settings.obeys_memory_limit)
            && let Some(limit) = self.platform.memory_limit()
        {
            self.lower_limit(default_size(limit).max(self.settings.initial_size));
        }
        self.wanted_end - self.region.start
    }

    /// The limit holds from the next full collection on.
    pub fn lower_limit(&mut self, size: usize) {
        let size = size.max(MIN_SIZE).min(self.wanted_end - self.region.start);
        self.wanted_end = self.region.start + size.next_multiple_of(GRANULE);
    }

    /// Keeps every object up to this one in place. If it is young, this collects instead, and returns false.
    pub fn pin_up_to(&mut self, mutators: &dyn Mutators, object: Ref) -> bool {
        let is_old = object < self.old.top;
        if is_old {
            self.pinned = object;
        } else {
            self.collect_some(mutators, 0);
        }
        is_old
    }

    pub fn has_pending(&self) -> bool {
        self.pending != 0
    }

    /// The list of cleared references with a queue, or null.
    pub fn take_pending(&mut self) -> Ref {
        core::mem::take(&mut self.pending)
    }

    /// The size that the heap has grown to.
    pub fn size(&self) -> usize {
        self.old_limit.min(self.young_start).max(self.old.top) - self.region.start + self.young_size()
    }

    pub fn used(&self) -> usize {
        self.old.top - self.region.start + self.young_used()
    }

    /// Returns a zeroed object, or null if there is no room. `length` matters only for an array.
    pub fn allocate(&mut self, mutators: &dyn Mutators, type_number: u32, length: u32) -> Ref {
        let shape = self.memory.shape(type_number);
        let size = memory::size(shape, length);
        let (thread, allocated) = (mutators.current(), mutators.current().allocated());
        let Some(object) = self.find_room(mutators, size) else {
            self.exhausted = true;
            return 0;
        };
        if object < self.young_start && shape.has_references() {
            // Compiled code omits the write barrier when it fills a new object, so one in the old space starts with
            // dirty cards.
            self.memory.dirty(object..object + size);
        }
        self.memory.initialize(object, type_number, length);
        thread.granted.set(allocated + size + (thread.allocation_end.get() - thread.allocation_top.get()));
        self.observe(Step::Allocated, type_number);
        object
    }

    /// Collects the whole heap.
    pub fn collect(&mut self, mutators: &dyn Mutators) {
        self.observe(Step::Requested, 0);
        self.pause(mutators, true, &mut |heap| _ = heap.collect_full(mutators, 0, false));
    }

    /// Collects the young space, or the whole heap if that is due. Returns false if even a full collection leaves no
    /// room for `size` bytes.
    pub fn collect_some(&mut self, mutators: &dyn Mutators, size: usize) -> bool {
        let count = self.collections.young + self.collections.full + 1;
        if self.settings.stress != 0 && count.is_multiple_of(STRESS_FULL_PERIOD)
            || self.old.top > self.old_limit
            || self.young_start - self.old.top < self.young_used()
            || self.collections.full == 0 && self.first_region_is_unfit()
        {
            return self.make_room(mutators, size);
        }
        self.pause(mutators, false, &mut |heap| heap.collect_young(mutators));
        true
    }

    /// Collects the whole heap, and clears soft references if it must. Returns false if there is still no room.
    fn make_room(&mut self, mutators: &dyn Mutators, size: usize) -> bool {
        self.pause(mutators, false, &mut |heap| {
            if heap.collect_full(mutators, size, false) && !heap.has_room_for(size) {
                heap.collect_full(mutators, size, true);
            }
        });
        self.has_room_for(size)
    }

    #[inline(never)]
    fn pause(&mut self, mutators: &dyn Mutators, is_requested: bool, collect: &mut dyn FnMut(&mut Heap<'a>)) {
        let (start, before, young) = (self.platform.nanoseconds(), self.note_usage(), self.collections.young);
        self.observe(Step::Stopping, 0);
        mutators.stop();
        self.observe(Step::Stopped, 0);
        collect(self);
        self.observe(Step::Collected, 0);
        let (end, after, is_full) = (self.platform.nanoseconds(), self.note_usage(), self.collections.young == young);
        self.history.collected = after;
        self.history.pauses[usize::from(is_full)].add(Pause {
            start,
            end,
            is_requested: is_requested.into(),
            before,
            after,
        });
        if self.settings.prints {
            let (microseconds, used) = ((end - start) as usize / 1000, before[0].used + before[1].used);
            let kind = if is_full { "full" } else { "young" };
            let mut line = Line::new(self.platform, Stream::Output);
            line.text("[GC ").text(kind).text(" ").number(used >> 10, 10).text("K->").number(self.used() >> 10, 10);
            line.text("K(").number(self.size() >> 10, 10).text("K) ").number(microseconds, 10).text("us]").end();
        }
        if self.settings.verifies {
            verify::verify(self, mutators);
        }
    }

    fn young_size(&self) -> usize {
        self.survivors.used_size() + (self.eden_limit() - self.eden.start).max(self.eden.used_size())
    }

    fn young_used(&self) -> usize {
        self.eden.used_size() + self.survivors.used_size()
    }

    fn eden_limit(&self) -> Ref {
        self.eden.start.saturating_add(self.eden_size).min(self.eden.end)
    }

    fn find_room(&mut self, mutators: &dyn Mutators, size: usize) -> Option<Ref> {
        if size > self.wanted_end - self.region.start || self.is_failure_due() {
            return None;
        }
        if self.settings.stress != 0 {
            self.until_stress -= 1;
            if self.until_stress == 0 {
                self.until_stress = self.settings.stress;
                self.collect_some(mutators, size).then_some(())?;
            }
        }
        if size <= (self.eden.end - self.eden.start) / 8 {
            self.eden_size = self.eden_size.max(size * 4);
            if let Some(object) = self.take_from_eden(mutators.current(), size) {
                return Some(object);
            }
            self.collect_some(mutators, size).then_some(())?;
            if let Some(object) = self.take_from_eden(mutators.current(), size) {
                return Some(object);
            }
        }
        let fits = size <= self.old_limit.min(self.young_start).saturating_sub(self.old.top);
        (fits || self.make_room(mutators, size)).then(|| self.take_from_old(size))
    }

    /// The intervals between failures shrink, so that failures hit every phase of a loop, and finally the creation of
    /// the error itself.
    fn is_failure_due(&mut self) -> bool {
        self.since_failure += 1;
        let is_due = self.since_failure == self.settings.failure_stress;
        if is_due {
            self.since_failure = 0;
            self.settings.failure_stress -= 1;
        }
        is_due
    }

    /// Whether a full collection has left enough room that the program can go on without collecting constantly.
    fn has_room_for(&self, size: usize) -> bool {
        let reserve = if self.exhausted { 0 } else { self.reserve() };
        size.saturating_add(reserve) <= self.region.end - self.old.top
    }

    fn reserve(&self) -> usize {
        (self.region.len() / 50).max(GRANULE / 2)
    }

    fn take_from_eden(&mut self, thread: &Thread, size: usize) -> Option<Ref> {
        // If the thread's TLAB was the last one handed out, it is extended, so that its unused part is not wasted.
        let extends_tlab = thread.allocation_end.get() == self.eden.top;
        let object = if extends_tlab { thread.allocation_top.get() } else { self.eden.top };
        let spare = self.eden_limit().checked_sub(object)?.checked_sub(size)?;
        // In stress mode the TLAB stays empty, so that every allocation takes this slow path.
        let is_stressed = self.settings.stress != 0 || self.settings.failure_stress != 0;
        let end = object + size + if is_stressed { 0 } else { spare.min(TLAB_SIZE) };
        self.memory.fill(self.eden.top..end, 0);
        self.eden.top = end.max(self.eden.top);
        thread.allocation_top.set(object + size);
        thread.allocation_end.set(self.eden.top);
        Some(object)
    }

    fn take_from_old(&mut self, size: usize) -> Ref {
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
            let start = self.region.start;
            self.platform.advise_large_pages(self.memory.address(start), self.wanted_end - start, true);
        }
    }

    /// Visits the roots that are not found through cards.
    #[inline(never)]
    fn update_roots(&mut self, mutators: &dyn Mutators, pass: Pass, visit: Visitor) {
        mutators.update_roots(pass, visit);
        self.pending = visit(self.pending);
        // A dead object stays in the heap while another is pinned, and must keep its type then.
        if IS_OPEN && (pass != Pass::Mark || self.pinned >= self.region.start) {
            Types { memory: self.memory, header: self.header }.update_mirrors(visit);
        }
        for slot in (self.header.roots_start as Ref..self.header.roots_end as Ref).step_by(SLOT_SIZE) {
            let object = self.memory.load(slot);
            let moved = visit(object);
            // An unchanged page of the image stays shared.
            if moved != object {
                self.memory.store(slot, moved);
            }
        }
    }

    fn collect_young(&mut self, mutators: &dyn Mutators) {
        let old_top = self.old.top;
        young::collect(self, mutators);
        self.collections.young += 1;
        // If most of the last collection's survivors were promoted now, copying them to a survivor space first was
        // wasted.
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
        // In stress mode eden creeps upwards, so that a stale reference finds poison and not a newer object.
        let creeps = self.settings.stress != 0 && self.eden.top - bottom < (self.eden.end - bottom).min(MIB) / 4;
        self.eden = Space::new(if creeps { self.eden.top } else { bottom }, self.eden.end);
    }

    /// Collects everything, and leaves `wanted` bytes free in the old space if the region has them. Returns whether
    /// clearing soft references might have freed more.
    #[inline(never)]
    fn collect_full(&mut self, mutators: &dyn Mutators, wanted: usize, clears_soft: bool) -> bool {
        let old_top = self.old.top;
        let has_kept_soft = full::collect(self, mutators, clears_soft);
        let most = (self.region.start + self.max_size()).max(self.old.top.next_multiple_of(GRANULE));
        self.region.end = self.region.end.min(most);
        self.collections.full += 1;
        self.poison(self.old.top..old_top);
        for space in [self.survivors, self.eden] {
            self.poison(space.start.max(self.old.top)..space.top);
        }
        self.note_growth();
        if !UNPAGED {
            self.grow(wanted);
        }
        self.exhausted &= self.region.end - self.old.top < 2 * self.reserve();
        self.lay_out(wanted);

        let keep = self.old_limit.min(self.young_start).next_multiple_of(GRANULE);
        let touched = self.untouched.next_multiple_of(GRANULE).min(self.young_start / GRANULE * GRANULE);
        if !UNPAGED && keep < touched && self.settings.stress == 0 {
            // SAFETY: the range is free space within the region, between multiples of the granule.
            unsafe { self.platform.discard(self.memory.address(keep), touched - keep) };
            if touched >= self.untouched {
                self.untouched = keep;
            }
        }
        has_kept_soft
    }

    /// Divides the free part of the region between the spaces, leaving `wanted` bytes to the old one. The young space
    /// must be empty.
    #[inline(never)]
    fn lay_out(&mut self, wanted: usize) {
        let free = self.region.end - self.old.top;
        let wanted = if wanted <= free { wanted } else { 0 };
        let young = self.preferred_young_size().min((free - wanted) / 2) / CARD_SIZE * CARD_SIZE;
        let start = self.region.end - young;
        if start > self.young_start {
            // The memory that the young space gives up is not zeroed, and its cards may be dirty.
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

        let size = self.old_size_for(self.old.top - self.region.start + wanted);
        self.old_limit = self.region.start.saturating_add(size).min(self.region.end);
    }

    fn preferred_young_size(&self) -> usize {
        let default = ((self.wanted_end - self.region.start) / 3).min(DEFAULT_MAX_YOUNG);
        self.settings.young_size.unwrap_or(default).min(young::MAX_SIZE)
    }

    /// The size that the old space may reach before the next full collection.
    fn old_size_for(&self, live: usize) -> usize {
        live.saturating_add(live.max(MIN_OLD_GROWTH)).max(self.settings.initial_size)
    }

    fn poison(&self, range: Range<Ref>) {
        if self.settings.stress != 0 {
            self.memory.fill(range, POISON);
        }
    }
}
