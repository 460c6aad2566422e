//! Level 0: blocks that hold the input as it is.

use super::window::{HALF, SIZE};
use super::{Deflater, Flush, PAUSE_AFTER, Progress, Streams, block};

const MAX_STORED: usize = 0xffff;

impl Deflater {
    pub(super) fn store(&mut self, streams: &mut Streams, flush: Flush) -> Progress {
        if let Some(progress) = self.store_directly(streams, flush) {
            return progress;
        }
        let has_all = |streams: &Streams| flush != Flush::None && streams.input_left() == 0;
        if has_all(streams) && flush != Flush::Finish && self.window.block_length() == 0 {
            return Progress::Flushed;
        }

        // The output has no room for a block worth its header, so the input waits in the window.
        if streams.input_left() > SIZE - self.window.end && self.window.block_start >= HALF as isize {
            self.slide_unindexed();
        }
        self.keep(streams, SIZE - self.window.end);
        let (waiting, most) = (self.window.block_length(), SIZE - self.stored_header_size());
        if waiting >= HALF || has_all(streams) && (waiting > 0 || flush == Flush::Finish) {
            let length = waiting.min(most);
            self.has_ended = flush == Flush::Finish && streams.input_left() == 0 && length == waiting;
            block::start_stored(length, self.has_ended, &mut self.pending);
            self.pending.put_bytes(&self.window.bytes[self.window.block_start as usize..][..length]);
            self.window.block_start += length as isize;
            self.pending.drain(streams);
        }
        Progress::Stalled
    }

    /// Writes the blocks that the output has room for and that are large, or that a flush asks for.
    fn store_directly(&mut self, streams: &mut Streams, flush: Flush) -> Option<Progress> {
        let offered = streams.input_left();
        while let Some(room) = streams.output_left().checked_sub(self.stored_header_size()) {
            if offered - streams.input_left() >= PAUSE_AFTER {
                return Some(Progress::Paused);
            }
            let waiting = self.window.block_length();
            let available = waiting + streams.input_left();
            let length = available.min(room).min(MAX_STORED);
            let is_last = flush == Flush::Finish && length == available;
            if length < HALF && !is_last && (length == 0 || flush == Flush::None || length < available) {
                break;
            }
            block::start_stored(length, is_last, &mut self.pending);
            self.pending.drain(streams);
            let mut left = length;
            while left > 0 {
                if self.window.block_length() == 0 {
                    if self.window.end == SIZE {
                        self.slide_unindexed();
                    }
                    self.keep(streams, left.min(SIZE - self.window.end));
                }
                let count = left.min(self.window.block_length());
                streams.write(&self.window.bytes[self.window.block_start as usize..][..count]);
                self.window.block_start += count as isize;
                left -= count;
            }
            if is_last {
                self.has_ended = true;
                return Some(Progress::Ended);
            }
        }
        None
    }

    fn stored_header_size(&self) -> usize {
        (self.pending.bit_count() + 3).div_ceil(8) + 4
    }

    /// Takes input into the window, where a later level can refer to it.
    fn keep(&mut self, streams: &mut Streams, most: usize) {
        let count = self.take(streams, most);
        self.window.at += count;
        self.window.unindexed = (self.window.unindexed + count).min(HALF);
    }

    fn slide_unindexed(&mut self) {
        self.window.slide_bytes();
        self.owed_slides = (self.owed_slides + 1).min(2);
    }
}
