//! Collects literals and matches, and writes them as the shortest of the three kinds of block (RFC 1951, section 3.2).

use super::huffman::{Code, MAX_BITS};
use super::streams::Pending;
use super::window::{MAX_MATCH, MIN_MATCH};

const CAPACITY: usize = 16383;
const END_OF_BLOCK: usize = 256;
const LITERALS_AND_LENGTHS: usize = 288;
const DISTANCES: usize = 30;

/// The alphabet in which a block's header gives the lengths of its codes.
const HEADER_SYMBOLS: usize = 19;
const HEADER_MAX_BITS: usize = 7;
const HEADER_ORDER: [usize; HEADER_SYMBOLS] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

const STORED: u32 = 0;
const FIXED: u32 = 1;
const DYNAMIC: u32 = 2;

static FIXED_LITERALS: Code<LITERALS_AND_LENGTHS> = {
    let mut lengths = [8; LITERALS_AND_LENGTHS];
    let mut symbol = 144;
    while symbol < 280 {
        lengths[symbol] = if symbol < END_OF_BLOCK { 9 } else { 7 };
        symbol += 1;
    }
    Code::from_lengths(lengths)
};
static FIXED_DISTANCES: Code<DISTANCES> = Code::from_lengths([5; DISTANCES]);

/// A symbol, and the bits that follow its code.
#[derive(Clone, Copy)]
struct Symbol {
    number: usize,
    extra: u32,
    extra_bits: u32,
}

impl Symbol {
    fn plain(number: usize) -> Symbol {
        Symbol { number, extra: 0, extra_bits: 0 }
    }

    /// Lengths and distances are coded like floating-point numbers, whose mantissa has this many bits.
    #[inline]
    fn ranged(first: usize, value: u32, mantissa: u32) -> Symbol {
        let extra_bits = (value | 1 << mantissa).ilog2() - mantissa;
        let number = first + ((extra_bits << mantissa) + (value >> extra_bits)) as usize;
        Symbol { number, extra: value & ((1 << extra_bits) - 1), extra_bits }
    }

    #[inline]
    fn length(beyond_minimum: u8) -> Symbol {
        match usize::from(beyond_minimum) + MIN_MATCH {
            MAX_MATCH => Symbol::plain(285),
            _ => Symbol::ranged(END_OF_BLOCK + 1, beyond_minimum.into(), 2),
        }
    }

    #[inline]
    fn distance(distance: u16) -> Symbol {
        Symbol::ranged(0, u32::from(distance) - 1, 1)
    }

    #[inline]
    fn write<const N: usize>(self, code: &Code<N>, pending: &mut Pending) {
        let length = u32::from(code.lengths[self.number]);
        pending.put_bits(u32::from(code.patterns[self.number]) | self.extra << length, length + self.extra_bits);
    }
}

/// The literals and matches of the current block. A value of all zeros is an empty block.
pub(super) struct Block {
    /// Zero for a literal.
    distances: [u16; CAPACITY],
    /// The literal, or how far the match's length is above the minimum.
    values: [u8; CAPACITY],
    size: usize,
    literal_counts: [u16; LITERALS_AND_LENGTHS],
    distance_counts: [u16; DISTANCES],
    extra_bits: usize,
}

impl Block {
    pub fn clear(&mut self) {
        (self.size, self.extra_bits) = (0, 0);
        self.literal_counts.fill(0);
        self.distance_counts.fill(0);
    }

    pub fn is_empty(&self) -> bool {
        self.size == 0
    }

    pub fn is_full(&self) -> bool {
        self.size == CAPACITY
    }

    #[inline]
    pub fn add_literal(&mut self, byte: u8) {
        (self.distances[self.size], self.values[self.size]) = (0, byte);
        self.size += 1;
        self.literal_counts[usize::from(byte)] += 1;
    }

    #[inline]
    pub fn add_match(&mut self, distance: usize, length: usize) {
        let (distance, value) = (distance as u16, (length - MIN_MATCH) as u8);
        (self.distances[self.size], self.values[self.size]) = (distance, value);
        self.size += 1;
        let (length, distance) = (Symbol::length(value), Symbol::distance(distance));
        self.literal_counts[length.number] += 1;
        self.distance_counts[distance.number] += 1;
        self.extra_bits += (length.extra_bits + distance.extra_bits) as usize;
    }

