//! The figures behind the management beans.

use core::mem::MaybeUninit;

use crate::threads::{Locked, Thread};

natives! { rt;
    /// Stores the figures in the order that `management/Heap.java` names.
    fn rt_heap_statistics(out: &mut MaybeUninit<[usize; 13]>) {
        let heap = &mut Locked::new(rt, Some(rt.current())).heap;
        let (now, history, counts) = (heap.note_usage(), heap.history, heap.collections());
        out.write([
            rt.options.heap.initial_size,
            heap.max_size(),
            now.used,
            now.size,
            history.peak.used,
            history.peak.size,
            history.collected.used,
            history.collected.size,
            counts.young,
            history.young_nanoseconds,
            counts.full,
            history.full_nanoseconds,
            (*heap.prints()).into(),
        ]);
    }

    /// Returns the bytes that a thread has allocated. For null, it returns the total of all threads, including ended
    /// ones.
    fn rt_allocated_bytes(thread: Option<&Thread>) -> usize {
        let threads = &Locked::new(rt, Some(rt.current())).threads;
        let total = || threads.iter().fold(threads.allocated_by_ended, |sum, thread| sum + thread.pinned.allocated());
        thread.map_or_else(total, |thread| thread.pinned.allocated())
    }

    fn rt_reset_heap_peak() {
        Locked::new(rt, Some(rt.current())).heap.history.peak = Default::default();
    }

    fn rt_print_collections(prints: u32) {
        *Locked::new(rt, Some(rt.current())).heap.prints() = prints != 0;
    }
}
