//! The heap's statistics, for the management beans and the flight recorder.

use core::ops::Range;

use rimage_abi::image::Header;

use super::Heap;
use crate::memory::Ref;

/// How many pauses of each kind are remembered, for a listener that hears of them later.
const RECENT: usize = 8;

/// The occupied part and the total size of a space, in bytes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Usage {
    pub used: usize,
    pub size: usize,
}

/// The usage of the young space, and then that of the old space.
pub type Pools = [Usage; 2];

/// `management/Collectors.java` reads these fields in this order.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Pause {
    /// The times are those of the platform's clock, in nanoseconds.
    pub start: u64,
    pub end: u64,
    /// It is 1 if the program asked for the collection.
    pub is_requested: usize,
    pub before: Pools,
    pub after: Pools,
}

/// The pauses of one kind, young or full.
#[derive(Clone, Copy, Default)]
pub struct Pauses {
    pub count: usize,
    pub nanoseconds: usize,
    recent: [Pause; RECENT],
}

impl Pauses {
    pub(super) fn add(&mut self, pause: Pause) {
        self.count += 1;
        self.nanoseconds += (pause.end - pause.start) as usize;
        self.recent[self.count % RECENT] = pause;
    }

    /// Returns the pause with this number, which counts from 1, if it is still remembered.
    pub fn get(&self, number: usize) -> Option<&Pause> {
        (number != 0 && self.count.checked_sub(number)? < RECENT).then_some(&self.recent[number % RECENT])
    }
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
    pub peak: Pools,
    /// The usage just after the last collection.
    pub collected: Pools,
    /// The young pauses, and then the full ones.
    pub pauses: [Pauses; 2],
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
    pub fn note_usage(&mut self) -> Pools {
        let young = Usage { used: self.young_used(), size: self.young_size() };
        let now = [young, Usage { used: self.used() - young.used, size: self.size() - young.size }];
        for (peak, now) in self.history.peak.iter_mut().zip(now) {
            *peak = Usage { used: peak.used.max(now.used), size: peak.size.max(now.size) };
        }
        now
    }

    /// Whether each collection is reported.
    pub fn prints(&mut self) -> &mut bool {
        &mut self.settings.prints
    }
}
