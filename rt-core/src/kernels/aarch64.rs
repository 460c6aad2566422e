//! The instructions that `crypto` and `checksums` need, on aarch64.

use core::arch::aarch64::*;
use core::mem::transmute;

use super::crypto::ROUND_CONSTANTS;

pub fn features() -> u32 {
    // SAFETY: Java code is running, so the runtime has started.
    unsafe { crate::runtime::runtime() }.platform.arm_features()
}

#[derive(Clone, Copy)]
pub struct Block(uint8x16_t);

impl From<u128> for Block {
    fn from(bits: u128) -> Block {
        // SAFETY: both are any sixteen bytes.
        Block(unsafe { transmute::<u128, uint8x16_t>(bits) })
    }
}

impl From<Block> for u128 {
    fn from(block: Block) -> u128 {
        // SAFETY: both are any sixteen bytes.
        unsafe { transmute::<uint8x16_t, u128>(block.0) }
    }
}

fn load(words: &[u32; 4]) -> uint32x4_t {
    // SAFETY: both are any sixteen bytes.
    unsafe { transmute::<[u32; 4], uint32x4_t>(*words) }
}

impl Block {
    pub fn from_big_endian(words: &[u32; 4]) -> Block {
        // SAFETY: every target has NEON.
        Block(unsafe { vrev32q_u8(vreinterpretq_u8_u32(load(words))) })
    }

    pub fn xor(self, other: Block) -> Block {
        // SAFETY: every target has NEON.
        Block(unsafe { veorq_u8(self.0, other.0) })
    }

    /// The carry-less products of the low halves, and of the high ones.
    #[inline]
    #[target_feature(enable = "aes")]
    pub fn multiply_halves(self, other: Block) -> [Block; 2] {
        let (a, b) = (vreinterpretq_p64_u8(self.0), vreinterpretq_p64_u8(other.0));
        [vmull_p64(vgetq_lane_p64::<0>(a), vgetq_lane_p64::<0>(b)).into(), vmull_high_p64(a, b).into()]
    }
}

#[inline]
#[target_feature(enable = "crc")]
pub fn crc32c(remainder: u32, word: u64) -> u32 {
    __crc32cd(remainder, word)
}

#[target_feature(enable = "aes")]
pub fn encipher<const N: usize>(mut blocks: [Block; N], keys: &[Block]) -> [Block; N] {
    let [mixed @ .., unmixed, last] = keys else { return blocks };
    for key in mixed {
        blocks.iter_mut().for_each(|block| block.0 = vaesmcq_u8(vaeseq_u8(block.0, key.0)));
    }
    blocks.iter_mut().for_each(|block| *block = Block(vaeseq_u8(block.0, unmixed.0)).xor(*last));
    blocks
}

/// The equivalent inverse cipher of FIPS 197.
#[target_feature(enable = "aes")]
pub fn decipher(block: Block, keys: &[Block], last: Block) -> Block {
    let [mixed @ .., unmixed] = keys else { return block };
    let state = mixed.iter().fold(block.0, |state, key| vaesimcq_u8(vaesdq_u8(state, key.0)));
    Block(vaesdq_u8(state, unmixed.0)).xor(last)
}

#[target_feature(enable = "sha2")]
pub fn sha256(state: &mut [u32; 8], blocks: &[[u8; 64]]) {
    let [a, b, c, d, e, f, g, h] = *state;
    let [mut abcd, mut efgh] = [load(&[a, b, c, d]), load(&[e, f, g, h])];
    for block in blocks {
        let before = [abcd, efgh];
        let word = |at: usize| u32::from_be_bytes(block.as_chunks().0[at]);
        let mut schedule = [0, 4, 8, 12].map(|at| load(&[word(at), word(at + 1), word(at + 2), word(at + 3)]));
        for constants in &ROUND_CONSTANTS {
            let [oldest, old, new, newest] = schedule;
            let inputs = vaddq_u32(oldest, load(constants));
            (abcd, efgh) = (vsha256hq_u32(abcd, efgh, inputs), vsha256h2q_u32(efgh, abcd, inputs));
            schedule = [old, new, newest, vsha256su1q_u32(vsha256su0q_u32(oldest, old), new, newest)];
        }
        [abcd, efgh] = [vaddq_u32(abcd, before[0]), vaddq_u32(efgh, before[1])];
    }
    // SAFETY: both are any 32 bytes.
    *state = unsafe { transmute::<[uint32x4_t; 2], [u32; 8]>([abcd, efgh]) };
}
