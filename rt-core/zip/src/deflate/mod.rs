//! A DEFLATE encoder (RFC 1950 and 1951) that makes the choices of zlib 1.3, and so its bytes.
//!
//! The format leaves open how to search for matches, where to end a block, and which of several equally short codes to
//! use. Every constant and comparison that decides one of those is therefore fixed: a "better" one changes the output.

mod block;
mod huffman;
mod matching;
mod stored;
mod streams;
mod window;

use alloc::boxed::Box;
use core::alloc::Layout;

use block::Block;
use matching::NO_MATCH;
use streams::Pending;
pub use streams::Streams;
use window::{HALF, MIN_MATCH, Window};

use crate::adler32;

/// A call pauses once it has taken this much input, so that a collection need not wait for it.
const PAUSE_AFTER: usize = 32 << 10;
const DEFAULT_LEVEL: u8 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Strategy {
    Default = 0,
    Filtered,
    HuffmanOnly,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    /// At most 9.
    level: u8,
    strategy: Strategy,
}

impl Settings {
    /// From the constants of `java.util.zip.Deflater`.
    pub fn from_java(level: i32, strategy: u32) -> Settings {
        let strategy = [Strategy::Default, Strategy::Filtered, Strategy::HuffmanOnly][strategy.min(2) as usize];
        Settings { level: u8::try_from(level).map_or(DEFAULT_LEVEL, |level| level.min(9)), strategy }
    }

    /// Identifies the way of encoding. Input that was taken under one method is flushed before another takes over.
    fn method(self) -> (Strategy, bool, bool) {
        (self.strategy, self.level > 0, self.level > 3)
    }

    fn effort(self) -> Effort {
        let level = usize::from(self.level);
        Effort {
            good: [0, 4, 4, 4, 4, 8, 8, 8, 32, 32][level],
            lazy_limit: [0, 4, 5, 6, 4, 16, 16, 32, 128, 258][level],
            nice_length: [0, 8, 16, 32, 16, 32, 128, 128, 258, 258][level],
            chain_limit: [0, 4, 8, 32, 16, 32, 128, 256, 1024, 4096][level],
        }
    }
}

/// How hard a level searches.
#[derive(Clone, Copy)]
struct Effort {
    /// With a match this long in hand, only a quarter of the hash chain is searched.
    good: u16,
    /// Lazy levels do not try to beat a match this long. Greedy ones do not index the inside of a longer one.
    lazy_limit: u16,
    /// A match this long ends the search.
    nice_length: u16,
    chain_limit: u16,
}

/// The kinds of flush, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Flush {
    None = 0,
    /// Ends the block, which may leave some bits behind.
    Block,
    Sync,
    Full,
    Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The stream waits for more input, or for room in the output.
    Waiting,
    /// The call has paused for a safepoint. Repeating it with the rest of both ranges continues the work.
    Paused,
    /// The settings cannot change until there is room for the input that came before.
    Unchanged,
    Finished,
    /// The stream was ending, and the call did not ask to finish.
    Misused,
}

enum Progress {
    Stalled,
    Paused,
    Flushed,
    Ended,
}

/// A value of all zeros is valid, so this large structure can be allocated in place and is never on the stack.
pub struct Deflater {
    window: Window,
    block: Block,
    pending: Pending,
    settings: Settings,
    effort: Effort,
    /// Without zlib's header and trailer.
    is_raw: bool,
    checksum: u32,
    has_begun: bool,
    has_ended: bool,
    has_trailer: bool,
    /// A flush that is no stronger than the last one, with no new input, does nothing...
    last_flush: Flush,
    /// ...unless the last one did not complete.
    is_flush_open: bool,
    /// Lazy matching has yet to encode the byte before the window's position, where a match of this length starts.
    holds_byte: bool,
    held_length: usize,
    /// What the last lazy step had to beat, or 0 if it took that match. Greedy steps after a change of level start
    /// their searches from it, as zlib's do.
    beaten_length: usize,
    /// How often the window has slid at level 0, which does not update the index. Two slides empty the index, so the
    /// count stops there.
    owed_slides: u8,
}

impl Deflater {
    /// Returns `None` if there is no memory.
    pub fn new(settings: Settings, is_raw: bool) -> Option<Box<Deflater>> {
        // SAFETY: the type is not empty, and zeros are a value of each of its fields.
        let mut deflater = unsafe {
            let memory = core::ptr::NonNull::new(alloc::alloc::alloc_zeroed(Layout::new::<Deflater>()))?;
            Box::<Deflater>::from_raw(memory.as_ptr().cast())
        };
        (deflater.settings, deflater.effort, deflater.is_raw) = (settings, settings.effort(), is_raw);
        deflater.reset();
        Some(deflater)
    }

    pub fn reset(&mut self) {
        self.window.clear();
        self.block.clear();
        self.pending.clear();
        (self.has_begun, self.has_ended, self.has_trailer) = (false, false, false);
        (self.checksum, self.is_flush_open) = (1, true);
        self.forget_match();
    }

    fn forget_match(&mut self) {
        (self.holds_byte, self.held_length, self.beaten_length) = (false, NO_MATCH, NO_MATCH);
    }

