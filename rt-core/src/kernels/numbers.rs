//! Products of `BigInteger`s, 64 bits at a time. Java's magnitudes have 32-bit words, the highest first.

use core::mem::MaybeUninit;
use core::ops::Range;

use super::{range, range_mut};

/// The longest operand that is copied to the stack, as `rimage.rt.math.Numbers` knows.
const MAX_LIMBS: usize = 256;

type Buffer = [MaybeUninit<u64>; MAX_LIMBS];

/// Joins Java's words into 64-bit limbs, the least significant first.
fn limbs(words: &[u32]) -> impl Iterator<Item = u64> {
    let (odd, pairs) = words.as_rchunks();
    let joined = pairs.iter().rev().map(|&[high, low]| u64::from(high) << 32 | u64::from(low));
    joined.chain(odd.iter().map(|&word| word.into()))
}

fn store(words: &mut [u32], limb: u64) {
    words.iter_mut().rev().zip([limb as u32, (limb >> 32) as u32]).for_each(|(word, half)| *word = half);
}

fn fill(buffer: &mut Buffer, limbs: impl Iterator<Item = u64>) -> &mut [u64] {
    let count = limbs.fold(0, |count, limb| {
        buffer[count].write(limb);
        count + 1
    });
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

/// The sum of the products in one column of a multiplication, which needs three limbs.
#[derive(Clone, Copy, Default)]
struct Column([u64; 3]);

impl Column {
    #[inline(always)]
    fn add(&mut self, other: Column) {
        let mut carry = false;
        for (limb, other) in self.0.iter_mut().zip(other.0) {
            (*limb, carry) = limb.carrying_add(other, carry);
        }
    }

    #[inline(always)]
    fn add_product(&mut self, a: u64, b: u64) {
        let (low, high) = a.carrying_mul(b, 0);
        self.add(Column([low, high, 0]));
    }

    /// Adds the products of the first limb of `a` with the last of `b`, and so on.
    #[inline(always)]
    fn add_products(&mut self, a: &[u64], b: &[u64]) {
        a.iter().zip(b.iter().rev()).for_each(|(&a, &b)| self.add_product(a, b));
    }

    /// Adds the products of a part of both operands. Without `b` it is a square, which needs half the multiplications.
    #[inline(always)]
    fn add_operands(&mut self, a: &[u64], b: Option<&[u64]>, part: Range<usize>) {
        let (a, mut half) = (&a[part.clone()], Column::default());
        if let Some(b) = b {
            return self.add_products(a, &b[part]);
        }
        half.add_products(&a[..a.len() / 2], a);
        self.add(half);
        self.add(half);
        if a.len() % 2 == 1 {
            self.add_product(a[a.len() / 2], a[a.len() / 2]);
        }
    }

    /// Returns the lowest limb, and keeps the others as the carry into the next column.
    #[inline(always)]
    fn shift(&mut self) -> u64 {
        let [lowest, middle, high] = self.0;
        self.0 = [middle, high, 0];
        lowest
    }
}

/// Montgomery multiplication of two numbers below the modulus, with the reduction interleaved column by column. Their
/// length is even, and `inverse * modulus` is -1 modulo 2^64.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_montgomery(a: usize, b: usize, modulus: usize, length: u32, inverse: u64, product: usize) {
    let [first, second, third, fourth] = &mut [[MaybeUninit::uninit(); MAX_LIMBS]; 4];
    // SAFETY: the module's contract.
    let limbs_of = |array| limbs(unsafe { range(array, 0, length) });
    let b = (a != b).then(|| &*fill(second, limbs_of(b)));
    let (a, modulus) = (fill(first, limbs_of(a)), fill(third, limbs_of(modulus)));
    // This holds the multiples of the modulus, until the limbs of the result take their places.
    let sum = fill(fourth, a.iter().map(|_| 0));
    let (count, mut column) = (a.len(), Column::default());
    if count == 0 || modulus.len() != count || sum.len() != count || b.is_some_and(|b| b.len() != count) {
        return;
    }
    for at in 0..count {
        column.add_operands(a, b, 0..at + 1);
        column.add_products(&sum[..at], &modulus[..at + 1]);
        sum[at] = column.0[0].wrapping_mul(inverse);
        column.add_product(sum[at], modulus[0]);
        column.shift();
    }
    for at in 0..count {
        column.add_operands(a, b, at + 1..count);
        column.add_products(&sum[at + 1..], modulus);
        sum[at] = column.shift();
    }
    let overflow = column.shift();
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
