//! The main loops of CRCs and of Base64, for AVX-512. The crates for those detect no CPU without `std`.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::checksums::{Group, factors};

type Bytes = [u8; 64];

fn vector(bytes: Bytes) -> __m512i {
    // SAFETY: both are any 64 bytes.
    unsafe { transmute::<Bytes, __m512i>(bytes) }
}

fn bytes(vector: __m512i) -> Bytes {
    // SAFETY: both are any 64 bytes.
    unsafe { transmute::<__m512i, Bytes>(vector) }
}

/// Folds the remainder and all the groups into one group with the same CRC.
#[target_feature(enable = "avx512f,vpclmulqdq")]
pub fn fold_crc<const POLYNOMIAL: u32>(remainder: u32, first: &[Group; 4], rest: &[[Group; 4]]) -> Group {
    const XOR_OF_THREE: i32 = 0x96;
    let fold = |sum: __m512i, factors: u128, next: __m512i| {
        let factors = _mm512_broadcast_i32x4(_mm_set_epi64x((factors >> 64) as i64, factors as i64));
        let (low, high) =
            (_mm512_clmulepi64_epi128::<0x00>(sum, factors), _mm512_clmulepi64_epi128::<0x11>(sum, factors));
        _mm512_ternarylogic_epi64::<XOR_OF_THREE>(low, high, next)
    };
    // SAFETY: both are any 64 bytes.
    let load = |group: Group| unsafe { transmute::<Group, __m512i>(group) };
    let mut sums = first.map(load);
    sums[0] = _mm512_xor_si512(sums[0], _mm512_maskz_set1_epi32(1, remainder as i32));
    for groups in rest {
        for (sum, &next) in sums.iter_mut().zip(groups) {
            *sum = fold(*sum, const { factors(POLYNOMIAL, 4 * 512) }, load(next));
        }
    }
    let sum = sums[1..].iter().fold(sums[0], |sum, &next| fold(sum, const { factors(POLYNOMIAL, 512) }, next));
    // SAFETY: both are any 64 bytes.
    unsafe { transmute::<__m512i, Group>(sum) }
}

/// The tables of one alphabet of Base64.
pub struct Alphabet {
    letters: Bytes,
    /// The value of each ASCII character. The high bit is set for one that is not a letter.
    values: [Bytes; 2],
}

impl Alphabet {
    pub const fn new(last: [u8; 2]) -> Alphabet {
        let (mut alphabet, mut value) = (Alphabet { letters: [0; 64], values: [[0x80; 64]; 2] }, 0);
        while value < 64 {
            let letter = match value {
                ..26 => b'A' + value,
                26..52 => b'a' + value - 26,
                52..62 => b'0' + value - 52,
                _ => last[value as usize - 62],
            };
            alphabet.letters[value as usize] = letter;
            alphabet.values[letter as usize / 64][letter as usize % 64] = value;
            value += 1;
        }
        alphabet
    }

    /// Returns how many whole vectors of letters it has written.
    #[target_feature(enable = "avx512f,avx512vbmi")]
    pub fn encode(&self, from: &[u8], to: &mut [u8]) -> usize {
        // A group's three bytes become a word with the first as its third byte, and each letter is six bits of that.
        let spread = vector(core::array::from_fn(|at| (at / 4 * 3 + [2, 1, 0, 0][at % 4]) as u8));
        let shifts = _mm512_set1_epi64(i64::from_le_bytes([18, 12, 6, 0, 50, 44, 38, 32]));
        let pairs = from.as_chunks::<48>().0.iter().zip(to.as_chunks_mut().0);
        let count = pairs.len();
        for (groups, letters) in pairs {
            // SAFETY: the mask selects the 48 bytes.
            let groups = unsafe { _mm512_maskz_loadu_epi32(0xfff, groups.as_ptr().cast()) };
            let values = _mm512_multishift_epi64_epi8(shifts, _mm512_permutexvar_epi8(spread, groups));
            *letters = bytes(_mm512_permutexvar_epi8(values, vector(self.letters)));
        }
        count
    }

    /// Returns how many whole vectors of letters it has read. It stops before one with any other character.
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    pub fn decode(&self, from: &[u8], to: &mut [u8]) -> usize {
        let packed = vector(core::array::from_fn(|at| (at / 3 * 4 + 2 - at % 3) as u8));
        let mut count = 0;
        for (&letters, groups) in from.as_chunks().0.iter().zip(to.as_chunks_mut::<48>().0) {
            let letters = vector(letters);
            let values = _mm512_permutex2var_epi8(vector(self.values[0]), letters, vector(self.values[1]));
            if _mm512_movepi8_mask(_mm512_or_si512(letters, values)) != 0 {
                break;
            }
            let halves = _mm512_maddubs_epi16(values, _mm512_set1_epi16(1 << 8 | 1 << 6));
            let words = _mm512_madd_epi16(halves, _mm512_set1_epi32(1 << 16 | 1 << 12));
            // SAFETY: the mask selects the 48 bytes.
            unsafe {
                _mm512_mask_storeu_epi32(groups.as_mut_ptr().cast(), 0xfff, _mm512_permutexvar_epi8(packed, words))
            };
            count += 1;
        }
        count
    }
}
