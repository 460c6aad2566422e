//! The figures behind the management beans.

use core::mem::MaybeUninit;

use crate::heap::{Pause, Pools};
use crate::threads::{Locked, Thread};

/// `management/Heap.java` reads these fields in this order.
#[repr(C)]
pub struct Statistics {
    initial_size: usize,
    max_size: usize,
    prints: usize,
    now: Pools,
    peak: Pools,
    collected: Pools,
    /// The number and the nanoseconds of the young pauses, and then of the full ones.
    pauses: [[usize; 2]; 2],
}

natives! { rt;
    fn rt_heap_statistics(out: &mut MaybeUninit<Statistics>) {
        let heap = &mut Locked::new(rt, Some(rt.current())).heap;
        out.write(Statistics {
            initial_size: rt.options.heap.initial_size,
            max_size: heap.max_size(),
            prints: (*heap.prints()).into(),
            now: heap.note_usage(),
            peak: heap.history.peak,
            collected: heap.history.collected,
            pauses: heap.history.pauses.each_ref().map(|it| [it.count, it.nanoseconds]),
        });
    }

    /// Stores the young or the full pause with this number. Returns 0 if that is not remembered.
    fn rt_heap_pause(is_full: u32, number: usize, out: &mut MaybeUninit<Pause>) -> u32 {
        let history = &Locked::new(rt, Some(rt.current())).heap.history;
        history.pauses[usize::from(is_full != 0)].get(number).map(|pause| out.write(*pause)).is_some().into()
    }

    /// Returns the bytes that a thread has allocated. For null, it returns the total of all threads, including ended
    /// ones.
    fn rt_allocated_bytes(thread: Option<&Thread>) -> usize {
        let threads = &Locked::new(rt, Some(rt.current())).threads;
        let total = || threads.iter().fold(threads.allocated_by_ended, |sum, thread| sum + thread.pinned.allocated());
        thread.map_or_else(total, |thread| thread.pinned.allocated())
    }

    fn rt_reset_heap_peak(is_old: u32) {
        Locked::new(rt, Some(rt.current())).heap.history.peak[usize::from(is_old != 0)] = Default::default();
    }

    fn rt_print_collections(prints: u32) {
        *Locked::new(rt, Some(rt.current())).heap.prints() = prints != 0;
    }
}
