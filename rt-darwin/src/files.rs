//! The calls on files, descriptors and terminals that take their own form on macOS.

use core::mem::zeroed;

use libc::{EAGAIN, EINTR, F_FULLFSYNC, F_NOCACHE, MNT_LOCAL, stat, statfs};
use rt_posix::{error_or, opening, uninterrupted};

use crate::directories;

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_open(directory: i32, path: *const u8, flags: i32, mode: u32) -> i32 {
    // SAFETY: Java passes a C string.
    opening(|| uninterrupted(|| unsafe { call!(openat(directory, path, flags; mode)) })) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_close(descriptor: i32) -> i32 {
    // SAFETY: Java owns the descriptor, and with it any stream that reads it.
    unsafe { directories::take(descriptor).map_or_else(|| call!(close(descriptor)), |it| call!(closedir(it))) as i32 }
}

imports! {
    fn rt_duplicate(from: i32, to: i32) -> i32 = dup2(from, to) via uninterrupted;
    fn rt_pipe(ends: *mut i32) -> i32 = pipe(ends) via opening;
    fn rt_set_direct(descriptor: i32) -> i32 = fcntl(descriptor, F_NOCACHE; 1);
}

/// Unlike `fsync`, it also flushes the drive's cache. If a network file system cannot do that, `fsync` has to suffice.
#[unsafe(no_mangle)]
extern "C" fn rt_sync_data(descriptor: i32) -> i32 {
    // SAFETY: zeros are a valid `statfs`, and only `fstatfs` touches memory.
    uninterrupted(|| unsafe {
        let mut volume: statfs = zeroed();
        match call!(fcntl(descriptor, F_FULLFSYNC)) {
            ..0 if libc::fstatfs(descriptor, &mut volume) == 0 && volume.f_flags & MNT_LOCAL as u32 == 0 => {
                call!(fsync(descriptor))
            }
            result => result,
        }
    }) as i32
}

/// Copies from a file to a socket within the kernel.
#[unsafe(no_mangle)]
extern "C" fn rt_send_file(file: i32, offset: i64, socket: i32, bytes: i64) -> isize {
    let mut sent = bytes;
    // SAFETY: the call stores only the count. It would take a count of zero to mean the whole file.
    let result = if bytes == 0 { 0 } else { unsafe { call!(sendfile(file, socket, offset, &raw mut sent, 0, 0)) } };
    // Only these two errors can occur after some bytes have been sent.
    let has_count = result == 0 || sent > 0 && [EINTR, EAGAIN].contains(&(-result as i32));
    if has_count { sent as isize } else { result }
}

/// As on HotSpot, this is the size that `stat` reports.
#[unsafe(no_mangle)]
extern "C" fn rt_block_device_size(descriptor: i32) -> isize {
    // SAFETY: zeros are a valid `stat`, and the call stores one.
    unsafe {
        let mut status: stat = zeroed();
        error_or(call!(fstat(descriptor, &raw mut status)), status.st_size as isize)
    }
}
