//! Facts about the machine, and its clocks.

use rt_core::Platform;

use crate::PLATFORM;
use crate::firmware::current;

#[unsafe(no_mangle)]
extern "C" fn rt_nano_time() -> u64 {
    PLATFORM.nanoseconds()
}

#[unsafe(no_mangle)]
extern "C" fn rt_wall_clock_nanos() -> i64 {
    current().firmware.epoch_offset.wrapping_add_unsigned(PLATFORM.nanoseconds())
}

/// Fills a buffer with random bytes, and returns zero.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_random(buffer: *mut u8, bytes: usize) -> i32 {
    // SAFETY: Java passes a buffer of that many bytes.
    let is_filled = current().firmware.entropy.is_some_and(|fill| unsafe { fill(buffer, bytes) } == 0);
    if is_filled { 0 } else { -1 }
}

/// Whether a range overlaps the memory that the runtime manages.
#[unsafe(no_mangle)]
extern "C" fn rt_is_managed(start: usize, bytes: usize) -> u32 {
    let (run, firmware) = (current(), &current().firmware);
    (start < firmware.memory + firmware.memory_size && firmware.memory - run.image_size < start + bytes).into()
}

/// Stores a C string.
#[unsafe(no_mangle)]
extern "C" fn rt_working_directory(out: &mut core::mem::MaybeUninit<[u8; 2]>) -> isize {
    out.write(*b"/\0").len() as isize
}

/// Stores a C string.
#[unsafe(no_mangle)]
extern "C" fn rt_host_name(out: &mut core::mem::MaybeUninit<[u8; 10]>) {
    out.write(*b"localhost\0");
}

/// Stores a C string.
#[unsafe(no_mangle)]
extern "C" fn rt_kernel_release(out: &mut core::mem::MaybeUninit<[u8; 2]>) {
    out.write(*b"0\0");
}

crate::absent::answer! {
    4096 => rt_page_size;
    3 => rt_descriptor_limit;
    1 => rt_processor_count rt_process_id rt_kernel_thread_id;
    0 => rt_parent_process_id rt_user_id rt_effective_user_id rt_group_id rt_effective_group_id rt_groups;
    0 => rt_is_terminal;
}
