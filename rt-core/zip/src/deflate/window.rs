//! The sliding window of recent input, with hash chains that index every sequence of three bytes.

use super::Effort;

pub const MIN_MATCH: usize = 3;
pub const MAX_MATCH: usize = 258;
/// How far back the format can refer. The window holds twice that.
pub const HALF: usize = 1 << 15;
pub const SIZE: usize = 2 * HALF;
/// Matching waits for this much input, so that what it finds does not depend on how the input arrives.
pub const MIN_LOOKAHEAD: usize = MAX_MATCH + MIN_MATCH + 1;
pub const MAX_DISTANCE: usize = HALF - MIN_LOOKAHEAD;
const HASHES: usize = 1 << 15;

/// A value of all zeros is an empty window. In the hash chains, position zero stands for none.
pub(super) struct Window {
    /// Comparisons go by words, and may read past the input.
    pub bytes: [u8; SIZE + MIN_LOOKAHEAD + 8],
    /// The head of each hash chain, which is the latest position with that hash.
    latest: [u16; HASHES],
    /// For each position, the previous one with the same hash.
    earlier: [u16; HALF],
    /// The next byte to encode.
    pub at: usize,
    /// Where the input ends.
    pub end: usize,
    /// Where the current block starts: negative once that has left the window.
    pub block_start: isize,
    /// How many positions before `at` are still to be indexed.
    pub unindexed: usize,
    /// Where the match that was found last starts.
    pub match_start: usize,
}

impl Window {
    pub fn clear(&mut self) {
        self.latest.fill(0);
        (self.at, self.end, self.block_start, self.unindexed) = (0, 0, 0, 0);
    }

    pub fn lookahead(&self) -> usize {
        self.end - self.at
    }

    pub fn block_length(&self) -> usize {
        (self.at as isize - self.block_start) as usize
    }

    /// Drops the older half of the bytes. [`Self::slide_index`] must follow before the next search.
    pub fn slide_bytes(&mut self) {
        self.bytes.copy_within(HALF..self.end, 0);
        self.at -= HALF;
        self.end -= HALF;
        self.block_start -= HALF as isize;
        self.match_start = self.match_start.wrapping_sub(HALF);
        self.unindexed = self.unindexed.min(self.at);
    }

    pub fn slide_index(&mut self) {
        for positions in [&mut self.latest, &mut self.earlier] {
            positions.iter_mut().for_each(|position| *position = position.saturating_sub(HALF as u16));
        }
    }

    /// Slides if matching has come near the end, and returns the number of bytes that can be appended.
    pub fn make_room(&mut self) -> usize {
        if self.at >= HALF + MAX_DISTANCE {
            self.slide_bytes();
            self.slide_index();
        }
        SIZE - self.end
    }

    pub fn append(&mut self, input: &[u8]) {
        self.bytes[self.end..][..input.len()].copy_from_slice(input);
        self.end += input.len();
    }

    /// Indexes the earlier positions that have three bytes by now.
    pub fn catch_up(&mut self) {
        while self.unindexed > 0 && self.lookahead() + self.unindexed >= MIN_MATCH {
            self.index(self.at - self.unindexed);
            self.unindexed -= 1;
        }
    }

    /// Adds a position to its hash chain, and returns the chain's previous head.
    #[inline]
    pub fn index(&mut self, position: usize) -> usize {
        let [a, b, c] = [0, 1, 2].map(|offset| usize::from(self.bytes[position % SIZE + offset]));
        let previous = core::mem::replace(&mut self.latest[(a << 10 ^ b << 5 ^ c) % HASHES], position as u16);
        self.earlier[position % HALF] = previous;
        previous.into()
    }

    #[inline]
    fn read<const N: usize>(&self, position: usize) -> [u8; N] {
        core::array::from_fn(|offset| self.bytes[position + offset])
    }

    /// Follows the hash chain from `candidate` in search of a match longer than `best`, and returns the best length.
    #[inline]
    pub fn longest_match(&mut self, mut candidate: usize, mut best: usize, effort: Effort) -> usize {
        let at = self.at % SIZE;
        let chain_limit = if best >= effort.good.into() { effort.chain_limit / 4 } else { effort.chain_limit };
        let nice_length = self.lookahead().min(effort.nice_length.into());
        let oldest = at.saturating_sub(MAX_DISTANCE);
        for _ in 0..chain_limit {
            // A longer match must agree in its last two bytes, which few candidates do, so those are tested first. When
            // `best` is 0, this test covers the byte before the match, as it does in zlib.
            let tail = best.min(MAX_MATCH);
            let start = candidate % SIZE;
            if self.read::<2>((start + tail).max(1) - 1) == self.read::<2>((at + tail).max(1) - 1) {
                let length = self.common_length(start, at);
                if length > best && length >= MIN_MATCH {
                    (self.match_start, best) = (start, length);
                    if length >= nice_length {
                        break;
                    }
                }
            }
            candidate = self.earlier[start % HALF].into();
            if candidate <= oldest {
                break;
            }
        }
        best.min(self.lookahead())
    }

    #[inline]
    fn common_length(&self, a: usize, b: usize) -> usize {
        let word = |position| u64::from_le_bytes(self.read(position));
        for offset in (0..MAX_MATCH).step_by(8) {
            let difference = word(a + offset) ^ word(b + offset);
            if difference != 0 {
                return (offset + difference.trailing_zeros() as usize / 8).min(MAX_MATCH);
            }
        }
        MAX_MATCH
    }
}
