//! Gives the end of the region to an unpaged platform, whose other memory has run out.

use core::ptr::NonNull;

use super::{GRANULE, Heap, MIN_SIZE, Mutators};

/// The region shrinks by this fraction at a time if it can, so that it seldom needs to.
const STEP: usize = 16;

impl Heap<'_> {
    /// Gives up at least `bytes`, or nothing if that would leave the live objects too little room.
    pub(crate) fn shrink(&mut self, mutators: &dyn Mutators, bytes: usize) {
        if self.young_used() != 0 {
            self.collect(mutators);
        }
        let least =
            (self.old.top + 4 * self.reserve()).max(self.region.start + self.settings.initial_size.max(MIN_SIZE));
        let spare = self.region.end.saturating_sub(least) / GRANULE * GRANULE;
        if bytes > spare {
            return;
        }
        let size = bytes.max((self.region.len() / STEP).min(spare / 2)).next_multiple_of(GRANULE);
        self.region.end -= size;
        self.wanted_end = self.region.end;
        self.lay_out(0);
        if let Some(tail) = NonNull::new(self.memory.address(self.region.end) as *mut u8) {
            // SAFETY: the young space was empty, so the tail held no object and no TLAB.
            unsafe { self.platform.unreserve(tail, size) };
        }
    }
}
