//! The calls on files and descriptors that are Linux's own, or that take another form there.

use linux_raw_sys::general::{O_CLOEXEC, O_DIRECT, O_DIRECTORY, O_LARGEFILE, O_NOFOLLOW};
use linux_raw_sys::ioctl::BLKGETSIZE64;

use rt_posix::{error_or, opening, uninterrupted};

/// The `open` flags that differ between ISAs. Each pair has x86-64's value, which Java uses everywhere, and this ISA's.
const OPEN_FLAGS: [(u32, u32); 4] =
    [(0x4000, O_DIRECT), (0x8000, O_LARGEFILE), (0x1_0000, O_DIRECTORY), (0x2_0000, O_NOFOLLOW)];

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_open(directory: i32, path: *const u8, flags: u32, mode: u32) -> i32 {
    let common = OPEN_FLAGS.iter().fold(flags, |flags, (java, _)| flags & !java);
    let flags = OPEN_FLAGS.iter().filter(|(java, _)| flags & java != 0).fold(common, |flags, (_, own)| flags | own);
    // SAFETY: Java passes a C string.
    opening(|| uninterrupted(|| unsafe { syscall!(__NR_openat, directory, path, flags, mode) })) as i32
}

imports! {
    fn rt_close(descriptor: i32) -> i32 = __NR_close(descriptor);
    fn rt_duplicate(from: i32, to: i32) -> i32 = __NR_dup3(from, to, 0) via uninterrupted;
    fn rt_pipe(ends: *mut [i32; 2]) -> i32 = __NR_pipe2(ends, O_CLOEXEC) via opening;
    fn rt_sync_data(descriptor: i32) -> i32 = __NR_fdatasync(descriptor) via uninterrupted;
    fn rt_advise(descriptor: i32, offset: i64, length: i64, advice: i32) -> i32
        = __NR_fadvise64(descriptor, offset, length, advice);
}

/// Converts a position that Java passes. A negative one means the descriptor's own position, which the call then
/// advances.
fn position(offset: &mut i64) -> *mut i64 {
    if *offset < 0 { core::ptr::null_mut() } else { offset }
}

/// Copies between two files within the kernel.
#[unsafe(no_mangle)]
extern "C" fn rt_copy_range(from: i32, mut from_offset: i64, to: i32, mut to_offset: i64, bytes: usize) -> isize {
    // SAFETY: each offset is null or a local.
    unsafe { syscall!(__NR_copy_file_range, from, position(&mut from_offset), to, position(&mut to_offset), bytes, 0) }
}

/// Copies from a file to any descriptor within the kernel.
#[unsafe(no_mangle)]
extern "C" fn rt_send_file(from: i32, mut offset: i64, to: i32, bytes: usize) -> isize {
    // SAFETY: the offset is null or a local.
    unsafe { syscall!(__NR_sendfile, to, from, position(&mut offset), bytes) }
}

#[unsafe(no_mangle)]
extern "C" fn rt_block_device_size(descriptor: i32) -> isize {
    let mut size = 0isize;
    // SAFETY: this request stores 64 bits.
    error_or(unsafe { syscall!(__NR_ioctl, descriptor, BLKGETSIZE64, &raw mut size) }, size)
}

#[unsafe(no_mangle)]
extern "C" fn rt_set_direct(descriptor: i32) -> i32 {
    rt_posix::files::set_flag(descriptor, O_DIRECT, true)
}
