//! Heap dumps into a file, and the flight recorder's sampling by signals.

use core::slice;
use core::sync::atomic::{AtomicBool, Ordering};

use rt_core::monitoring::hprof;
use rt_core::monitoring::sampler::{self, Sample};

use super::signals;
use crate::os;

unsafe extern "C" {
    fn rt_write(descriptor: i32, buffer: *const u8, bytes: usize) -> isize;
}

/// Gives the number of bytes written.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_dump_heap(descriptor: i32, buffer: *mut u8, capacity: usize, epoch_millis: u64) -> isize {
    // SAFETY: this is a transition with a buffer of that capacity, and the compiler writes the tables into every
    // image that calls it. The kernel only reads the bytes.
    unsafe {
        let mut write = |bytes: &[u8]| rt_write(descriptor, bytes.as_ptr(), bytes.len());
        hprof::write(slice::from_raw_parts_mut(buffer, capacity), epoch_millis, &mut write)
    }
}

unsafe extern "C" fn answer(_: u32, info: *const usize, context: *const usize) {
    // SAFETY: Java code installed this handler, and they are its arguments.
    unsafe {
        let [_, program_counter, frame_pointer] = os::interruption(info, context);
        sampler::answer(program_counter, frame_pointer);
    }
}

/// `thread` is what the kernel knows the sample's thread by.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_sample_thread(sample: *mut Sample, thread: u32) {
    static HAS_HANDLER: AtomicBool = AtomicBool::new(false);
    if !HAS_HANDLER.swap(true, Ordering::Relaxed) {
        signals::set_handler(os::SIGPROF, answer, true);
    }
    // SAFETY: Java has one sampler, which passes a thread's handle. The signal has a handler.
    unsafe { sampler::take(sample, || os::signal_thread(thread, os::SIGPROF) == 0) }
}
