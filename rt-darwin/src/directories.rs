//! Reading a directory by its descriptor.
//!
//! libSystem reads a directory only through a `DIR` stream, which owns the descriptor from the first read until it is
//! closed. So a table maps each such descriptor to its stream.

use alloc::vec::Vec;

use libc::{DIR, PATH_MAX, fdopendir, readdir};
use rt_core::sync::Lock;
use rt_posix::bindings::{errno, set_errno};

use crate::PLATFORM;

/// An entry for Java is its length in two bytes, and then its name as a C string.
const NAME: usize = size_of::<u16>();

static STREAMS: Lock<Vec<(i32, usize)>> = Lock::new(Vec::new());

/// Removes from the table the stream that owns a descriptor, if there is one.
pub fn take(descriptor: i32) -> Option<*mut DIR> {
    let mut streams = STREAMS.lock(&PLATFORM);
    let index = streams.iter().position(|stream| stream.0 == descriptor)?;
    Some(streams.swap_remove(index).1 as *mut DIR)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read_directory(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize {
    // SAFETY: Java owns the descriptor, and closes it through `rt_close`.
    let stream = take(descriptor).unwrap_or_else(|| unsafe { fdopendir(descriptor) });
    if stream.is_null() {
        return -errno() as isize;
    }
    STREAMS.lock(&PLATFORM).push((descriptor, stream as usize));
    let mut filled = 0;
    while bytes - filled >= NAME + PATH_MAX as usize {
        set_errno(0);
        // SAFETY: Java reads a directory on one thread at a time. An entry lasts until the next call, and the buffer
        // has room for the longest name.
        unsafe {
            let entry = readdir(stream);
            if entry.is_null() {
                return if filled == 0 { -errno() as isize } else { filled as isize };
            }
            let name_size = usize::from((&raw const (*entry).d_namlen).read_unaligned()) + 1;
            let length = (NAME + name_size).next_multiple_of(NAME);
            buffer.add(filled).cast::<u16>().write_unaligned(length as u16);
            buffer.add(filled + NAME).copy_from((&raw const (*entry).d_name).cast(), name_size);
            filled += length;
        }
    }
    filled as isize
}
