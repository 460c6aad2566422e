//! `Inflater`, over the C interface of `zlib-rs`, which alone reports the running checksum.

use alloc::boxed::Box;
use core::ffi::c_char;

use libz_rs_sys::{
    Z_BUF_ERROR, Z_MEM_ERROR, Z_NEED_DICT, Z_OK, Z_STREAM_END, Z_SYNC_FLUSH, inflate, inflateEnd, inflateInit2_,
    inflateReset, inflateSetDictionary, z_stream, zlibVersion,
};

use crate::{BAD_DATA, CALL_AGAIN, FINISHED, NEEDS_DICTIONARY, NO_MEMORY, address, step_result};

const WINDOW_BITS: i32 = 15;
/// The most that one step reads or writes.
const STEP: u32 = 256 << 10;

struct Inflater {
    stream: z_stream,
    is_raw: bool,
}

/// Returns null if there is no memory.
#[unsafe(no_mangle)]
extern "C" fn rt_inflater_new(is_raw: u32) -> Option<Box<Inflater>> {
    let mut inflater = Box::new(Inflater { stream: z_stream::default(), is_raw: is_raw != 0 });
    let bits = if is_raw != 0 { -WINDOW_BITS } else { WINDOW_BITS };
    // SAFETY: the stream has its defaults, and stays at this address.
    let status = unsafe { inflateInit2_(&mut inflater.stream, bits, zlibVersion(), size_of::<z_stream>() as i32) };
    (status == Z_OK).then_some(inflater)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_inflater_free(mut inflater: Box<Inflater>) {
    // SAFETY: Java passes a stream of `rt_inflater_new`, once.
    unsafe { inflateEnd(&mut inflater.stream) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_inflater_reset(Inflater { stream, .. }: &mut Inflater) {
    // SAFETY: Java passes a stream of `rt_inflater_new`.
    unsafe { inflateReset(stream) };
}

/// For raw data zlib gives 0, and `zlib-rs` 1.
#[unsafe(no_mangle)]
extern "C" fn rt_inflater_checksum(inflater: &Inflater) -> u32 {
    if inflater.is_raw { 0 } else { inflater.stream.adler as u32 }
}

/// Why the data is bad, as a C string, or null.
#[unsafe(no_mangle)]
extern "C" fn rt_inflater_message(Inflater { stream, .. }: &Inflater) -> *const c_char {
    stream.msg
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_inflater_dictionary(
    Inflater { stream, .. }: &mut Inflater,
    base: usize,
    offset: usize,
    length: u32,
) -> u32 {
    // SAFETY: Java passes a stream of `rt_inflater_new`, and has checked the range.
    (unsafe { inflateSetDictionary(stream, address(base, offset), length) } == Z_OK).into()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_inflate(
    Inflater { stream, .. }: &mut Inflater,
    input_base: usize,
    input_offset: usize,
    input_length: u32,
    output_base: usize,
    output_offset: usize,
    output_length: u32,
) -> u64 {
    let (offered, room) = (input_length.min(STEP), output_length.min(STEP));
    (stream.next_in, stream.avail_in) = (address(input_base, input_offset), offered);
    (stream.next_out, stream.avail_out) = (address(output_base, output_offset), room);
    // SAFETY: Java passes a stream of `rt_inflater_new`, and has checked both ranges.
    let status = unsafe { inflate(stream, Z_SYNC_FLUSH) };
    let is_cut_short = stream.avail_in == 0 && offered < input_length || stream.avail_out == 0 && room < output_length;
    let flags = match status {
        Z_OK | Z_BUF_ERROR if is_cut_short => CALL_AGAIN,
        Z_OK | Z_BUF_ERROR => 0,
        Z_STREAM_END => FINISHED,
        Z_NEED_DICT => NEEDS_DICTIONARY,
        Z_MEM_ERROR => NO_MEMORY,
        _ => BAD_DATA,
    };
    step_result((offered - stream.avail_in) as usize, (room - stream.avail_out) as usize, flags)
}
