//! The instructions that `crypto` and `checksums` need, on x86-64.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::crypto::ROUND_CONSTANTS;

pub fn features() -> u32 {
    crate::cpu::x86_features(u32::MAX)
}

#[derive(Clone, Copy)]
pub struct Block(__m128i);

impl From<u128> for Block {
    fn from(bits: u128) -> Block {
        // SAFETY: both are any sixteen bytes.
        Block(unsafe { transmute::<u128, __m128i>(bits) })
    }
}

impl From<Block> for u128 {
    fn from(block: Block) -> u128 {
        // SAFETY: both are any sixteen bytes.
        unsafe { transmute::<__m128i, u128>(block.0) }
    }
}

fn load(words: &[u32; 4]) -> __m128i {
    // SAFETY: both are any sixteen bytes.
    unsafe { transmute::<[u32; 4], __m128i>(*words) }
}

impl Block {
    pub fn from_big_endian(words: &[u32; 4]) -> Block {
        Block(load(&words.map(u32::swap_bytes)))
    }

    pub fn xor(self, other: Block) -> Block {
        // SAFETY: every x86-64 has SSE2.
        Block(unsafe { _mm_xor_si128(self.0, other.0) })
    }

    /// The carry-less products of the low halves, and of the high ones.
    #[inline]
    #[target_feature(enable = "pclmulqdq")]
    pub fn multiply_halves(self, other: Block) -> [Block; 2] {
        [Block(_mm_clmulepi64_si128::<0x00>(self.0, other.0)), Block(_mm_clmulepi64_si128::<0x11>(self.0, other.0))]
    }
}

#[inline]
#[target_feature(enable = "sse4.2")]
pub fn crc32c(remainder: u32, word: u64) -> u32 {
    _mm_crc32_u64(remainder.into(), word) as u32
}

#[target_feature(enable = "aes")]
pub fn encipher<const N: usize>(mut blocks: [Block; N], keys: &[Block]) -> [Block; N] {
    let [first, middle @ .., last] = keys else { return blocks };
    blocks.iter_mut().for_each(|block| *block = block.xor(*first));
    for key in middle {
        blocks.iter_mut().for_each(|block| block.0 = _mm_aesenc_si128(block.0, key.0));
    }
    blocks.iter_mut().for_each(|block| block.0 = _mm_aesenclast_si128(block.0, last.0));
    blocks
}

/// The equivalent inverse cipher of FIPS 197.
#[target_feature(enable = "aes")]
pub fn decipher(block: Block, keys: &[Block], last: Block) -> Block {
    let [first, middle @ ..] = keys else { return block };
    let state = middle.iter().fold(block.xor(*first).0, |state, key| _mm_aesdec_si128(state, key.0));
    Block(_mm_aesdeclast_si128(state, last.0))
}

#[target_feature(enable = "sha,ssse3")]
pub fn sha256(state: &mut [u32; 8], blocks: &[[u8; 64]]) {
    let [a, b, c, d, e, f, g, h] = *state;
    let [mut abef, mut cdgh] = [load(&[f, e, b, a]), load(&[h, g, d, c])];
    for block in blocks {
        let before = [abef, cdgh];
        let word = |at: usize| u32::from_be_bytes(block.as_chunks().0[at]);
        let mut schedule = [0, 4, 8, 12].map(|at| load(&[word(at), word(at + 1), word(at + 2), word(at + 3)]));
        for constants in &ROUND_CONSTANTS {
            let [oldest, old, new, newest] = schedule;
            let inputs = _mm_add_epi32(oldest, load(constants));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, inputs);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32::<0x0e>(inputs));
            let partial = _mm_add_epi32(_mm_sha256msg1_epu32(oldest, old), _mm_alignr_epi8::<4>(newest, new));
            schedule = [old, new, newest, _mm_sha256msg2_epu32(partial, newest)];
        }
        [abef, cdgh] = [_mm_add_epi32(abef, before[0]), _mm_add_epi32(cdgh, before[1])];
    }
    // SAFETY: both are any 32 bytes.
    let [f, e, b, a, h, g, d, c] = unsafe { transmute::<[__m128i; 2], [u32; 8]>([abef, cdgh]) };
    *state = [a, b, c, d, e, f, g, h];
}
