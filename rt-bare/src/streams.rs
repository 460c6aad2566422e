//! The three standard streams, which are the only descriptors.

use core::cell::Cell;
use core::sync::atomic::AtomicU32;

use rt_core::{Platform, Stream};

use crate::absent::{NO_FILES, answer};
use crate::firmware::{END_OF_INPUT, NO_INPUT_YET, current};
use crate::{OneCore, PLATFORM};

const EBADF: isize = -9;
const ESPIPE: isize = -29;
/// The interval for polling input. At 115,200 baud, a UART's queue of 16 bytes takes longer than this to fill.
const POLL_NANOSECONDS: u64 = 1_000_000;

/// What the firmware gave last, if that has not been read yet.
static PEEKED: OneCore<Cell<i32>> = OneCore(Cell::new(0));

pub fn reset() {
    PEEKED.set(NO_INPUT_YET);
}

fn peek() -> i32 {
    if PEEKED.get() == NO_INPUT_YET {
        PEEKED.set(current().firmware.read.map_or(END_OF_INPUT, |read| read()));
    }
    PEEKED.get()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize {
    if descriptor != 0 {
        return EBADF;
    }
    while bytes != 0 && peek() == NO_INPUT_YET {
        PLATFORM.wait(&AtomicU32::new(0), 0, Some(POLL_NANOSECONDS));
    }
    let mut count = 0;
    while count < bytes && peek() >= 0 {
        // SAFETY: Java passes a buffer of that many bytes.
        unsafe { buffer.add(count).write(PEEKED.replace(NO_INPUT_YET) as u8) };
        count += 1;
    }
    count as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_write(descriptor: i32, buffer: *const u8, bytes: usize) -> isize {
    let stream = match descriptor {
        1 => Stream::Output,
        2 => Stream::Error,
        _ => return EBADF,
    };
    // SAFETY: Java passes a buffer of that many bytes.
    PLATFORM.write(stream, unsafe { core::slice::from_raw_parts(buffer, bytes) });
    bytes as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_read_once(descriptor: i32, buffer: *mut u8, bytes: usize) -> isize {
    // SAFETY: the contracts are the same.
    unsafe { rt_read(descriptor, buffer, bytes) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_write_once(descriptor: i32, buffer: *const u8, bytes: usize) -> isize {
    // SAFETY: the contracts are the same.
    unsafe { rt_write(descriptor, buffer, bytes) }
}

#[unsafe(no_mangle)]
extern "C" fn rt_available(descriptor: i32) -> i32 {
    (descriptor == 0 && peek() >= 0).into()
}

answer! {
    ESPIPE => rt_seek;
    // Java forgets the descriptor, and nothing else refers to it.
    0 => rt_close;
}

/// A stream is a character device. The fields are those of `FileStatus.java`, of which the first is the mode.
#[unsafe(no_mangle)]
extern "C" fn rt_status(_: i32, path: *const u8, _: u32, out: &mut core::mem::MaybeUninit<[i64; 17]>) -> isize {
    const CHARACTER_DEVICE: i64 = 0o020_666;
    if !path.is_null() {
        return NO_FILES;
    }
    out.write([0; _])[0] = CHARACTER_DEVICE;
    0
}
