//! The whole groups of Base64. Java deals with padding, line breaks and errors.

use base64_simd::{Base64, Out, STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::{range, range_mut};

/// So many letters are decoded at once.
const CHUNK: usize = 512;

fn alphabet(is_for_urls: u32) -> Base64 {
    if is_for_urls == 0 { STANDARD_NO_PAD } else { URL_SAFE_NO_PAD }
}

kernels! {
    /// The arrays differ.
    fn rt_encode_base64(from: usize, start: u32, groups: u32, to: usize, to_start: u32, is_for_urls: u32) {
        let output = Out::from_slice(range_mut(to, to_start, 4 * groups));
        _ = alphabet(is_for_urls).encode(range(from, start, 3 * groups), output)
    }

    /// Stops before a chunk with another character than a letter, and returns the number of groups done. The arrays
    /// differ.
    fn rt_decode_base64(from: usize, start: u32, groups: u32, to: usize, to_start: u32, is_for_urls: u32) -> u32 {
        let (mut buffer, mut done) = ([0; CHUNK / 4 * 3], 0);
        for chunk in range::<u8>(from, start, 4 * groups).chunks(CHUNK) {
            let Ok(bytes) = alphabet(is_for_urls).decode(chunk, Out::from_slice(&mut buffer)) else { break };
            range_mut(to, to_start + 3 * done, bytes.len() as u32).copy_from_slice(bytes);
            done += chunk.len() as u32 / 4;
        }
        done
    }
}
