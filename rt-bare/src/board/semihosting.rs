//! What an emulator or a debugger offers through Arm's semihosting: arguments, standard error, the date, the exit code.

use core::cell::Cell;
use core::ffi::c_char;
use core::ops::Range;

use super::BOARD;
use crate::OneCore;

const OPEN: usize = 0x01;
const WRITE: usize = 0x05;
const TIME: usize = 0x11;
const ERRNO: usize = 0x13;
const GET_COMMAND_LINE: usize = 0x15;
const EXIT: usize = 0x18;

/// Opening the console to append gives standard error.
const APPEND: usize = 8;
const APPLICATION_EXIT: usize = 0x2_0026;
/// The host's `EAGAIN`, on Linux and on macOS.
const TRY_AGAIN: [isize; 2] = [11, 35];

unsafe extern "C" {
    fn rimage_semihost(operation: usize, block: *mut usize) -> isize;
}

/// The handle of standard error, if there is a host.
static ERROR: OneCore<Cell<Option<usize>>> = OneCore(Cell::new(None));

pub fn start() {
    if BOARD.semihosting != 0 {
        let name = c":tt";
        // SAFETY: the host only reads the block and the name.
        let handle =
            unsafe { rimage_semihost(OPEN, [name.as_ptr() as usize, APPEND, name.count_bytes()].as_mut_ptr()) };
        ERROR.set(handle.try_into().ok());
    }
}

/// Returns false if there is no host.
pub fn write_error(mut bytes: &[u8]) -> bool {
    let Some(handle) = ERROR.get() else { return false };
    while !bytes.is_empty() {
        // SAFETY: the host only reads the block and the bytes.
        let left = unsafe { rimage_semihost(WRITE, [handle, bytes.as_ptr() as usize, bytes.len()].as_mut_ptr()) };
        let written = bytes.len().saturating_sub(left as usize);
        // QEMU makes its standard output non-blocking, and standard error may be the same pipe or terminal.
        // SAFETY: this call takes no block.
        if written == 0 && !TRY_AGAIN.contains(&unsafe { rimage_semihost(ERRNO, core::ptr::null_mut()) }) {
            break;
        }
        bytes = &bytes[written..];
    }
    true
}

/// Returns the host's time in seconds since 1970.
pub fn seconds() -> Option<i64> {
    // SAFETY: this call takes no block.
    ERROR.get().map(|_| unsafe { rimage_semihost(TIME, core::ptr::null_mut()) } as i64)
}

/// Ends the emulation, or returns if there is no host.
pub fn exit(code: i32) {
    if ERROR.get().is_some() {
        // SAFETY: the host only reads the block.
        unsafe { rimage_semihost(EXIT, [APPLICATION_EXIT, usize::from(code as u8)].as_mut_ptr()) };
    }
}

/// Puts `argv` at the start of free memory, and returns `argc`, `argv` and the first address above it.
///
/// The host joins arguments with spaces and quotes nothing. So `%` and two hexadecimal digits stand for a byte, and
/// `%00` is an empty argument.
///
/// # Safety
/// Nothing else uses the memory.
pub unsafe fn arguments(free: Range<usize>) -> (i32, *const *const c_char, usize) {
    // The line may take an eighth of the memory. Even with an argument for every two bytes, their addresses then fit.
    let mut block = [free.start, free.len() / 8];
    // SAFETY: the host writes a line of at most that size, with a final zero, and stores its length in the block.
    let line = unsafe {
        if ERROR.get().is_none() || rimage_semihost(GET_COMMAND_LINE, block.as_mut_ptr()) != 0 {
            if write_error(b"error: the arguments do not fit into the board's memory\n") {
                exit(1);
            }
            return (0, core::ptr::null(), free.start);
        }
        core::slice::from_raw_parts_mut(free.start as *mut u8, block[1] + 1)
    };
    let values = (free.start + line.len()).next_multiple_of(8) as *mut *const c_char;
    let mut count = 0;
    line[block[1]] = b' ';
    for word in line.split_inclusive_mut(|&byte| byte == b' ').filter(|word| word.len() > 1) {
        decode(word);
        // SAFETY: the address lies in the free memory, above the line.
        unsafe { values.add(count).write(word.as_ptr().cast()) };
        count += 1;
    }
    (count as i32, values, values as usize + count * size_of::<usize>())
}

/// Turns a word and the space after it into a C string.
fn decode(word: &mut [u8]) {
    let (mut from, mut to) = (0, 0);
    while from + 1 < word.len() {
        let digit = |offset: usize| char::from(*word.get(from + offset)?).to_digit(16);
        let escaped = digit(1).zip(digit(2)).filter(|_| word[from] == b'%');
        word[to] = escaped.map_or(word[from], |(high, low)| (high * 16 + low) as u8);
        from += if escaped.is_some() { 3 } else { 1 };
        to += 1;
    }
    word[to] = 0;
}
