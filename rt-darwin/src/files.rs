//! Files, descriptors and terminals. A path is the address of a C string, and a buffer is native memory.

use crate::constants::*;
use crate::directories;
use crate::layouts::{Blank, LockedRange, Status, Terminal, Volume};
use crate::libsystem::{fstatfs, isatty};
use crate::shared::{opening, uninterrupted};

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_open(directory: i32, path: *const u8, flags: i32, mode: u32) -> i32 {
    // SAFETY: Java passes a C string.
    opening(|| uninterrupted(|| unsafe { call!(openat(directory, path, flags, mode)) })) as i32
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_close(descriptor: i32) -> i32 {
    // SAFETY: Java owns the descriptor, and with it any stream that reads it.
    unsafe { directories::take(descriptor).map_or_else(|| call!(close(descriptor)), |it| call!(closedir(it))) as i32 }
}

imports! {
    fn rt_copy_descriptor(descriptor: i32) -> i32 = dup(descriptor) via opening;
    fn rt_duplicate(from: i32, to: i32) -> i32 = dup2(from, to) via uninterrupted;
    fn rt_pipe(ends: *mut [i32; 2]) -> i32 = pipe(ends) via opening;

    fn rt_read(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize
        = read(descriptor, buffer, bytes) via uninterrupted;
    fn rt_write(descriptor: i32, buffer: *const u8, bytes: usize) -> isize
        = write(descriptor, buffer, bytes) via uninterrupted;
    fn rt_read_once(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize = read(descriptor, buffer, bytes);
    fn rt_write_once(descriptor: i32, buffer: *const u8, bytes: usize) -> isize = write(descriptor, buffer, bytes);
    fn rt_read_at(descriptor: i32, buffer: *mut u8, bytes: usize, position: i64) -> isize
        = pread(descriptor, buffer, bytes, position);
    fn rt_write_at(descriptor: i32, buffer: *const u8, bytes: usize, position: i64) -> isize
        = pwrite(descriptor, buffer, bytes, position);
    fn rt_read_vectors(descriptor: i32, vectors: *const u8, count: i32) -> isize = readv(descriptor, vectors, count);
    fn rt_write_vectors(descriptor: i32, vectors: *const u8, count: i32) -> isize = writev(descriptor, vectors, count);

    fn rt_seek(descriptor: i32, offset: i64, whence: i32) -> isize = lseek(descriptor, offset, whence);
    fn rt_truncate(descriptor: i32, length: i64) -> i32 = ftruncate(descriptor, length) via uninterrupted;
    fn rt_sync(descriptor: i32) -> i32 = fsync(descriptor) via uninterrupted;
    fn rt_set_direct(descriptor: i32) -> i32 = fcntl(descriptor, F_NOCACHE, 1);
}

/// Unlike `fsync`, it also empties the drive's cache. A network's file system may be unable to.
#[unsafe(no_mangle)]
extern "C" fn rt_sync_data(descriptor: i32) -> i32 {
    let mut volume = Volume::blank();
    // SAFETY: neither call touches memory.
    uninterrupted(|| unsafe {
        match call!(fcntl(descriptor, F_FULLFSYNC)) {
            ..0 if fstatfs(descriptor, &mut volume) == 0 && volume.flags & MNT_LOCAL == 0 => call!(fsync(descriptor)),
            result => result,
        }
    }) as i32
}

/// Copies from a file to a socket within the kernel. A count of zero would mean the whole file.
#[unsafe(no_mangle)]
extern "C" fn rt_send_file(file: i32, offset: i64, socket: i32, bytes: i64) -> isize {
    let mut sent = bytes;
    // SAFETY: there are no headers.
    let result = if bytes == 0 { 0 } else { unsafe { call!(sendfile(file, socket, offset, &mut sent, 0, 0)) } };
    // Only these two errors may follow some progress.
    let has_count = result == 0 || sent > 0 && [EINTR, EAGAIN].contains(&(-result as u32));
    if has_count { sent as isize } else { result }
}

#[unsafe(no_mangle)]
extern "C" fn rt_available(descriptor: i32) -> i32 {
    let mut ready = 0i32;
    // SAFETY: this request stores one `int`.
    match unsafe { call!(ioctl(descriptor, FIONREAD, &raw mut ready)) } {
        error @ ..0 => error as i32,
        _ => ready,
    }
}

/// As on HotSpot, it is what `stat` says.
#[unsafe(no_mangle)]
extern "C" fn rt_block_device_size(descriptor: i32) -> isize {
    let mut status = Status::blank();
    match call!(fstat(descriptor, &mut status)) {
        error @ ..0 => error,
        _ => status.size as isize,
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_set_blocking(descriptor: i32, is_blocking: u32) -> i32 {
    // SAFETY: neither request touches memory.
    unsafe {
        match call!(fcntl(descriptor, F_GETFL)) as i32 {
            error @ ..0 => error,
            flags if (flags & O_NONBLOCK == 0) == (is_blocking != 0) => 0,
            flags => call!(fcntl(descriptor, F_SETFL, flags ^ O_NONBLOCK)) as i32,
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_lock_range(descriptor: i32, kind: u32, start: i64, length: i64, waits: u32) -> i32 {
    let kind = [F_UNLCK, F_RDLCK, F_WRLCK][kind.min(2) as usize];
    let range = LockedRange { start, length, process: 0, kind, whence: SEEK_SET };
    // SAFETY: both requests read one `flock`.
    unsafe { call!(fcntl(descriptor, if waits != 0 { F_SETLKW } else { F_SETLK }, &raw const range)) as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn rt_is_terminal(descriptor: i32) -> i32 {
    isatty(descriptor)
}

#[unsafe(no_mangle)]
extern "C" fn rt_set_echo(descriptor: i32, echoes: u32) -> i32 {
    let mut old = Terminal::blank();
    if let error @ ..0 = call!(tcgetattr(descriptor, &mut old)) {
        return error as i32;
    }
    let local_modes = if echoes != 0 { old.local_modes | ECHO } else { old.local_modes & !ECHO };
    match call!(tcsetattr(descriptor, TCSANOW, &Terminal { local_modes, ..old })) {
        error @ ..0 => error as i32,
        _ => (old.local_modes & ECHO != 0).into(),
    }
}
