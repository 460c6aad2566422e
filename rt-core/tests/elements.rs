//! The runtime's copy and fill, against Rust's own, at every length that takes another path.

use rt_core::elements::{copy, fill};

fn lengths() -> impl Iterator<Item = usize> {
    (0..200).chain(2040..2070)
}

fn pattern() -> Vec<u8> {
    (0..4500).map(|index| (index % 251) as u8).collect()
}

#[test]
fn a_copy_may_overlap_in_either_direction() {
    let starts = [0, 1, 4, 8, 33, 64, 100, 2300];
    for (bytes, from, to) in lengths().flat_map(|n| starts.iter().flat_map(move |&a| starts.map(|b| (n, a, b)))) {
        let (mut ours, mut expected) = (pattern(), pattern());
        expected.copy_within(from..from + bytes, to);
        let base = ours.as_mut_ptr() as usize;
        // SAFETY: both ranges lie in the vector, or `copy_within` would have panicked.
        assert_eq!(unsafe { copy(base + to, base + from, bytes) }, base + to);
        assert!(ours == expected, "{bytes} bytes from {from} to {to}");
    }
}

#[test]
fn a_fill_stores_the_lowest_byte() {
    for (bytes, to) in lengths().flat_map(|bytes| [0, 1, 4].map(|to| (bytes, to))) {
        let (mut ours, mut expected) = (pattern(), pattern());
        expected[to..to + bytes].fill(0xfe);
        let start = ours.as_mut_ptr() as usize + to;
        // SAFETY: the range lies in the vector, or the slice would have panicked.
        assert_eq!(unsafe { fill(start, 0x12fe, bytes) }, start);
        assert!(ours == expected, "{bytes} bytes at {to}");
    }
}