    /// Writes the block. `source` is the input that it encodes, if the window still holds that.
    pub fn write(&mut self, source: Option<&[u8]>, is_last: bool, pending: &mut Pending) {
        self.literal_counts[END_OF_BLOCK] = 1;
        let literals = Code::for_counts(&self.literal_counts, MAX_BITS);
        let distances = Code::for_counts(&self.distance_counts, MAX_BITS);
        let header = Header::new(literals.used_lengths(), distances.used_lengths());

        let bytes = |literals: &Code<LITERALS_AND_LENGTHS>, distances: &Code<DISTANCES>, header_bits: usize| {
            let code_bits = literals.cost(&self.literal_counts) + distances.cost(&self.distance_counts);
            (3 + header_bits + code_bits + self.extra_bits).div_ceil(8)
        };
        let (fixed, dynamic) = (bytes(&FIXED_LITERALS, &FIXED_DISTANCES, 0), bytes(&literals, &distances, header.bits));
        match source {
            Some(source) if source.len() + 4 <= fixed.min(dynamic) => {
                start_stored(source.len(), is_last, pending);
                pending.put_bytes(source);
            }
            _ if fixed <= dynamic => {
                start(FIXED, is_last, pending);
                self.write_symbols(&FIXED_LITERALS, &FIXED_DISTANCES, pending);
            }
            _ => {
                start(DYNAMIC, is_last, pending);
                header.write(pending);
                self.write_symbols(&literals, &distances, pending);
            }
        }
        if is_last {
            pending.pad_to_byte();
        }
        self.clear();
    }

    fn write_symbols(&self, literals: &Code<LITERALS_AND_LENGTHS>, distances: &Code<DISTANCES>, pending: &mut Pending) {
        for (&distance, &value) in self.distances[..self.size].iter().zip(&self.values) {
            if distance == 0 {
                Symbol::plain(value.into()).write(literals, pending);
            } else {
                Symbol::length(value).write(literals, pending);
                Symbol::distance(distance).write(distances, pending);
            }
        }
        Symbol::plain(END_OF_BLOCK).write(literals, pending);
    }
}

fn start(kind: u32, is_last: bool, pending: &mut Pending) {
    pending.put_bits(kind << 1 | u32::from(is_last), 3);
}

/// Writes what comes before the bytes of a stored block.
pub(super) fn start_stored(length: usize, is_last: bool, pending: &mut Pending) {
    start(STORED, is_last, pending);
    pending.pad_to_byte();
    pending.put_bits(length as u32 | !(length as u32) << 16, 32);
}

/// The description of a dynamic block's two codes.
struct Header<'a> {
    literals: &'a [u8],
    distances: &'a [u8],
    code: Code<HEADER_SYMBOLS>,
    /// How many of [`HEADER_ORDER`] are sent.
    sent: usize,
    bits: usize,
}

impl<'a> Header<'a> {
    fn new(literals: &'a [u8], distances: &'a [u8]) -> Header<'a> {
        let (mut counts, mut extra_bits) = ([0; HEADER_SYMBOLS], 0);
        for lengths in [literals, distances] {
            describe(lengths, &mut |symbol| {
                counts[symbol.number] += 1;
                extra_bits += symbol.extra_bits as usize;
            });
        }
        let code = Code::for_counts(&counts, HEADER_MAX_BITS);
        let sent = HEADER_ORDER.iter().rposition(|&symbol| code.lengths[symbol] != 0).map_or(0, |last| last + 1).max(4);
        let bits = 5 + 5 + 4 + 3 * sent + code.cost(&counts) + extra_bits;
        Header { literals, distances, code, sent, bits }
    }

    fn write(&self, pending: &mut Pending) {
        pending.put_bits((self.literals.len() - (END_OF_BLOCK + 1)) as u32, 5);
        pending.put_bits(self.distances.len() as u32 - 1, 5);
        pending.put_bits(self.sent as u32 - 4, 4);
        HEADER_ORDER[..self.sent].iter().for_each(|&symbol| pending.put_bits(self.code.lengths[symbol].into(), 3));
        for lengths in [self.literals, self.distances] {
            describe(lengths, &mut |symbol| symbol.write(&self.code, pending));
        }
    }
}

/// Run-length encodes the lengths of a code.
fn describe(lengths: &[u8], emit: &mut dyn FnMut(Symbol)) {
    for run in lengths.chunk_by(|a, b| a == b) {
        let length = usize::from(run[0]);
        let mut left = run.len() as u32;
        if length != 0 {
            emit(Symbol::plain(length));
            left -= 1;
        }
        while left >= 3 {
            let (number, least, extra_bits) = match (length, left) {
                (1.., _) => (16, 3, 2),
                (0, ..=10) => (17, 3, 3),
                (0, _) => (18, 11, 7),
            };
            let extra = (left - least).min((1 << extra_bits) - 1);
            emit(Symbol { number, extra, extra_bits });
            left -= least + extra;
        }
        (0..left).for_each(|_| emit(Symbol::plain(length)));
    }
}
