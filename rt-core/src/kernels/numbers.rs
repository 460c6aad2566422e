//! Products of `BigInteger`s, 64 bits at a time. Java's magnitudes have 32-bit words, the highest first.

use core::mem::MaybeUninit;

use super::{range, range_mut};

/// The longest operand that is copied to the stack, as `rimage.rt.math.Numbers` knows.
const MAX_LIMBS: usize = 256;

type Buffer = [MaybeUninit<u64>; MAX_LIMBS];

/// Joins Java's words into 64-bit limbs, the least significant first.
fn limbs(words: &[u32]) -> impl Iterator<Item = u64> {
    words.rchunks(2).map(|pair| pair.iter().fold(0, |high, &low| high << 32 | u64::from(low)))
}

fn store(words: &mut [u32], limb: u64) {
    words.iter_mut().rev().zip([limb as u32, (limb >> 32) as u32]).for_each(|(word, half)| *word = half);
}

fn fill(buffer: &mut Buffer, limbs: impl Iterator<Item = u64>) -> &mut [u64] {
    let count = buffer.iter_mut().zip(limbs).map(|(slot, limb)| slot.write(limb)).count();
    // SAFETY: that many have just been written.
    unsafe { core::slice::from_raw_parts_mut(buffer.as_mut_ptr().cast(), count) }
}

/// `a * b + c + carry`, low half first.
#[inline(always)]
fn multiply_add(a: u64, b: u64, c: u64, carry: u64) -> (u64, u64) {
    let sum = u128::from(a) * u128::from(b) + u128::from(c) + u128::from(carry);
    (sum as u64, (sum >> 64) as u64)
}

/// Adds `factor * limbs` to `sum`, shifts the sum down by one limb, and returns the limb that was shifted out.
#[inline(always)]
fn add_row(sum: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    let length = sum.len().min(limbs.len());
    if length == 0 {
        return 0;
    }
    let (lowest, mut carry) = multiply_add(limbs[0], factor, sum[0], 0);
    for at in 1..length {
        (sum[at - 1], carry) = multiply_add(limbs[at], factor, sum[at], carry);
    }
    sum[length - 1] = carry;
    lowest
}

/// Multiplies two magnitudes. `short` has at most `MAX_LIMBS` limbs, and `product` is a third array with room for both
/// lengths.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_multiply(short: usize, short_length: u32, long: usize, long_length: u32, product: usize) {
    // SAFETY: the module's contract.
    let (short, long, product) = unsafe {
        (range(short, 0, short_length), range(long, 0, long_length), range_mut(product, 0, short_length + long_length))
    };
    let [first, second] = &mut [[MaybeUninit::uninit(); MAX_LIMBS]; 2];
    let short = fill(first, limbs(short));
    let sum = fill(second, short.iter().map(|_| 0));
    let mut output = product.rchunks_mut(2);
    limbs(long).zip(&mut output).for_each(|(factor, words)| store(words, add_row(sum, short, factor)));
    sum.iter().zip(output).for_each(|(&limb, words)| store(words, limb));
}

/// Montgomery multiplication of two numbers below the modulus, with the reduction interleaved limb by limb. Their
/// length is even, and `inverse * modulus` is -1 modulo 2^64.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_montgomery(a: usize, b: usize, modulus: usize, length: u32, inverse: u64, product: usize) {
    let [first, second, third] = &mut [[MaybeUninit::uninit(); MAX_LIMBS]; 3];
    // SAFETY: the module's contract.
    let [a, b, modulus] = [a, b, modulus].map(|array| unsafe { range::<u32>(array, 0, length) });
    let (a, modulus) = (fill(first, limbs(a)), fill(second, limbs(modulus)));
    let (sum, mut overflow) = (fill(third, a.iter().map(|_| 0)), 0);
    let count = a.len().min(modulus.len()).min(sum.len());
    if count == 0 {
        return;
    }
    for factor in limbs(b) {
        let (lowest, mut carry) = multiply_add(a[0], factor, sum[0], 0);
        let multiple = lowest.wrapping_mul(inverse);
        let (_, mut other_carry) = multiply_add(modulus[0], multiple, lowest, 0);
        for at in 1..count {
            let partial;
            (partial, carry) = multiply_add(a[at], factor, sum[at], carry);
            (sum[at - 1], other_carry) = multiply_add(modulus[at], multiple, partial, other_carry);
        }
        (sum[count - 1], overflow) = multiply_add(overflow, 1, carry, other_carry);
    }
    // The sum is below twice the modulus, so one subtraction reduces it. A mask selects the result, so that timing does
    // not reveal which one it is.
    let mut borrow = false;
    for ((difference, &limb), &subtrahend) in a.iter_mut().zip(&*sum).zip(&*modulus) {
        (*difference, borrow) = limb.borrowing_sub(subtrahend, borrow);
    }
    let keeps_sum = u64::from(borrow & (overflow == 0)).wrapping_neg();
    // SAFETY: the module's contract. No operand is read any more.
    let output = unsafe { range_mut(product, 0, length) }.rchunks_mut(2);
    for ((words, &limb), &difference) in output.zip(&*sum).zip(&*a) {
        store(words, limb & keeps_sum | difference & !keeps_sum);
    }
}

#[unsafe(no_mangle)]
extern "C" fn rimage_fma(a: f64, b: f64, c: f64) -> f64 {
    libm::fma(a, b, c)
}

#[unsafe(no_mangle)]
extern "C" fn rimage_float_fma(a: f32, b: f32, c: f32) -> f32 {
    libm::fmaf(a, b, c)
}
