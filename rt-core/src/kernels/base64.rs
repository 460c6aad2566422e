//! The whole groups of Base64. Java deals with padding, line breaks and errors.

use base64_simd::{Base64, Out, STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::{range, range_mut};

/// So many letters are decoded at once.
const CHUNK: usize = 512;

fn alphabet(is_for_urls: u32) -> Base64 {
    if is_for_urls == 0 { STANDARD_NO_PAD } else { URL_SAFE_NO_PAD }
}

/// Encodes or decodes a start of the input with AVX-512, if the CPU has that. Returns the number of groups done.
#[cfg(target_arch = "x86_64")]
fn convert_start<const ENCODES: bool>(from: &[u8], to: &mut [u8], is_for_urls: u32) -> usize {
    use super::avx512::Alphabet;
    static ALPHABETS: [Alphabet; 2] = [Alphabet::new(*b"+/"), Alphabet::new(*b"-_")];
    if !super::has(rimage_abi::cpu::AVX512) {
        return 0;
    }
    let alphabet = &ALPHABETS[usize::from(is_for_urls != 0)];
    // SAFETY: the CPU has the features.
    16 * unsafe { if ENCODES { alphabet.encode(from, to) } else { alphabet.decode(from, to) } }
}

#[cfg(not(target_arch = "x86_64"))]
fn convert_start<const ENCODES: bool>(_: &[u8], _: &mut [u8], _: u32) -> usize {
    0
}

kernels! {
    /// The arrays differ.
    fn rt_encode_base64(from: usize, start: u32, groups: u32, to: usize, to_start: u32, is_for_urls: u32) {
        let (input, output) = (range(from, start, 3 * groups), range_mut(to, to_start, 4 * groups));
        let done = convert_start::<true>(input, output, is_for_urls);
        _ = alphabet(is_for_urls).encode(&input[3 * done..], Out::from_slice(&mut output[4 * done..]))
    }

    /// Stops before a chunk with another character than a letter, and returns the number of groups done. The arrays
    /// differ.
    fn rt_decode_base64(from: usize, start: u32, groups: u32, to: usize, to_start: u32, is_for_urls: u32) -> u32 {
        let (mut buffer, input) = ([0; CHUNK / 4 * 3], range::<u8>(from, start, 4 * groups));
        let mut done = convert_start::<false>(input, range_mut(to, to_start, 3 * groups), is_for_urls) as u32;
        for chunk in input[4 * done as usize..].chunks(CHUNK) {
            let Ok(bytes) = alphabet(is_for_urls).decode(chunk, Out::from_slice(&mut buffer)) else { break };
            range_mut(to, to_start + 3 * done, bytes.len() as u32).copy_from_slice(bytes);
            done += chunk.len() as u32 / 4;
        }
        done
    }
}
