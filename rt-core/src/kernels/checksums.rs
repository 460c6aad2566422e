//! CRC-32 and CRC-32C, on a CPU that has instructions for them.

use rimage_abi::cpu::{AVX512, CARRYLESS, CRC32C};

use super::arch::{self, Block};
use super::{element, has};

/// This many blocks are folded at once, which hides the latency of carry-less multiplication.
const WAYS: usize = 4;
/// The polynomials of CRC-32 and of CRC-32C, with their bits reversed.
const ISO: u32 = 0xedb8_8320;
const CASTAGNOLI: u32 = 0x82f6_3b78;

pub type Group = [[u8; 16]; WAYS];

/// Folds the preceding checksum and a multiple of [`WAYS`] blocks into one block with the same CRC, and stores that in
/// `out`. The input lies at an offset from an object, or from null.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_fold_crc32(checksum: u32, base: usize, offset: usize, blocks: u32, out: usize) -> u32 {
    if has(CARRYLESS) {
        // SAFETY: the module's contract, and the CPU has the feature.
        unsafe {
            let groups = core::slice::from_raw_parts((base + offset) as *const _, blocks as usize / WAYS);
            element::<u8>(out, 0).cast::<u128>().write_unaligned(fold::<ISO>(!checksum, groups));
        }
    }
    has(CARRYLESS).into()
}

/// A power of x modulo a CRC's polynomial. The bits of both are reversed.
const fn power_of_x(polynomial: u32, mut exponent: u32) -> u128 {
    let mut remainder = 1u32 << 31;
    while exponent > 0 {
        remainder = remainder >> 1 ^ (remainder & 1).wrapping_neg() & polynomial;
        exponent -= 1;
    }
    remainder as u128
}

/// Returns the factors that move a block's two halves forward by `distance` bits.
pub const fn factors(polynomial: u32, distance: u32) -> u128 {
    power_of_x(polynomial, distance + 32) << 1 | power_of_x(polynomial, distance - 32) << 65
}

/// Folds the remainder and some leading groups into one group. Returns that, and the groups that are left.
#[inline(always)]
fn fold_start<const POLYNOMIAL: u32>(remainder: u32, groups: &[Group]) -> Option<(Group, &[Group])> {
    #[cfg(target_arch = "x86_64")]
    if let ([first, wide @ ..], rest) = groups.as_chunks()
        && has(AVX512)
    {
        // SAFETY: the CPU has the features.
        return Some((unsafe { super::avx512::fold_crc::<POLYNOMIAL>(remainder, first, wide) }, rest));
    }
    let (&(mut first), rest) = groups.split_first()?;
    first[0] = (u128::from_le_bytes(first[0]) ^ u128::from(remainder)).to_le_bytes();
    Some((first, rest))
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "pclmulqdq"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "aes"))]
fn fold<const POLYNOMIAL: u32>(remainder: u32, groups: &[Group]) -> u128 {
    let fold = |block: Block, factors: u128, next: Block| {
        let [low, high] = block.multiply_halves(factors.into());
        low.xor(high).xor(next)
    };
    let load = |bytes: [u8; 16]| Block::from(u128::from_le_bytes(bytes));
    let Some((first, rest)) = fold_start::<POLYNOMIAL>(remainder, groups) else { return 0 };
    let mut sums = first.map(load);
    for group in rest {
        for (sum, &next) in sums.iter_mut().zip(group) {
            *sum = fold(*sum, const { factors(POLYNOMIAL, 128 * WAYS as u32) }, load(next));
        }
    }
    sums[1..].iter().fold(sums[0], |sum, &next| fold(sum, const { factors(POLYNOMIAL, 128) }, next)).into()
}

/// Returns the remainder after so many words of eight bytes, or -1 if the CPU lacks the instructions.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_crc32c(remainder: u32, base: usize, offset: usize, words: u32) -> i64 {
    if !has(CRC32C | CARRYLESS) {
        return -1;
    }
    // SAFETY: the module's contract, and the CPU has the features.
    unsafe { crc32c(remainder, core::slice::from_raw_parts((base + offset) as *const _, words as usize)) }.into()
}

/// Three stretches of words are summed at once, which hides the latency of the instruction.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "pclmulqdq,sse4.2"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "aes,crc"))]
fn crc32c(mut remainder: u32, words: &[[u8; 8]]) -> u32 {
    const STRETCH: usize = 32;
    /// The product has one factor x too many, and the instruction adds 32.
    const PAST_STRETCH: u128 = power_of_x(CASTAGNOLI, 64 * STRETCH as u32 - 33);
    let add = |sum: u32, word: &[u8; 8]| arch::crc32c(sum, u64::from_le_bytes(*word));
    let moved = |sum: u32| {
        let [product, _] = Block::from(u128::from(sum)).multiply_halves(PAST_STRETCH.into());
        arch::crc32c(0, u128::from(product) as u64)
    };
    if cfg!(target_arch = "x86_64") && words.len() >= 2 * STRETCH && has(AVX512) {
        let groups = words.as_flattened().as_chunks().0.as_chunks().0;
        let folded = fold::<CASTAGNOLI>(remainder, groups).to_le_bytes();
        return folded.as_chunks().0.iter().chain(words.as_chunks::<{ 2 * WAYS }>().1).fold(0, add);
    }
    let (groups, rest) = words.as_chunks::<{ 3 * STRETCH }>();
    for group in groups {
        let mut sums = [remainder, 0, 0];
        for at in 0..STRETCH {
            sums = [0, 1, 2].map(|way| add(sums[way], &group[way * STRETCH + at]));
        }
        remainder = moved(moved(sums[0]) ^ sums[1]) ^ sums[2];
    }
    rest.iter().fold(remainder, add)
}
