//! SHA-256, AES and GHASH, on a CPU that has instructions for them.

use rimage_abi::cpu::{AES, CARRYLESS, SHA256};

use super::arch::{self, Block};
use super::{element, has, range, range_mut};

/// This many blocks are processed at once, which hides the latency of the AES instructions.
const WAYS: usize = 4;
/// The number of round keys of AES-256, which has the most.
const MAX_KEYS: usize = 15;

/// The first 32 bits of the fractions of the cube roots of the first 64 primes (FIPS 180-4, 4.2.2).
pub(super) static ROUND_CONSTANTS: [[u32; 4]; 16] = {
    let (mut constants, mut found, mut number) = ([[0; 4]; 16], 0, 2u128);
    while found < 64 {
        let mut divisor = 2;
        while number % divisor != 0 {
            divisor += 1;
        }
        if divisor == number {
            let (mut root, mut bit) = (0u128, 1 << 35);
            while bit != 0 {
                root |= if (root | bit).pow(3) <= number << 96 { bit } else { 0 };
                bit >>= 1;
            }
            constants[found / 4][found % 4] = root as u32;
            found += 1;
        }
        number += 1;
    }
    constants
};

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_sha256(state: usize, array: usize, start: u32, length: u32) -> u32 {
    if has(SHA256) {
        // SAFETY: the module's contract, and the CPU has the feature.
        unsafe { arch::sha256(&mut *element::<u32>(state, 0).cast(), range(array, start, length).as_chunks().0) };
    }
    has(SHA256).into()
}

/// Java's round keys are big-endian words.
///
/// # Safety
/// The array has `count` keys.
#[inline(always)]
unsafe fn with_keys<T>(array: usize, count: u32, work: impl FnOnce(&mut [Block]) -> T) -> T {
    let mut keys = [Block::from(0); MAX_KEYS];
    // SAFETY: the caller vouches for the length.
    let words = unsafe { range::<u32>(array, 0, 4 * count) }.as_chunks::<4>().0;
    keys.iter_mut().zip(words).for_each(|(key, words)| *key = Block::from_big_endian(words));
    work(&mut keys[..MAX_KEYS.min(count as usize)])
}

/// Enciphers or deciphers one block.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_aes(
    keys: usize,
    count: u32,
    deciphers: u32,
    from: usize,
    at: u32,
    to: usize,
    to_at: u32,
) -> u32 {
    if has(AES) {
        // SAFETY: the module's contract, and the CPU has the feature.
        unsafe {
            let block = Block::from(element::<u8>(from, at).cast::<u128>().read_unaligned());
            let result = with_keys(keys, count, |keys| match deciphers {
                0 => arch::encipher([block], keys)[0],
                // The JDK keeps the last key for deciphering first.
                _ => arch::decipher(block, &keys[1..], keys[0]),
            });
            element::<u8>(to, to_at).cast::<u128>().write_unaligned(result.into());
        }
    }
    has(AES).into()
}

/// Runs counter mode over a multiple of [`WAYS`] blocks. The output must not start inside the input, after its first
/// byte.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_aes_counter(
    keys: usize,
    count: u32,
    counter: usize,
    from: usize,
    at: u32,
    to: usize,
    to_at: u32,
    blocks: u32,
) -> u32 {
    if has(AES) {
        // SAFETY: the module's contract, and the CPU has the feature.
        unsafe {
            let counter = &mut *element::<u8>(counter, 0).cast::<[u8; 16]>();
            let (from, to) = (element::<u8>(from, at).cast::<u128>(), element::<u8>(to, to_at).cast::<u128>());
            let first = u128::from_be_bytes(*counter);
            with_keys(keys, count, |keys| {
                for done in (0..blocks as usize).step_by(WAYS) {
                    let counters =
                        core::array::from_fn(|way| first.wrapping_add((done + way) as u128).swap_bytes().into());
                    for (at, stream) in (done..).zip(arch::encipher::<WAYS>(counters, keys)) {
                        to.add(at).write_unaligned(stream.xor(from.add(at).read_unaligned().into()).into());
                    }
                }
            });
            *counter = first.wrapping_add(blocks.into()).to_be_bytes();
        }
    }
    has(AES).into()
}

/// The state and the key are two `long`s each, the higher first.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_ghash(state: usize, key: usize, array: usize, start: u32, blocks: u32) -> u32 {
    if has(CARRYLESS) {
        let join = |halves: &[u64]| halves.iter().fold(0, |high, &low| high << 64 | u128::from(low));
        // SAFETY: the module's contract, and the CPU has the feature.
        unsafe {
            let (state, blocks) = (range_mut::<u64>(state, 0, 2), range::<u8>(array, start, 16 * blocks).as_chunks().0);
            let hash = ghash(join(state), join(range(key, 0, 2)), blocks);
            (state[0], state[1]) = ((hash >> 64) as u64, hash as u64);
        }
    }
    has(CARRYLESS).into()
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "pclmulqdq"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "aes"))]
fn ghash(state: u128, key: u128, blocks: &[[u8; 16]]) -> u128 {
    let (key, swapped_key) = (Block::from(key), Block::from(key.rotate_left(64)));
    blocks.iter().fold(state, |state, block| {
        let factor = Block::from(state ^ u128::from_be_bytes(*block));
        let ([low, high], [first, second]) = (factor.multiply_halves(key), factor.multiply_halves(swapped_key));
        let middle = u128::from(first.xor(second));
        let (low, high) = (u128::from(low) ^ middle << 64, u128::from(high) ^ middle >> 64);
        // GCM reverses the bits, so the product lies one bit too low, and reduction shifts the other way.
        let (low, high) = (low << 1, high << 1 | low >> 127);
        let folded = low ^ low << 127 ^ low << 126 ^ low << 121;
        high ^ folded ^ folded >> 1 ^ folded >> 2 ^ folded >> 7
    })
}
