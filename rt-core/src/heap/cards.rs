//! Finds the slots that the write barrier has marked, in the old space and in the image heap.

use core::ops::Range;

use crate::memory::{ALIGNMENT, CARD_SIZE, Memory, Ref, Table};

pub const CLEAN: u8 = 0;
/// A card of the image heap that refers to the old space alone. Only a full collection looks at it.
pub const REMEMBERED: u8 = 2;

/// Objects without gaps between them, and the means to start walking them at any card.
#[derive(Clone, Copy)]
pub struct CardedSpace {
    /// The start of the first card.
    start: Ref,
    pub top: Ref,
    /// For each card, the object that holds its first byte; for the first card, the first object. Places are
    /// divided by the alignment.
    first_objects: Table<u32>,
}

impl CardedSpace {
    pub fn new(objects: Range<Ref>, first_objects: Table<u32>) -> CardedSpace {
        CardedSpace { start: objects.start, top: objects.end, first_objects }
    }

    pub fn objects(self) -> Range<Ref> {
        if self.top == self.start { 0..0 } else { self.first_objects.get(0) as usize * ALIGNMENT..self.top }
    }

    /// Goes on with a larger table.
    pub fn move_table(&mut self, table: Table<u32>) {
        (0..(self.top - self.start).div_ceil(CARD_SIZE)).for_each(|card| table.set(card, self.first_objects.get(card)));
        self.first_objects = table;
    }

    /// Forgets every object. The next one goes `offset` bytes into the first card.
    pub fn restart(&mut self, offset: usize) {
        self.top = self.start + offset;
        self.first_objects.set(0, (self.top / ALIGNMENT) as u32);
    }

    /// The caller has made sure that there is room.
    #[inline]
    pub fn append(&mut self, size: usize) -> Ref {
        let object = self.top;
        self.top += size;
        let mut card = (object - self.start).div_ceil(CARD_SIZE);
        while card * CARD_SIZE < self.top - self.start {
            self.first_objects.set(card, (object / ALIGNMENT) as u32);
            card += 1;
        }
        object
    }

    /// Visits every slot under a card that has a bit of `wanted`, having set that card to `visited`.
    #[inline(always)]
    pub fn scan(self, memory: Memory, wanted: u8, visited: u8, mut visit: impl FnMut(Ref)) {
        let cards = memory.cards(self.start..self.top);
        let mut card = cards.start;
        while card < cards.end {
            // The table ends on a multiple of eight, so a whole word can always be read.
            if card.is_multiple_of(8) && memory.read::<u64>(card) & u64::from_ne_bytes([wanted; 8]) == 0 {
                card += 8;
                continue;
            }
            if memory.read::<u8>(card) & wanted != 0 {
                memory.write(card, visited);
                let start = memory.covered_by(card);
                let covered = start..self.top.min(start + CARD_SIZE);
                let mut object = self.first_objects.get(card - cards.start) as usize * ALIGNMENT;
                while object < covered.end {
                    let shape = memory.shape_of(object);
                    for slot in memory.slots(object, shape).clip_elements(&covered) {
                        if covered.contains(&slot) {
                            visit(slot);
                        }
                    }
                    object += memory.size(object, shape);
                }
            }
            card += 1;
        }
    }
}
