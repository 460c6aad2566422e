//! Sorts of primitive arrays. Java has taken the NaNs out of floating-point ones.

use super::range_mut;

#[inline(never)]
fn sort<T: Ord>(items: &mut [T]) {
    items.sort_unstable();
}

/// Sorts by a key that is its own inverse, so that floating-point numbers share the code for integers.
#[inline(always)]
fn sort_as<T: Ord + Copy>(items: &mut [T], key: impl Fn(T) -> T) {
    items.iter_mut().for_each(|item| *item = key(*item));
    sort(items);
    items.iter_mut().for_each(|item| *item = key(*item));
}

kernels! {
    fn rt_sort_ints(array: usize, start: u32, length: u32) {
        sort(range_mut::<i32>(array, start, length))
    }

    fn rt_sort_longs(array: usize, start: u32, length: u32) {
        sort(range_mut::<i64>(array, start, length))
    }

    fn rt_sort_floats(array: usize, start: u32, length: u32) {
        sort_as(range_mut::<i32>(array, start, length), |bits| bits ^ bits >> 31 & i32::MAX)
    }

    fn rt_sort_doubles(array: usize, start: u32, length: u32) {
        sort_as(range_mut::<i64>(array, start, length), |bits| bits ^ bits >> 63 & i64::MAX)
    }
}
