//! Files and descriptors. A path is the address of a C string, and a buffer is native memory.

use core::mem::MaybeUninit;

use linux_raw_sys::general::{AT_FDCWD, O_DIRECT, O_DIRECTORY, O_LARGEFILE, O_NOFOLLOW, iovec, termios};
use linux_raw_sys::ioctl::{FIONREAD, TCGETS};

use crate::syscall::uninterrupted;

/// The `open` flags that differ between ISAs: x86-64's value, which Java uses everywhere, and this ISA's.
const OPEN_FLAGS: [(u32, u32); 4] =
    [(0x4000, O_DIRECT), (0x8000, O_LARGEFILE), (0x1_0000, O_DIRECTORY), (0x2_0000, O_NOFOLLOW)];

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_open(path: *const u8, flags: u32, mode: u32) -> i32 {
    let common = OPEN_FLAGS.iter().fold(flags, |flags, (java, _)| flags & !java);
    let flags = OPEN_FLAGS.iter().filter(|(java, _)| flags & java != 0).fold(common, |flags, (_, own)| flags | own);
    // SAFETY: Java passes a C string.
    uninterrupted(|| unsafe { syscall!(__NR_openat, AT_FDCWD, path, flags, mode) }) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_close(descriptor: i32) -> i32 {
    // SAFETY: the runtime itself keeps no descriptor open.
    unsafe { syscall!(__NR_close, descriptor) as i32 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    uninterrupted(|| unsafe { syscall!(__NR_read, descriptor, buffer, bytes) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_write(descriptor: i32, buffer: *const u8, bytes: usize) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    uninterrupted(|| unsafe { syscall!(__NR_write, descriptor, buffer, bytes) })
}

#[unsafe(no_mangle)]
extern "C" fn rt_seek(descriptor: i32, offset: i64, whence: i32) -> isize {
    // SAFETY: it touches no memory.
    unsafe { syscall!(__NR_lseek, descriptor, offset, whence) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_duplicate(from: i32, to: i32) -> i32 {
    // SAFETY: this closes `to`, and the runtime itself keeps no descriptor open.
    uninterrupted(|| unsafe { syscall!(__NR_dup3, from, to, 0) }) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read_at(descriptor: i32, buffer: *mut u8, bytes: usize, position: i64) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    uninterrupted(|| unsafe { syscall!(__NR_pread64, descriptor, buffer, bytes, position) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_write_at(descriptor: i32, buffer: *const u8, bytes: usize, position: i64) -> isize {
    // SAFETY: Java passes a buffer of that many bytes.
    uninterrupted(|| unsafe { syscall!(__NR_pwrite64, descriptor, buffer, bytes, position) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read_vectors(descriptor: i32, vectors: *const iovec, count: i32) -> isize {
    // SAFETY: Java passes that many vectors, each of a buffer that it owns.
    uninterrupted(|| unsafe { syscall!(__NR_readv, descriptor, vectors, count) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_write_vectors(descriptor: i32, vectors: *const iovec, count: i32) -> isize {
    // SAFETY: Java passes that many vectors, each of a buffer that it owns.
    uninterrupted(|| unsafe { syscall!(__NR_writev, descriptor, vectors, count) })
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
extern "C" fn rt_is_terminal(descriptor: i32) -> i32 {
    let mut settings = MaybeUninit::<termios>::uninit();
    // SAFETY: this request stores one `termios`.
    (unsafe { syscall!(__NR_ioctl, descriptor, TCGETS, settings.as_mut_ptr()) } == 0).into()
}

#[unsafe(no_mangle)]
extern "C" fn rt_truncate(descriptor: i32, length: i64) -> i32 {
    // SAFETY: it touches no memory.
    uninterrupted(|| unsafe { syscall!(__NR_ftruncate, descriptor, length) }) as i32
}

#[unsafe(no_mangle)]
extern "C" fn rt_sync(descriptor: i32) -> i32 {
    // SAFETY: it touches no memory.
    uninterrupted(|| unsafe { syscall!(__NR_fsync, descriptor) }) as i32
}
