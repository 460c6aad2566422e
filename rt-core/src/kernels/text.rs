//! Searching, hashing and recoding text. The loops handle whole chunks without a branch, so that the compiler
//! vectorizes them.

use super::{range, range_mut};

const CHUNK: usize = 16;

/// The index of the first item that is wanted, or the length.
#[inline(always)]
fn find<T: Copy>(items: &[T], is_wanted: impl Fn(T) -> bool) -> usize {
    let has_none = |chunk: &&[T; CHUNK]| !chunk.iter().fold(false, |any, &item| any | is_wanted(item));
    let skipped = items.as_chunks().0.iter().take_while(has_none).count() * CHUNK;
    skipped + items.iter().skip(skipped).take_while(|&&item| !is_wanted(item)).count()
}

/// The index of the first place where `wanted` lies in `items`, or `u32::MAX`. It must be neither empty nor longer.
/// Only the places that have its first and its last item are compared in full.
#[inline(always)]
fn search<T: Copy + Eq, W: Copy + Into<T>>(items: &[T], wanted: &[W]) -> u32 {
    let (Some(&first), Some(&last)) = (wanted.first(), wanted.last()) else { return 0 };
    let ends = items.get(wanted.len() - 1..).unwrap_or_default();
    let has_ends = |(&start, &end): (&T, &T)| (start == first.into()) & (end == last.into());
    let has_none = |(starts, ends): &(&[T; CHUNK], &[T; CHUNK])| {
        !starts.iter().zip(*ends).fold(false, |any, pair| any | has_ends(pair))
    };
    let mut at = 0;
    while let (Some(starts), Some(ends @ [_, ..])) = (items.get(at..), ends.get(at..)) {
        let skipped = starts.as_chunks().0.iter().zip(ends.as_chunks().0).take_while(has_none).count() * CHUNK;
        for (index, pair) in starts.iter().zip(ends).enumerate().skip(skipped).take(CHUNK) {
            if has_ends(pair) && starts.iter().skip(index).zip(wanted).all(|(&item, &it)| item == it.into()) {
                return (at + index) as u32;
            }
        }
        at += skipped + CHUNK;
    }
    u32::MAX
}

/// Computes `31 * hash + item` over the items. Each of eight lanes hashes every eighth item with the factor 31^8, and
/// the lanes are combined at the end.
#[inline(always)]
fn hash<T: Copy>(first: u32, items: &[T], widen: impl Fn(T) -> u32) -> u32 {
    const LANES: usize = 8;
    let step = |hash: u32, item: u32| hash.wrapping_mul(31).wrapping_add(item);
    let (chunks, rest) = items.as_chunks::<LANES>();
    let mut sums = [0; LANES];
    sums[LANES - 1] = first;
    for chunk in chunks {
        for (sum, &item) in sums.iter_mut().zip(chunk) {
            *sum = sum.wrapping_mul(31u32.wrapping_pow(LANES as u32)).wrapping_add(widen(item));
        }
    }
    rest.iter().map(|&item| widen(item)).fold(sums.into_iter().fold(0, step), step)
}

kernels! {
    /// Returns the number of bytes before the first that equals `wanted`.
    fn rt_find_byte(array: usize, start: u32, length: u32, wanted: u32) -> u32 {
        find(range::<u8>(array, start, length), |byte| byte == wanted as u8) as u32
    }

    fn rt_find_char(array: usize, start: u32, length: u32, wanted: u32) -> u32 {
        find(range::<u16>(array, start, length), |unit| unit == wanted as u16) as u32
    }

    fn rt_search_bytes(array: usize, start: u32, length: u32, wanted: usize, wanted_length: u32) -> u32 {
        search(range::<u8>(array, start, length), range::<u8>(wanted, 0, wanted_length))
    }

    fn rt_search_chars(array: usize, start: u32, length: u32, wanted: usize, wanted_length: u32) -> u32 {
        search(range::<u16>(array, start, length), range::<u16>(wanted, 0, wanted_length))
    }

    fn rt_search_latin1_in_chars(array: usize, start: u32, length: u32, wanted: usize, wanted_length: u32) -> u32 {
        search(range::<u16>(array, start, length), range::<u8>(wanted, 0, wanted_length))
    }

    fn rt_count_positives(array: usize, start: u32, length: u32) -> u32 {
        find(range::<i8>(array, start, length), |byte| byte < 0) as u32
    }

    fn rt_widen(from: usize, from_start: u32, to: usize, to_start: u32, length: u32) {
        let to = range_mut::<u16>(to, to_start, length);
        to.iter_mut().zip(range::<u8>(from, from_start, length)).for_each(|(unit, &byte)| *unit = byte.into());
    }

    /// Copies the chars before the first that exceeds `max`, and returns their number.
    fn rt_narrow(from: usize, from_start: u32, to: usize, to_start: u32, length: u32, max: u32) -> u32 {
        let from = range::<u16>(from, from_start, length);
        let count = find(from, |unit| unit > max as u16) as u32;
        range_mut::<u8>(to, to_start, count).iter_mut().zip(from).for_each(|(byte, &unit)| *byte = unit as u8);
        count
    }

    fn rt_hash_latin1(first: u32, array: usize, start: u32, length: u32) -> u32 {
        hash(first, range::<u8>(array, start, length), u32::from)
    }

    fn rt_hash_bytes(first: u32, array: usize, start: u32, length: u32) -> u32 {
        hash(first, range::<i8>(array, start, length), |byte| byte as u32)
    }

    fn rt_hash_chars(first: u32, array: usize, start: u32, length: u32) -> u32 {
        hash(first, range::<u16>(array, start, length), u32::from)
    }

    fn rt_hash_ints(first: u32, array: usize, start: u32, length: u32) -> u32 {
        hash(first, range::<u32>(array, start, length), |int| int)
    }
}
