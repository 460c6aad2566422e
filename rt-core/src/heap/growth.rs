//! Commits the heap's reservation from the bottom up, as the program needs it.
//!
//! The region is the committed part, and the side tables are sized for it. It grows only just after a full collection,
//! when the young space is empty and can move to the new top. So a collection never needs more memory than it already
//! has. If the system refuses to extend the region, the program gets an `OutOfMemoryError`, as it would at `-Xmx`.

use core::ptr::NonNull;

use super::{GRANULE, Heap, MIB, MIN_SIZE, Space, TABLE_BYTES_PER_CARD};
use crate::memory::{CARD_SIZE, Table};
use crate::unpaged::UNPAGED;

/// The first region is large enough that a program with few live objects never needs a full collection.
const FIRST_REGION: usize = 32 * MIB;
/// The size to try if the system refuses the first region. It is small, because the rest of start-up needs memory too.
const FALLBACK_REGION: usize = MIB;

impl Heap<'_> {
    /// Returns false if not even the smallest region can be had.
    pub(super) fn commit_first_region(&mut self) -> bool {
        let most = self.wanted_end - self.region.start;
        if UNPAGED {
            return self.extend_to(most);
        }
        let young = self.settings.young_size.map_or(0, |_| self.preferred_young_size());
        self.extend_to((FIRST_REGION + self.settings.initial_size + 2 * young).min(most))
            || self.extend_between(MIN_SIZE, FALLBACK_REGION.min(most))
    }

    /// Whether the region exceeds a container's limit, or is the only thing that keeps eden from growing.
    pub(super) fn first_region_is_unfit(&mut self) -> bool {
        let is_eden_cramped = self.settings.young_size.is_none() && self.eden_size > self.eden.end - self.eden.start;
        self.max_size() < self.region.len() || is_eden_cramped && self.max_size() > self.region.len()
    }

    /// Extends the region so that it lasts until the next full collection. `wanted` is the size of an allocation that
    /// is about to go straight to the old space.
    #[inline(never)]
    pub(super) fn grow(&mut self, wanted: usize) {
        let (most, live) = (self.wanted_end - self.region.start, self.old.top - self.region.start + wanted);
        let old = self.old_size_for(live);
        // The young space counts twice, because the old space must be able to take everything in it.
        let ample = (old + 2 * self.preferred_young_size()).min(most);
        if live > most || ample <= self.region.len() {
            return;
        }
        // Moving the young space costs page faults, so the region at least doubles. If memory is too short for that,
        // the heap takes only what the old space needs.
        if !self.extend_to(ample.max(2 * self.region.len()).min(most)) {
            self.extend_between(live, old.min(most));
        }
    }

    /// Extends the region to `most` bytes, or failing that to sizes ever nearer to `least`. Returns false if the region
    /// stays as it is.
    #[inline(never)]
    fn extend_between(&mut self, least: usize, most: usize) -> bool {
        let (least, mut size) = (least.max(self.region.len() + GRANULE), most);
        while size >= least {
            if self.extend_to(size) {
                return true;
            }
            size = (least + size) / 2 - 1;
        }
        false
    }

    /// Commits the region up to `size`, which must exceed its present size and lie within the reservation. The caller
    /// must lay out the young space afterwards.
    #[inline(never)]
    fn extend_to(&mut self, size: usize) -> bool {
        let (platform, memory) = (self.platform, self.memory);
        let end = self.region.start + size.next_multiple_of(GRANULE);
        let cards = (end - self.region.start) / CARD_SIZE;
        let Some(block) = platform.reserve_dirty(cards * TABLE_BYTES_PER_CARD) else { return false };
        // SAFETY: the region ends on a page of the reservation. The block is aligned, and holds two words and a `u32`
        // for each card, which the three tables divide. Between collections only the last has contents, which move
        // before the earlier block is given back.
        unsafe {
            if !platform.commit(memory.address(self.region.end), end - self.region.end) {
                platform.unreserve(block, cards * TABLE_BYTES_PER_CARD);
                return false;
            }
            let tables = block.cast::<u64>().as_ptr();
            self.old.move_table(Table::new(tables.add(2 * cards).cast(), cards));
            self.destinations = Table::new(tables.add(cards).cast(), cards);
            let earlier = core::mem::replace(&mut self.marks, Table::new(tables, cards));
            if let Some(block) = NonNull::new(earlier.start().cast()) {
                platform.unreserve(block, earlier.length() * TABLE_BYTES_PER_CARD);
                self.vacate_young_space();
            }
        }
        (self.region.end, self.young_start, self.eden) = (end, end, Space::new(end, end));
        true
    }

    /// Turns the young space into free space, whose bytes are zero and whose cards are clean.
    fn vacate_young_space(&mut self) {
        let (start, end) = (self.young_start.max(self.old.top), self.region.end);
        let pages = start.next_multiple_of(GRANULE);
        self.memory.fill(start..pages, 0);
        if pages < end {
            // SAFETY: the range is free space within the region, between multiples of the granule.
            unsafe { self.platform.discard(self.memory.address(pages), end - pages) };
        }
        self.memory.fill(self.memory.cards(self.young_start..end), 0);
        self.untouched = self.untouched.min(start);
    }
}