    /// The Adler-32 checksum of the input so far or, before there is any input, of the dictionary.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Returns false if it is too late to set a dictionary.
    pub fn set_dictionary(&mut self, mut dictionary: &[u8]) -> bool {
        if !self.is_raw && self.has_begun || self.window.lookahead() > 0 {
            return false;
        }
        if !self.is_raw {
            self.checksum = adler32(self.checksum, dictionary);
        }
        if dictionary.len() >= HALF {
            self.window.clear();
            dictionary = &dictionary[dictionary.len() - HALF..];
        }
        while !dictionary.is_empty() {
            let part;
            (part, dictionary) = dictionary.split_at(self.window.make_room().min(dictionary.len()));
            self.window.append(part);
            self.window.at = self.window.end;
            self.window.unindexed += part.len();
            self.window.catch_up();
        }
        self.window.unindexed = self.window.unindexed.min(MIN_MATCH - 1);
        self.window.block_start = self.window.at as isize;
        self.forget_match();
        true
    }

    /// Changes the settings, after encoding under the old ones all the input that is offered, if the method changes.
    pub fn change(&mut self, streams: &mut Streams, settings: Settings) -> Outcome {
        if self.has_begun && settings.method() != self.settings.method() {
            match self.deflate(streams, Flush::Block) {
                outcome @ (Outcome::Paused | Outcome::Misused) => return outcome,
                _ if streams.input_left() + self.window.block_length() + self.window.lookahead() > 0 => {
                    return Outcome::Unchanged;
                }
                _ => {}
            }
        }
        if settings.level != 0 {
            (0..core::mem::take(&mut self.owed_slides)).for_each(|_| self.window.slide_index());
        }
        (self.settings, self.effort) = (settings, settings.effort());
        Outcome::Waiting
    }

    pub fn deflate(&mut self, streams: &mut Streams, flush: Flush) -> Outcome {
        if self.has_ended && flush != Flush::Finish {
            return Outcome::Misused;
        }
        if streams.output_left() == 0 {
            return Outcome::Waiting;
        }
        let is_repeat = !self.is_flush_open && flush <= self.last_flush && flush != Flush::Finish;
        if is_repeat && self.pending.is_empty() && streams.input_left() == 0 {
            self.last_flush = flush;
            return Outcome::Waiting;
        }
        self.last_flush = flush;
        let outcome = self.advance(streams, flush);
        self.is_flush_open = streams.output_left() == 0 || outcome == Outcome::Paused;
        outcome
    }

    fn advance(&mut self, streams: &mut Streams, flush: Flush) -> Outcome {
        if !self.pending.is_empty() {
            self.pending.drain(streams);
            if streams.output_left() == 0 {
                return Outcome::Waiting;
            }
        }
        if self.has_ended && streams.input_left() > 0 {
            return Outcome::Waiting;
        }
        if !core::mem::replace(&mut self.has_begun, true) && !self.is_raw {
            self.write_header();
            self.pending.drain(streams);
            if !self.pending.is_empty() {
                return Outcome::Waiting;
            }
        }
        if !self.has_ended {
            if flush == Flush::None && streams.input_left() + self.window.lookahead() == 0 {
                return Outcome::Waiting;
            }
            match if self.settings.level == 0 { self.store(streams, flush) } else { self.compress(streams, flush) } {
                Progress::Stalled => return Outcome::Waiting,
                Progress::Paused => return Outcome::Paused,
                Progress::Flushed => return self.mark_flush(streams, flush),
                Progress::Ended => {}
            }
        }
        if !core::mem::replace(&mut self.has_trailer, true) && !self.is_raw {
            self.pending.put_bytes(&self.checksum.to_be_bytes());
            self.pending.drain(streams);
        }
        if self.pending.is_empty() { Outcome::Finished } else { Outcome::Waiting }
    }

    /// An empty stored block brings the output to a byte's end.
    fn mark_flush(&mut self, streams: &mut Streams, flush: Flush) -> Outcome {
        if flush != Flush::Block {
            block::start_stored(0, false, &mut self.pending);
        }
        if flush == Flush::Full {
            self.window.clear();
        }
        self.pending.drain(streams);
        Outcome::Waiting
    }

    fn write_header(&mut self) {
        const DEFLATE_WITH_32K_WINDOW: u16 = 0x7800;
        let effort = match (self.settings.strategy, self.settings.level) {
            (Strategy::HuffmanOnly, _) | (_, ..2) => 0,
            (_, ..DEFAULT_LEVEL) => 1,
            (_, DEFAULT_LEVEL) => 2,
            _ => 3,
        };
        let has_dictionary = self.window.at > 0;
        let header = DEFLATE_WITH_32K_WINDOW | effort << 6 | u16::from(has_dictionary) << 5;
        self.pending.put_bytes(&(header + 31 - header % 31).to_be_bytes());
        if has_dictionary {
            self.pending.put_bytes(&self.checksum.to_be_bytes());
        }
        self.checksum = 1;
    }

    /// Moves input to the window, and returns the count.
    fn take(&mut self, streams: &mut Streams, most: usize) -> usize {
        let input = streams.read(most);
        if !self.is_raw {
            self.checksum = adler32(self.checksum, input);
        }
        self.window.append(input);
        input.len()
    }
}
