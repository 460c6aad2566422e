//! How much of the machine this process may use. Nothing is read before it is asked for.

use core::sync::atomic::{AtomicUsize, Ordering};

use linux_raw_sys::general::{AT_FDCWD, O_CLOEXEC, O_RDONLY};

use crate::cgroup;

/// Zero until it has been read.
static PROCESSOR_LIMIT: AtomicUsize = AtomicUsize::new(0);

pub fn read(parts: &[&[u8]], out: &mut [u8]) -> usize {
    let mut path = [0u8; 1024];
    // The last byte stays zero.
    path.iter_mut().take(1023).zip(parts.iter().copied().flatten()).for_each(|(target, byte)| *target = *byte);
    // SAFETY: the path is a C string, and the kernel writes no more than the buffer's length. If the file did not
    // open, the other two calls fail harmlessly.
    unsafe {
        let file = syscall!(__NR_openat, AT_FDCWD, path.as_ptr(), O_RDONLY | O_CLOEXEC);
        let length = syscall!(__NR_read, file, out.as_mut_ptr(), out.len());
        syscall!(__NR_close, file);
        length.max(0) as usize
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_processor_count() -> u32 {
    if PROCESSOR_LIMIT.load(Ordering::Relaxed) == 0 {
        // SAFETY: Java code is running, so the runtime has started.
        let limit = if unsafe { rt_core::runtime::options() }.ignores_container {
            None
        } else {
            cgroup::processor_limit(&read)
        };
        PROCESSOR_LIMIT.store(limit.unwrap_or(usize::MAX).max(1), Ordering::Relaxed);
    }
    let mut mask = [0u64; 128];
    // SAFETY: the kernel writes no more than the size that it is given.
    unsafe { syscall!(__NR_sched_getaffinity, 0, size_of_val(&mask), mask.as_mut_ptr()) };
    let allowed = mask.iter().map(|word| word.count_ones() as usize).sum::<usize>();
    allowed.clamp(1, PROCESSOR_LIMIT.load(Ordering::Relaxed).max(1)) as u32
}
