//! Heap dumps into a file, and the flight recorder's sampling by signals.

use core::slice;
use core::sync::atomic::{AtomicBool, Ordering};

use rt_core::monitoring::hprof;
use rt_core::monitoring::sampler::{self, Sample};

use crate::bindings::{Int, SIGPROF};
use crate::{SYSTEM, files, signals};

/// Returns the number of bytes written.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_dump_heap(descriptor: i32, buffer: *mut u8, capacity: usize, epoch_millis: u64) -> isize {
    // SAFETY: this is a transition with a buffer of that capacity, and the compiler writes the tables into every
    // image that calls it.
    unsafe {
        hprof::write(slice::from_raw_parts_mut(buffer, capacity), epoch_millis, &mut |bytes| {
            files::write(descriptor, bytes)
        })
    }
}

unsafe extern "C" fn answer(_: Int, info: *const usize, context: *const usize) {
    // SAFETY: Java code installed this handler, and the pointers are its arguments.
    unsafe {
        let (_, interruption) = SYSTEM.interruption(info, context);
        sampler::answer(interruption.pc, interruption.frame_pointer);
    }
}

/// `thread` is the kernel's id of the thread to sample.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_sample_thread(sample: *mut Sample, thread: u32) {
    static HAS_HANDLER: AtomicBool = AtomicBool::new(false);
    if !HAS_HANDLER.swap(true, Ordering::Relaxed) {
        signals::set_handler(SIGPROF, answer, true);
    }
    // SAFETY: Java has one sampler, which passes a thread's handle. The signal has a handler.
    unsafe { sampler::take(sample, || SYSTEM.signal_thread(thread, SIGPROF) == 0) }
}
