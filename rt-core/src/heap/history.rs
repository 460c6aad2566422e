//! The heap's statistics, for the management beans and the flight recorder.

use core::ops::Range;

use rimage_abi::image::Header;

use super::Heap;
use crate::memory::Ref;

/// The occupied part and the total size of the heap, in bytes.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub used: usize,
    pub size: usize,
}

/// What the heap has just done, as `jfr/Journal.java` numbers it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// The heap has allocated an object that did not fit the thread's TLAB.
    Allocated,
    /// The program has asked for the collection that follows.
    Requested,
    Stopping,
    Stopped,
    CopiedRoots,
    CopiedAll,
    Marked,
    ClearedReferences,
    Planned,
    Collected,
}

#[derive(Clone, Copy, Default)]
pub struct History {
    /// Is called after each step. For an allocation, the last argument is the object's type number.
    pub observer: Option<fn(&Heap, Step, u32)>,
    pub peak: Usage,
    /// The usage just after the last collection.
    pub collected: Usage,
    pub young_nanoseconds: usize,
    pub full_nanoseconds: usize,
}

impl<'a> Heap<'a> {
    #[inline(never)]
    pub(super) fn observe(&self, step: Step, type_number: u32) {
        self.history.observer.inspect(|observer| observer(self, step, type_number));
    }

    /// Returns the image's header and the range of all other objects. It is complete only just after a full collection.
    pub fn contents(&self) -> (&'a Header, Range<Ref>) {
        (self.header, self.old.objects())
    }

    /// Returns the present usage, and updates the peak.
    pub fn note_usage(&mut self) -> Usage {
        let (now, peak) = (Usage { used: self.used(), size: self.size() }, self.history.peak);
        self.history.peak = Usage { used: peak.used.max(now.used), size: peak.size.max(now.size) };
        now
    }

    /// Whether each collection is reported.
    pub fn prints(&mut self) -> &mut bool {
        &mut self.settings.prints
    }
}
