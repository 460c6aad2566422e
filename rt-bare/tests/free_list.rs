//! The free list against a map of the bytes that are taken.

#[path = "../src/free_list.rs"]
mod free_list;

#[test]
fn blocks_never_overlap_and_gaps_join_again() {
    const UNITS: usize = 512;
    let mut region = vec![0u128; UNITS];
    let start = region.as_mut_ptr() as usize;
    let list = free_list::FreeList::new();
    // SAFETY: only the list uses the vector's memory.
    unsafe { list.reset(start..start + UNITS * 16) };
    let (mut is_taken, mut blocks, mut seed) = ([false; UNITS], Vec::new(), 1u64);
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    for _ in 0..20_000 {
        let largest = 16 * is_taken.split(|&taken| taken).map(<[bool]>::len).max().unwrap();
        assert_eq!(list.largest(), largest);
        if blocks.is_empty() || below(3) == 0 {
            let bytes = 1 + below(900);
            let block = list.take(bytes).map(|block| (block.addr().get() - start) / 16);
            assert_eq!(block.is_some(), bytes <= largest);
            if let Some(units) = block.map(|first| first..first + bytes.div_ceil(16)) {
                assert!(!is_taken[units.clone()].contains(&true));
                is_taken[units.clone()].fill(true);
                blocks.push(units);
            }
        } else {
            let block = blocks.swap_remove(below(blocks.len()));
            let cut = block.start + below(block.len());
            blocks.extend(Some(block.start..cut).filter(|rest| !rest.is_empty()));
            is_taken[cut..block.end].fill(false);
            // SAFETY: the range is the end of a block.
            unsafe { list.give(start + 16 * cut, 16 * (block.end - cut)) };
        }
    }
}
