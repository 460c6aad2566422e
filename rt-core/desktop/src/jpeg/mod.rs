//! The samples of JPEG images. `library/jpeg` reads and writes the markers around them.
//!
//! The crates code the blocks. Colours and subsampling are done here, with the rounding of the JDK's libjpeg.
//! Every `rt_` function is a transition.

mod color;
mod decoder;
mod encoder;
mod sampling;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr::null_mut;
use core::slice;

use color::Conversion;
use decoder::Decoder;
use encoder::{Component, Settings};

use rt_isolation::isolated;

/// Returns null if the stream is refused or there is no memory. A strict decoder refuses damaged blocks.
///
/// # Safety
/// The stream is readable until the decoder is freed.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_desktop_jpeg_decoder_new(stream: *const u8, length: u32, is_strict: u32) -> *mut Decoder {
    // SAFETY: the caller vouches for the range.
    let stream = unsafe { slice::from_raw_parts(stream, length as usize) };
    isolated(|| Decoder::new(stream, is_strict != 0).map(Box::new)).flatten().map_or(null_mut(), Box::into_raw)
}

/// Writes the pixels of a row, which must not lie above the last one. Returns 0 on failure, which ends the decoder.
///
/// # Safety
/// The decoder has not ended, and `length` bytes are writable.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_desktop_jpeg_decode(
    decoder: *mut Decoder,
    y: u32,
    conversion: Conversion,
    pixels: *mut u8,
    length: u32,
) -> u32 {
    // SAFETY: the caller vouches for both.
    let (mut decoder, pixels) = unsafe { (Box::from_raw(decoder), slice::from_raw_parts_mut(pixels, length as usize)) };
    isolated(move || decoder.row(y as usize, conversion, pixels).map(|()| Box::leak(decoder)))
        .flatten()
        .is_some()
        .into()
}

#[unsafe(no_mangle)]
extern "C" fn rt_desktop_jpeg_decoder_free(_decoder: Option<Box<Decoder>>) {}

/// Returns one file with all components, or else one file after another for each. Returns null if there is no memory.
///
/// # Safety
/// There are as many components and pixels as the settings say.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_desktop_jpeg_encode(
    settings: &Settings,
    components: *const Component,
    pixels: *const u8,
) -> Option<Box<Encoded>> {
    let count = usize::from(settings.components);
    let samples = usize::from(settings.width) * usize::from(settings.height) * count;
    // SAFETY: the caller vouches for both ranges.
    let (components, pixels) =
        unsafe { (slice::from_raw_parts(components, count), slice::from_raw_parts(pixels, samples)) };
    let encode = || {
        let bytes = encoder::encode(settings, components, pixels)?;
        Some(Box::new(Encoded { start: bytes.as_ptr(), length: bytes.len(), bytes }))
    };
    isolated(encode).flatten()
}

/// Java reads the first two fields.
#[repr(C)]
struct Encoded {
    start: *const u8,
    length: usize,
    bytes: Vec<u8>,
}

#[unsafe(no_mangle)]
extern "C" fn rt_desktop_jpeg_encoded_free(_encoded: Box<Encoded>) {}
