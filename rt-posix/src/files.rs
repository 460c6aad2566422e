//! Files and descriptors.
//!
//! The imports that channels use return `EINTR` and do not retry, because that is how another thread ends their wait.

use rt_core::Stream;

use crate::bindings::{
    F_GETFL, F_RDLCK, F_SETFL, F_SETLK, F_SETLKW, F_UNLCK, F_WRLCK, FIONREAD, Int, O_NONBLOCK, SEEK_SET, flock,
    keeping_errno, stat,
};
use crate::{SYSTEM, error_or, opening, uninterrupted};

imports! {
    fn rt_copy_descriptor(descriptor: i32) -> i32 = dup(descriptor) via opening;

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

    fn rt_unlink(directory: i32, path: *const u8, flags: u32) -> i32 = unlinkat(directory, path, flags);
    fn rt_rename(from_directory: i32, from: *const u8, to_directory: i32, to: *const u8) -> i32
        = renameat(from_directory, from, to_directory, to);
}

/// Makes the first call if the path is null, which stands for the descriptor's own file, and otherwise the second.
#[macro_export]
macro_rules! on_descriptor_or_path {
    ($path:ident, $first:ident $on_descriptor:tt, $second:ident $on_path:tt) => {
        // SAFETY: Java passes a C string or null, and any other pointer is to what the call reads or stores.
        $crate::uninterrupted(|| unsafe {
            if $path.is_null() { $crate::call!($first $on_descriptor) } else { $crate::call!($second $on_path) }
        }) as i32
    };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_mode(directory: i32, path: *const u8, mode: u32) -> i32 {
    on_descriptor_or_path!(path, fchmod(directory, mode), fchmodat(directory, path, mode, 0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_set_owner(directory: i32, path: *const u8, user: u32, group: u32, flags: u32) -> i32 {
    on_descriptor_or_path!(path, fchown(directory, user, group), fchownat(directory, path, user, group, flags))
}

/// A file's attributes, in the order that `FileStatus.java` names.
pub type Status = [i64; 17];

/// Builds a [`Status`] from integers of any types.
#[macro_export]
macro_rules! longs {
    ($($value:expr),*) => { [$($value as i64),*] };
}

/// `created` is the time of creation in seconds and nanoseconds, which POSIX's `stat` lacks.
#[inline]
pub fn status(stat: &stat, created: Option<[i64; 2]>) -> Status {
    let stat { st_atime, st_atime_nsec, st_mtime, st_mtime_nsec, st_ctime, st_ctime_nsec, .. } = *stat;
    let [created_seconds, created_nanos] = created.unwrap_or_default();
    longs! {
        stat.st_mode, stat.st_ino, stat.st_dev, stat.st_rdev, stat.st_nlink, stat.st_uid, stat.st_gid, stat.st_size,
        st_atime, st_atime_nsec, st_mtime, st_mtime_nsec, st_ctime, st_ctime_nsec,
        created_seconds, created_nanos, created.is_some()
    }
}

/// Returns the number of bytes that a pipe, socket or terminal has ready.
#[unsafe(no_mangle)]
extern "C" fn rt_available(descriptor: i32) -> i32 {
    let mut ready = 0i32;
    // SAFETY: this request stores one `int`.
    error_or(unsafe { call!(ioctl(descriptor, FIONREAD; &raw mut ready)) }, ready as isize) as i32
}

/// Sets or clears one of a descriptor's `O_` flags.
pub fn set_flag(descriptor: i32, flag: Int, is_set: bool) -> i32 {
    // SAFETY: neither request touches memory.
    unsafe {
        match call!(fcntl(descriptor, F_GETFL)) {
            error @ ..0 => error as i32,
            flags if (flags as Int & flag != 0) == is_set => 0,
            flags => call!(fcntl(descriptor, F_SETFL; flags as Int ^ flag)) as i32,
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_set_blocking(descriptor: i32, is_blocking: u32) -> i32 {
    set_flag(descriptor, O_NONBLOCK, is_blocking == 0)
}

/// `kind` is 0 to unlock, 1 for a shared lock and 2 for an exclusive one. A length of zero means the rest of the file.
#[unsafe(no_mangle)]
extern "C" fn rt_lock_range(descriptor: i32, kind: u32, start: i64, length: i64, waits: u32) -> i32 {
    let l_type = [F_UNLCK, F_RDLCK, F_WRLCK][kind.min(2) as usize] as _;
    let range = flock { l_type, l_whence: SEEK_SET as i16, l_start: start, l_len: length, l_pid: 0 };
    // SAFETY: both requests read one `flock`.
    unsafe { call!(fcntl(descriptor, if waits != 0 { F_SETLKW } else { F_SETLK }; &raw const range)) as i32 }
}

/// Returns the most descriptors that the process can have open.
#[unsafe(no_mangle)]
extern "C" fn rt_descriptor_limit() -> i32 {
    SYSTEM.raise_descriptor_limit().try_into().unwrap_or(i32::MAX)
}

/// Writes as much as the descriptor takes. A signal handler may call it.
pub fn write(descriptor: i32, bytes: &[u8]) -> isize {
    // SAFETY: the kernel only reads the slice.
    keeping_errno(|| unsafe { rt_write(descriptor, bytes.as_ptr(), bytes.len()) })
}

/// Implements `Platform::write`. It stops at the first error.
pub fn write_all(stream: Stream, mut text: &[u8]) {
    while !text.is_empty() {
        let written = write(if stream == Stream::Output { 1 } else { 2 }, text);
        text = text.get(written as usize..).unwrap_or_default();
    }
}
