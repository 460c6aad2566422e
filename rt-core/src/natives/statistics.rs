//! The figures behind the management beans.

use core::mem::MaybeUninit;

use crate::threads::Locked;

natives! { rt;
    /// Stores them in the order that `management/Heap.java` names.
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

    fn rt_reset_heap_peak() {
        Locked::new(rt, Some(rt.current())).heap.history.peak = Default::default();
    }

    fn rt_print_collections(prints: u32) {
        *Locked::new(rt, Some(rt.current())).heap.prints() = prints != 0;
    }
}
