//! What the heap remembers of its use, for reports.

use core::ops::Range;

use rimage_abi::image::Header;

use super::Heap;
use crate::memory::Ref;

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub used: usize,
    pub size: usize,
}

/// What the heap has just done, as `jfr/Journal.java` numbers it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// It has made an object that did not fit the thread's TLAB.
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
    /// It also gets the type number of an object that was made.
    pub observer: Option<fn(&Heap, Step, u32)>,
    pub peak: Usage,
    /// After the last collection.
    pub collected: Usage,
    pub young_nanoseconds: usize,
    pub full_nanoseconds: usize,
}

impl<'a> Heap<'a> {
    #[inline(never)]
    pub(super) fn observe(&self, step: Step, type_number: u32) {
        self.history.observer.inspect(|observer| observer(self, step, type_number));
    }

    /// After a full collection: the image's objects, and all the others.
    pub fn contents(&self) -> (&'a Header, Range<Ref>) {
        (self.header, self.old.objects())
    }

    /// The present usage, which may be a new peak.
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
