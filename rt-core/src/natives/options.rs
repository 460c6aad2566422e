//! The run-time options that the Java half acts on.

use crate::Stream;
use crate::report::{FATAL_EXIT_CODE, Line};

/// HotSpot's, for `-XX:+ExitOnOutOfMemoryError`.
const FULL_HEAP_EXIT_CODE: i32 = 3;

natives! { rt;
    fn rt_first_argument() -> i32 {
        1 + rt.options.count as i32
    }

    fn rt_given_processor_count() -> i32 {
        rt.options.processors.min(i32::MAX as usize) as i32
    }

    fn rt_given_direct_memory() -> isize {
        rt.options.max_direct_memory.map_or(-1, |size| size.min(isize::MAX as usize) as isize)
    }

    /// As on HotSpot, the line goes to standard output, and no shutdown hook runs.
    fn rt_on_full_heap(is_too_long: u32) {
        let (verb, code) = match &rt.options {
            options if options.crashes_on_full_heap => ("Aborting", FATAL_EXIT_CODE),
            options if options.exits_on_full_heap => ("Terminating", FULL_HEAP_EXIT_CODE),
            _ => return,
        };
        let mut line = Line::new(rt.platform, Stream::Output);
        let cause = if is_too_long == 0 { "Java heap space" } else { "Requested array size exceeds VM limit" };
        line.text(verb).text(" due to java.lang.OutOfMemoryError: ").text(cause).exit(code)
    }
}
