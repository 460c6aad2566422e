//! The three ways to turn input into literals and matches.

use super::window::{MAX_DISTANCE, MIN_LOOKAHEAD, MIN_MATCH};
use super::{Deflater, Flush, PAUSE_AFTER, Progress, Strategy, Streams};

/// Beyond this, a match of three bytes costs more than its literals.
const TOO_FAR: usize = 4096;
/// The longest match that [`Strategy::Filtered`] drops.
const FILTERED_LENGTH: usize = 5;
pub(super) const NO_MATCH: usize = MIN_MATCH - 1;

impl Deflater {
    pub(super) fn compress(&mut self, streams: &mut Streams, flush: Flush) -> Progress {
        let stop = match (self.settings.strategy, self.settings.level) {
            (Strategy::HuffmanOnly, _) => self.run(streams, flush, 1, Self::step_literally),
            (_, ..=3) => self.run(streams, flush, MIN_LOOKAHEAD, Self::step_greedily),
            _ => self.run(streams, flush, MIN_LOOKAHEAD, Self::step_lazily),
        };
        if let Some(progress) = stop {
            return progress;
        }
        if core::mem::take(&mut self.holds_byte) {
            self.block.add_literal(self.window.bytes[self.window.at - 1]);
        }
        let is_indexed = self.settings.strategy != Strategy::HuffmanOnly;
        self.window.unindexed = if is_indexed { self.window.at.min(MIN_MATCH - 1) } else { 0 };
        self.has_ended = flush == Flush::Finish;
        if self.has_ended || !self.block.is_empty() {
            self.write_block(streams, self.window.at);
        }
        match (streams.output_left(), self.has_ended) {
            (0, _) => Progress::Stalled,
            (_, true) => Progress::Ended,
            (_, false) => Progress::Flushed,
        }
    }

    /// Steps through the input. Returns `None` if all of it is encoded and a flush is due.
    #[inline(always)]
    fn run(
        &mut self,
        streams: &mut Streams,
        flush: Flush,
        lookahead: usize,
        step: impl Fn(&mut Self),
    ) -> Option<Progress> {
        let offered = streams.input_left();
        loop {
            if self.window.lookahead() < lookahead {
                if offered - streams.input_left() >= PAUSE_AFTER && streams.input_left() > 0 {
                    return Some(Progress::Paused);
                }
                self.fill(streams);
                if self.window.lookahead() < lookahead && flush == Flush::None {
                    return Some(Progress::Stalled);
                }
                if self.window.lookahead() == 0 {
                    return None;
                }
            }
            step(self);
            if self.block.is_full() {
                self.write_block(streams, self.window.at - usize::from(self.holds_byte));
                if streams.output_left() == 0 {
                    return Some(Progress::Stalled);
                }
            }
        }
    }

    fn fill(&mut self, streams: &mut Streams) {
        loop {
            let room = self.window.make_room();
            if streams.input_left() == 0 {
                return;
            }
            self.take(streams, room);
            self.window.catch_up();
            if self.window.lookahead() >= MIN_LOOKAHEAD || streams.input_left() == 0 {
                return;
            }
        }
    }

    fn write_block(&mut self, streams: &mut Streams, end: usize) {
        let source = usize::try_from(self.window.block_start).ok().map(|start| &self.window.bytes[start..end]);
        self.block.write(source, self.has_ended, &mut self.pending);
        self.window.block_start = end as isize;
        self.pending.drain(streams);
    }

    /// Indexes the current position, and returns an earlier one within reach that may match it.
    #[inline]
    fn candidate(&mut self) -> Option<usize> {
        let at = self.window.at;
        let candidate = if self.window.lookahead() >= MIN_MATCH { self.window.index(at) } else { 0 };
        (candidate != 0 && at.wrapping_sub(candidate).wrapping_sub(1) < MAX_DISTANCE).then_some(candidate)
    }

    #[inline]
    fn step_literally(&mut self) {
        self.block.add_literal(self.window.bytes[self.window.at]);
        self.window.at += 1;
        self.held_length = 0;
    }

    /// Takes the match at this position, if there is one.
    #[inline]
    fn step_greedily(&mut self) {
        let (effort, least) = (self.effort, self.beaten_length);
        let found = self.candidate().map(|candidate| self.window.longest_match(candidate, least, effort));
        let length = found.unwrap_or(self.held_length);
        if length < MIN_MATCH {
            self.step_literally();
            self.held_length = length;
            return;
        }
        self.held_length = 0;
        let at = self.window.at;
        self.block.add_match(at - self.window.match_start, length);
        self.window.at += length;
        if length <= effort.lazy_limit.into() && self.window.lookahead() >= MIN_MATCH {
            (at + 1..at + length).for_each(|position| _ = self.window.index(position));
        }
    }

    /// Lazy matching takes the match at the previous position, unless this position has a longer one.
    #[inline]
    fn step_lazily(&mut self) {
        let (at, effort) = (self.window.at, self.effort);
        let (held_length, held_start) = (self.held_length, self.window.match_start);
        let mut length = NO_MATCH;
        if let Some(candidate) = self.candidate().filter(|_| held_length < effort.lazy_limit.into()) {
            length = self.window.longest_match(candidate, held_length, effort);
            let is_far = length == MIN_MATCH && at.wrapping_sub(self.window.match_start) > TOO_FAR;
            if is_far || length <= FILTERED_LENGTH && self.settings.strategy == Strategy::Filtered {
                length = NO_MATCH;
            }
        }
        if held_length >= MIN_MATCH && length <= held_length {
            self.block.add_match((at - 1).wrapping_sub(held_start), held_length);
            self.window.at = at - 1 + held_length;
            let indexable = self.window.end.saturating_sub(MIN_MATCH - 1);
            (at + 1..self.window.at.min(indexable)).for_each(|position| _ = self.window.index(position));
            (self.holds_byte, self.held_length, self.beaten_length) = (false, NO_MATCH, 0);
        } else {
            if self.holds_byte {
                self.block.add_literal(self.window.bytes[at - 1]);
            }
            (self.holds_byte, self.held_length, self.beaten_length) = (true, length, held_length);
            self.window.at += 1;
        }
    }
}
