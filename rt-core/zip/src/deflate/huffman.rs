//! Huffman codes of limited length. Many codes are equally good, and ties are broken here as zlib breaks them.

pub const MAX_BITS: usize = 15;
const MAX_SYMBOLS: usize = 288;
const MAX_NODES: usize = 2 * MAX_SYMBOLS;

pub struct Code<const N: usize> {
    /// Zero for a symbol that has no code.
    pub lengths: [u8; N],
    /// Each symbol's code, with the bit that is sent first in the lowest position.
    pub patterns: [u16; N],
}

impl<const N: usize> Code<N> {
    /// The canonical code of RFC 1951, section 3.2.2.
    pub const fn from_lengths(lengths: [u8; N]) -> Code<N> {
        let mut patterns = [0; N];
        let mut next = 0u32;
        let mut length = 1;
        while length <= MAX_BITS {
            let mut symbol = 0;
            while symbol < N {
                if lengths[symbol] as usize == length {
                    patterns[symbol] = (next.reverse_bits() >> (32 - length)) as u16;
                    next += 1;
                }
                symbol += 1;
            }
            next <<= 1;
            length += 1;
        }
        Code { lengths, patterns }
    }

    pub fn for_counts(counts: &[u16; N], limit: usize) -> Code<N> {
        let mut lengths = [0; N];
        choose_lengths(counts, limit, &mut lengths);
        Code::from_lengths(lengths)
    }

    /// The bits that these symbols take.
    pub fn cost(&self, counts: &[u16]) -> usize {
        counts.iter().zip(&self.lengths).map(|(&count, &length)| usize::from(count) * usize::from(length)).sum()
    }

    /// The lengths, up to the last symbol that has a code.
    pub fn used_lengths(&self) -> &[u8] {
        &self.lengths[..self.lengths.iter().rposition(|&length| length != 0).map_or(0, |last| last + 1)]
    }
}

/// A subtree. Of two with one weight, the shallower is taken first.
#[derive(Clone, Copy, Default)]
struct Subtree {
    weight: u16,
    depth: u8,
    root: u16,
}

impl Subtree {
    fn rank(self) -> (u16, u8) {
        (self.weight, self.depth)
    }
}

/// Restores the order of a binary min-heap beneath `at`.
fn sink(heap: &mut [Subtree], mut at: usize) {
    let sinking = heap[at];
    loop {
        let mut child = 2 * at + 1;
        if child + 1 < heap.len() && heap[child + 1].rank() <= heap[child].rank() {
            child += 1;
        }
        if child >= heap.len() || sinking.rank() <= heap[child].rank() {
            heap[at] = sinking;
            return;
        }
        heap[at] = heap[child];
        at = child;
    }
}

fn choose_lengths(counts: &[u16], limit: usize, lengths: &mut [u8]) {
    let symbols = counts.len();
    let (mut heap, mut size) = leaves(counts);
    (0..size / 2).rev().for_each(|at| sink(&mut heap[..size], at));

    // `joined` lists the nodes in the order in which they are joined, so the rarest come first.
    let mut joined = [0u16; MAX_NODES];
    let mut parents = [0u16; MAX_NODES];
    let joins = size - 1;
    for join in 0..joins {
        let first = heap[0];
        size -= 1;
        heap[0] = heap[size];
        sink(&mut heap[..size], 0);
        let (second, root) = (heap[0], (symbols + join) as u16);
        for (index, child) in [first, second].into_iter().enumerate() {
            joined[2 * join + index] = child.root;
            parents[usize::from(child.root)] = root;
        }
        heap[0] = Subtree { weight: first.weight + second.weight, depth: first.depth.max(second.depth) + 1, root };
        sink(&mut heap[..size], 0);
    }
    let joined = joined[..2 * joins].iter().map(|&node| usize::from(node));

    let mut depths = [0u8; MAX_NODES];
    let mut leaves_at = [0u16; MAX_BITS + 1];
    let mut too_deep = 0usize;
    for node in joined.clone().rev() {
        let depth = usize::from(depths[usize::from(parents[node])]) + 1;
        too_deep += usize::from(depth > limit);
        depths[node] = depth.min(limit) as u8;
        if node < symbols {
            lengths[node] = depths[node];
            leaves_at[depth.min(limit)] += 1;
        }
    }
    if too_deep == 0 {
        return;
    }

    // Each round moves the deepest leaf that can go down by one level, and gives it a sibling that did not fit.
    for _ in 0..too_deep.div_ceil(2) {
        let depth = (1..limit).rfind(|&depth| leaves_at[depth] != 0).unwrap_or(0);
        leaves_at[depth] -= 1;
        leaves_at[depth + 1] += 2;
        leaves_at[limit] -= 1;
    }
    let longest_first = (1..=limit).rev().flat_map(|depth| core::iter::repeat_n(depth as u8, leaves_at[depth].into()));
    joined.filter(|&node| node < symbols).zip(longest_first).for_each(|(leaf, length)| lengths[leaf] = length);
}

/// Returns the symbols that occur, and their number. A code needs at least two symbols, so unused ones may be added.
fn leaves(counts: &[u16]) -> ([Subtree; MAX_SYMBOLS], usize) {
    let mut leaves = [Subtree::default(); MAX_SYMBOLS];
    let mut size = 0;
    for (symbol, &weight) in counts.iter().enumerate().filter(|(_, count)| **count != 0) {
        leaves[size] = Subtree { weight, depth: 0, root: symbol as u16 };
        size += 1;
    }
    while size < 2 {
        let root = if size == 1 && leaves[0].root < 2 { leaves[0].root + 1 } else { 0 };
        leaves[size] = Subtree { weight: 1, depth: 0, root };
        size += 1;
    }
    (leaves, size)
}
