//! What the flight recorder's Java half reads.

use core::slice;

use rimage_abi::monitoring::CODE_PART;

use crate::monitoring::journal::{self, Journal};
use crate::threads::Locked;

natives! { rt;
    fn rt_recorder_tables() -> *const u32 {
        // SAFETY: the compiler writes the tables into every image that calls this.
        unsafe { crate::monitoring::part(rt, CODE_PART) }
    }

    /// Goes on in another buffer, or stops if that is null. A negative interval samples no allocations. Returns the
    /// number of words in the old buffer, and in the upper half of the result the number that were lost.
    fn rt_journal_exchange(buffer: *mut i64, capacity: usize, id_offset: usize, sample_interval: i64) -> usize {
        let new = (!buffer.is_null()).then(|| Journal {
            // SAFETY: Java leaves the buffer alone until the next exchange.
            words: unsafe { slice::from_raw_parts_mut(buffer, capacity) },
            id_offset,
            sample_interval: sample_interval.try_into().ok(),
            ..Journal::default()
        });
        let old = journal::exchange(&mut Locked::new(rt, Some(rt.current())), new);
        old.map_or(0, |old| old.lost.min(i32::MAX as usize) << 32 | old.used)
    }
}
