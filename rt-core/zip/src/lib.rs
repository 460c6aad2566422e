//! The natives of `java.util.zip`. They need an allocator, and no operating system.
//!
//! Inflation and checksums are those of `zlib-rs`. Deflation is our own, because programs print, hash and compare
//! compressed data, and no crate makes the same bytes as the zlib that HotSpot has.
//!
//! Every `rt_` function is a leaf that does a bounded amount of work. It takes a range of bytes as `Unsafe` does: an
//! array's address and an offset, or null and an address.
#![no_std]

extern crate alloc;

pub mod deflate;
mod inflate;

use alloc::boxed::Box;

use deflate::{Deflater, Flush, Outcome, Settings, Streams};

/// Bits of a step's result, above 28 each for the bytes read and written. `Zip.java` names them too.
const FINISHED: u64 = 1 << 56;
const CALL_AGAIN: u64 = 1 << 57;
const NEEDS_DICTIONARY: u64 = 1 << 58;
const NEEDS_ROOM: u64 = 1 << 59;
const BAD_DATA: u64 = 1 << 60;
const NO_MEMORY: u64 = 1 << 61;
/// The most that one step takes of either range.
const MAX_RANGE: usize = (1 << 28) - 1;

fn step_result(read: usize, written: usize, flags: u64) -> u64 {
    read as u64 | (written as u64) << 28 | flags
}

/// An empty direct buffer may have address zero, which a slice may not.
fn address(base: usize, offset: usize) -> *mut u8 {
    (base + offset).max(1) as *mut u8
}

/// # Safety
/// The range is readable for as long as the result is used.
unsafe fn bytes<'a>(base: usize, offset: usize, length: u32) -> &'a [u8] {
    // SAFETY: the caller vouches for the range.
    unsafe { core::slice::from_raw_parts(address(base, offset), length as usize) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_crc32(checksum: u32, base: usize, offset: usize, length: u32) -> u32 {
    // SAFETY: Java has checked the range.
    zlib_rs::crc32::crc32(checksum, unsafe { bytes(base, offset, length) })
}

/// Without `std`, `zlib-rs` uses no vector instructions for this.
fn adler32(checksum: u32, bytes: &[u8]) -> u32 {
    let mut sum = simd_adler32::Adler32::from_checksum(checksum);
    sum.write(bytes);
    sum.finish()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_adler32(checksum: u32, base: usize, offset: usize, length: u32) -> u32 {
    // SAFETY: Java has checked the range.
    adler32(checksum, unsafe { bytes(base, offset, length) })
}

/// Returns null if there is no memory.
#[unsafe(no_mangle)]
extern "C" fn rt_deflater_new(level: i32, strategy: u32, is_raw: u32) -> Option<Box<Deflater>> {
    Deflater::new(Settings::from_java(level, strategy), is_raw != 0)
}

#[unsafe(no_mangle)]
extern "C" fn rt_deflater_free(_deflater: Box<Deflater>) {}

#[unsafe(no_mangle)]
extern "C" fn rt_deflater_reset(deflater: &mut Deflater) {
    deflater.reset();
}

#[unsafe(no_mangle)]
extern "C" fn rt_deflater_checksum(deflater: &Deflater) -> u32 {
    deflater.checksum()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_deflater_dictionary(deflater: &mut Deflater, base: usize, offset: usize, length: u32) -> u32 {
    // SAFETY: Java has checked the range.
    deflater.set_dictionary(unsafe { bytes(base, offset, length) }).into()
}

/// `request` is a flush mode; or, with bit 3 set, new settings: the strategy from bit 4, and the level from bit 6.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_deflate(
    deflater: &mut Deflater,
    input_base: usize,
    input_offset: usize,
    input_length: u32,
    output_base: usize,
    output_offset: usize,
    output_length: u32,
    request: i32,
) -> u64 {
    let (offered, room) = (input_length as usize, (output_length as usize).min(MAX_RANGE));
    // SAFETY: Java has checked both ranges. `Streams` allows them to overlap.
    let mut streams = unsafe {
        Streams::from_raw(address(input_base, input_offset), offered, address(output_base, output_offset), room)
    };
    let outcome = match request {
        0 => deflater.deflate(&mut streams, Flush::None),
        2 => deflater.deflate(&mut streams, Flush::Sync),
        3 => deflater.deflate(&mut streams, Flush::Full),
        4 => deflater.deflate(&mut streams, Flush::Finish),
        _ => deflater.change(&mut streams, Settings::from_java(request >> 6, (request as u32 >> 4) & 3)),
    };
    let flags = match outcome {
        Outcome::Waiting => 0,
        Outcome::Paused => CALL_AGAIN,
        Outcome::Unchanged => NEEDS_ROOM,
        Outcome::Finished => FINISHED,
        Outcome::Misused => BAD_DATA,
    };
    step_result(offered - streams.input_left(), room - streams.output_left(), flags)
}
