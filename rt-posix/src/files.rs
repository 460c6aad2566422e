//! Files and descriptors. A path is the address of a C string, and a buffer is native memory.
//!
//! The calls that channels use give `EINTR`, which is how another thread ends their wait.

use linux_raw_sys::general::{
    F_GETFL, F_RDLCK, F_SETFL, F_SETLK, F_SETLKW, F_UNLCK, F_WRLCK, O_CLOEXEC, O_DIRECT, O_DIRECTORY, O_LARGEFILE,
    O_NOFOLLOW, O_NONBLOCK, SEEK_SET, flock, iovec,
};
use linux_raw_sys::ioctl::{BLKGETSIZE64, FIONREAD};

use crate::shared::{opening, uninterrupted};

/// The `open` flags that differ between ISAs: x86-64's value, which Java uses everywhere, and this ISA's.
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
    fn rt_copy_descriptor(descriptor: i32) -> i32 = __NR_dup(descriptor) via opening;
    fn rt_duplicate(from: i32, to: i32) -> i32 = __NR_dup3(from, to, 0) via uninterrupted;
    fn rt_pipe(ends: *mut [i32; 2]) -> i32 = __NR_pipe2(ends, O_CLOEXEC) via opening;

    fn rt_read(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize
        = __NR_read(descriptor, buffer, bytes) via uninterrupted;
    fn rt_write(descriptor: i32, buffer: *const u8, bytes: usize) -> isize
        = __NR_write(descriptor, buffer, bytes) via uninterrupted;
    fn rt_read_once(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize = __NR_read(descriptor, buffer, bytes);
    fn rt_write_once(descriptor: i32, buffer: *const u8, bytes: usize) -> isize = __NR_write(descriptor, buffer, bytes);
    fn rt_read_at(descriptor: i32, buffer: *mut u8, bytes: usize, position: i64) -> isize
        = __NR_pread64(descriptor, buffer, bytes, position);
    fn rt_write_at(descriptor: i32, buffer: *const u8, bytes: usize, position: i64) -> isize
        = __NR_pwrite64(descriptor, buffer, bytes, position);
    fn rt_read_vectors(descriptor: i32, vectors: *const iovec, count: i32) -> isize
        = __NR_readv(descriptor, vectors, count);
    fn rt_write_vectors(descriptor: i32, vectors: *const iovec, count: i32) -> isize
        = __NR_writev(descriptor, vectors, count);

    fn rt_seek(descriptor: i32, offset: i64, whence: i32) -> isize = __NR_lseek(descriptor, offset, whence);
    fn rt_truncate(descriptor: i32, length: i64) -> i32 = __NR_ftruncate(descriptor, length) via uninterrupted;
    fn rt_sync(descriptor: i32) -> i32 = __NR_fsync(descriptor) via uninterrupted;
    fn rt_sync_data(descriptor: i32) -> i32 = __NR_fdatasync(descriptor) via uninterrupted;
    fn rt_advise(descriptor: i32, offset: i64, length: i64, advice: i32) -> i32
        = __NR_fadvise64(descriptor, offset, length, advice);
}

/// A position that Java passes: negative for the descriptor's own, which then moves.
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

/// The bytes that a pipe, socket or terminal has ready.
#[unsafe(no_mangle)]
extern "C" fn rt_available(descriptor: i32) -> i32 {
    let mut ready = 0i32;
    // SAFETY: this request stores one `int`.
    match unsafe { syscall!(__NR_ioctl, descriptor, FIONREAD, &raw mut ready) } {
        error @ ..0 => error as i32,
        _ => ready,
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_block_device_size(descriptor: i32) -> isize {
    let mut size = 0isize;
    // SAFETY: this request stores 64 bits.
    match unsafe { syscall!(__NR_ioctl, descriptor, BLKGETSIZE64, &raw mut size) } {
        error @ ..0 => error,
        _ => size,
    }
}

fn set_flag(descriptor: i32, flag: u32, is_set: bool) -> i32 {
    // SAFETY: neither request touches memory.
    unsafe {
        match syscall!(__NR_fcntl, descriptor, F_GETFL) {
            error @ ..0 => error as i32,
            flags if (flags as u32 & flag != 0) == is_set => 0,
            flags => syscall!(__NR_fcntl, descriptor, F_SETFL, flags as u32 ^ flag) as i32,
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_set_blocking(descriptor: i32, is_blocking: u32) -> i32 {
    set_flag(descriptor, O_NONBLOCK, is_blocking == 0)
}

#[unsafe(no_mangle)]
extern "C" fn rt_set_direct(descriptor: i32) -> i32 {
    set_flag(descriptor, O_DIRECT, true)
}

/// `kind` is 0 to release, 1 for a shared lock and 2 for an exclusive one. Length zero has no end.
#[unsafe(no_mangle)]
extern "C" fn rt_lock_range(descriptor: i32, kind: u32, start: i64, length: i64, waits: u32) -> i32 {
    let l_type = [F_UNLCK, F_RDLCK, F_WRLCK][kind.min(2) as usize] as i16;
    let range = flock { l_type, l_whence: SEEK_SET as i16, l_start: start, l_len: length, l_pid: 0 };
    // SAFETY: both requests read one `flock`.
    unsafe { syscall!(__NR_fcntl, descriptor, if waits != 0 { F_SETLKW } else { F_SETLK }, &raw const range) as i32 }
}
