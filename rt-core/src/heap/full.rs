//! The full collection, which slides every live object to the bottom of the region and keeps their order.
//!
//! 1. Mark: set a bit for every eight bytes of every reachable object.
//!    Then clear the weak references whose referents have none.
//! 2. Plan: note for each card where its first live byte goes. An object's new place is that plus the bits before it.
//! 3. Update the roots; then update and move each object, in one pass.
//!
//! The image heap's mortal objects are marked too, in a bitmap of their own, but never move. Step 3 empties the dead ones.
//!
//! The mark stack borrows the table of step 2. If it overflows, marked objects are scanned again from the lowest one
//! that was dropped.

use core::ops::Range;

use rimage_abi::image::{CARD_DIRTY, Header};

use super::cards::{CLEAN, REMEMBERED};
use super::references::{Special, Specials};
use super::{Heap, Mutators, Pass, Step};
use crate::memory::{ALIGNMENT, CARD_SIZE, Memory, Ref, SLOT_SIZE, Table};
use crate::unpaged::UNPAGED;

const WORD_BITS: usize = u64::BITS as usize;
/// How many bytes of an array are scanned before what they refer to.
const ARRAY_STEP: usize = 512;
/// Marks a stack entry as the next slot of the array in the entry below it.
const RESUMES: Ref = 1;

/// One word of bits for each card of a space.
#[derive(Clone, Copy)]
struct Marks {
    start: Ref,
    words: Table<u64>,
}

impl Marks {
    fn of_image(memory: Memory, header: &Header) -> Marks {
        let first = header.mortal_start as Ref / CARD_SIZE;
        let count = (header.mortal_end as Ref).div_ceil(CARD_SIZE) - first;
        // SAFETY: the image's data has such a table, by the contract of `Memory`.
        let words = unsafe { Table::new(memory.address(header.mortal_marks as Ref) as *mut u64, count) };
        Marks { start: first * CARD_SIZE, words }
    }

    #[inline]
    fn locate(self, at: Ref) -> (usize, usize) {
        ((at - self.start) / CARD_SIZE, at / ALIGNMENT % WORD_BITS)
    }

    fn words_of(self, range: &Range<Ref>) -> Range<usize> {
        if range.is_empty() { 0..0 } else { self.locate(range.start).0..self.locate(range.end - 1).0 + 1 }
    }

    #[inline]
    fn has(self, object: Ref) -> bool {
        let (word, bit) = self.locate(object);
        self.words.get(word) >> bit & 1 != 0
    }

    #[inline]
    fn set(self, object: Ref, size: usize) {
        let (mut word, mut bit) = self.locate(object);
        let mut left = size / ALIGNMENT;
        while left != 0 {
            let count = left.min(WORD_BITS - bit);
            self.words.set(word, self.words.get(word) | u64::MAX >> (WORD_BITS - count) << bit);
            (word, bit, left) = (word + 1, 0, left - count);
        }
    }

    /// The first marked object in a range that does not start inside one.
    #[inline]
    fn first_in(self, mut range: Range<Ref>) -> Option<Ref> {
        while range.start < range.end {
            let (word, bit) = self.locate(range.start);
            let bits = self.words.get(word) >> bit;
            if bits != 0 {
                return Some(range.start + bits.trailing_zeros() as usize * ALIGNMENT)
                    .filter(|&object| object < range.end);
            }
            range.start += (WORD_BITS - bit) * ALIGNMENT;
        }
        None
    }
}

struct Marker<'a> {
    mutators: &'a dyn Mutators,
    specials: Specials<'a>,
    clears_soft: bool,
    has_kept_soft: bool,
    /// The references whose referents were unmarked when they were scanned. The last links to itself.
    discovered: Ref,
    memory: Memory,
    marks: Marks,
    /// The image heap's objects that may die.
    mortal: Range<Ref>,
    mortal_marks: Marks,
    stack: Table<Ref>,
    depth: usize,
    /// The lowest marked object that may not have been scanned.
    dropped: Ref,
}

impl Marker<'_> {
    #[inline(always)]
    fn mark(&mut self, object: Ref) {
        if self.is_alive(object) {
            return;
        }
        let shape = self.memory.shape_of(object);
        self.marks_of(object).set(object, self.memory.size(object, shape));
        if !shape.has_references() && !shape.is_special() {
            return;
        }
        // One entry stays free, for an array that is popped to take two.
        if self.depth + 1 < self.stack.length() {
            self.push(object);
        } else {
            self.dropped = self.dropped.min(object);
        }
    }

    #[inline]
    fn push(&mut self, entry: Ref) {
        self.stack.set(self.depth, entry);
        self.depth += 1;
    }

    #[inline]
    fn pop(&mut self) -> Ref {
        self.depth -= 1;
        self.stack.get(self.depth)
    }

    #[inline(never)]
    fn drain(&mut self) {
        let memory = self.memory;
        while self.depth != 0 {
            let entry = self.pop();
            let (object, from) = if entry & RESUMES != 0 { (self.pop(), entry - RESUMES) } else { (entry, entry) };
            let shape = memory.shape_of(object);
            let step = from..from.saturating_add(ARRAY_STEP);
            if shape.is_array() && step.end < memory.elements(object).end {
                self.push(object);
                self.push(step.end | RESUMES);
            }
            let mut slots = memory.slots(object, shape).clip_elements(&step);
            if shape.is_special() && self.scan_special(object) {
                slots = slots.without_referent(self.specials.0.referent);
            }
            for slot in slots {
                self.mark(memory.load(slot));
            }
        }
    }

    /// True if the object has a referent that it must not keep alive.
    #[inline(never)]
    fn scan_special(&mut self, object: Ref) -> bool {
        match self.specials.classify(self.memory, object) {
            Special::StackOwner(0) => return false,
            Special::StackOwner(stack) => {
                let mutators = self.mutators;
                mutators.trace_stack(stack, &mut |root| {
                    self.mark_out_of_line(root);
                    root
                });
                return false;
            }
            Special::Soft if !self.clears_soft => {
                self.has_kept_soft = true;
                return false;
            }
            Special::Soft | Special::Weak => {}
        }
        let link = self.specials.discovered_slot(object);
        // After an overflow an object can be scanned twice.
        if !self.is_alive(self.memory.load(self.specials.referent_slot(object))) && self.memory.load(link) == 0 {
            self.memory.store(link, if self.discovered == 0 { object } else { self.discovered });
            self.discovered = object;
        }
        true
    }

    #[inline(always)]
    fn marks_of(&self, at: Ref) -> Marks {
        if at < self.marks.start { self.mortal_marks } else { self.marks }
    }

    /// Also for a slot, whether its object is.
    #[inline(always)]
    fn is_alive(&self, at: Ref) -> bool {
        if at >= self.marks.start {
            self.marks.has(at)
        } else {
            !self.mortal.contains(&at) || self.mortal_marks.has(at)
        }
    }

    fn clear_references(&self, pending: &mut Ref) {
        let mut reference = self.discovered;
        while reference != 0 {
            let link = self.specials.discovered_slot(reference);
            let next = self.memory.load(link);
            self.memory.store(link, 0);
            if !self.is_alive(self.memory.load(self.specials.referent_slot(reference))) {
                self.specials.clear(self.memory, reference, pending);
            }
            reference = if next == reference { 0 } else { next };
        }
    }

    #[inline(never)]
    fn mark_out_of_line(&mut self, object: Ref) {
        self.mark(object);
    }

    fn mark_from(&mut self, root: Ref) {
        self.mark_out_of_line(root);
        self.drain();
    }

    fn recover_from_overflow(&mut self, used: &[Range<Ref>]) {
        while self.dropped != Ref::MAX {
            let lowest = core::mem::replace(&mut self.dropped, Ref::MAX);
            for range in used.iter().chain([&self.mortal.clone()]) {
                let mut next = range.start.max(lowest);
                while let Some(object) = self.marks_of(range.start).first_in(next..range.end) {
                    let shape = self.memory.shape_of(object);
                    if shape.has_references() || shape.is_special() {
                        self.push(object);
                        self.drain();
                    }
                    next = object + self.memory.size(object, shape);
                }
            }
        }
    }
}

/// Where each marked object goes.
#[derive(Clone, Copy)]
struct Plan {
    marks: Marks,
    destinations: Table<Ref>,
    /// Nothing below this moves.
    first_moved: Ref,
}

impl Plan {
    fn new(marks: Marks, destinations: Table<Ref>, used: &[Range<Ref>], bottom: Ref) -> Plan {
        let (mut next, mut unplanned, mut first_moved) = (bottom, 0, marks.start);
        for words in used.iter().map(|range| marks.words_of(range)) {
            // Two ranges can share a card.
            for word in words.start.max(unplanned)..words.end {
                let bits = marks.words.get(word);
                if bits == u64::MAX && next == first_moved && marks.locate(next) == (word, 0) {
                    first_moved += CARD_SIZE;
                }
                destinations.set(word, next);
                next += bits.count_ones() as usize * ALIGNMENT;
                unplanned = word + 1;
            }
        }
        Plan { marks, destinations, first_moved }
    }

    #[inline]
    fn destination(self, object: Ref) -> Ref {
        if object < self.first_moved {
            return object;
        }
        let (word, bit) = self.marks.locate(object);
        self.destinations.get(word) + (self.marks.words.get(word) & ((1 << bit) - 1)).count_ones() as usize * ALIGNMENT
    }

    #[inline]
    fn update(self, memory: Memory, slot: Ref) {
        let object = memory.load(slot);
        if object >= self.first_moved {
            memory.store(slot, self.destination(object));
        }
    }
}

/// Afterwards the young space holds nothing alive, and no card of the old space is dirty. Gives whether
/// clearing soft references might have freed more.
pub(super) fn collect(heap: &mut Heap, mutators: &dyn Mutators, clears_soft: bool) -> bool {
    let (memory, start) = (heap.memory, heap.region.start);
    let used = [start..heap.old.top, heap.survivors.used(), heap.eden.used()];
    let marks = Marks { start, words: heap.marks };
    let clear_marks = || used.iter().flat_map(|range| marks.words_of(range)).for_each(|word| marks.words.set(word, 0));
    if UNPAGED {
        // Zeroing the whole table would slow every start.
        clear_marks();
    }
    let (image, header) = (heap.image, heap.header);
    let mortal = header.mortal_start as Ref..header.mortal_end as Ref;
    let mortal_marks = Marks::of_image(memory, header);
    mortal_marks.words_of(&mortal).for_each(|word| mortal_marks.words.set(word, 0));
    memory.fill(memory.cards(header.anchors_start as Ref..mortal.start), REMEMBERED);
    let scan_image = |visit: &mut dyn FnMut(Ref)| image.scan(memory, CARD_DIRTY | REMEMBERED, REMEMBERED, visit);

    let mut marker = Marker {
        mutators,
        specials: Specials(header),
        clears_soft,
        has_kept_soft: false,
        discovered: 0,
        memory,
        marks,
        mortal: mortal.clone(),
        mortal_marks,
        stack: heap.destinations,
        depth: 0,
        dropped: Ref::MAX,
    };
    heap.update_roots(mutators, Pass::Mark, &mut |object| {
        marker.mark_from(object);
        object
    });
    scan_image(&mut |slot| {
        if !mortal.contains(&slot) {
            marker.mark_from(memory.load(slot));
        }
    });
    marker.recover_from_overflow(&used);
    heap.observe(Step::Marked, 0);
    marker.clear_references(&mut heap.pending);
    heap.observe(Step::ClearedReferences, 0);

    // Under stress the bottom changes every time, so that even the oldest objects move.
    let has_room = heap.region.len() - heap.used() >= CARD_SIZE;
    let shift = if heap.settings.stress != 0 && has_room { heap.collections.full % 5 * 5 * ALIGNMENT } else { 0 };
    let plan = Plan::new(marks, heap.destinations, &used, start + shift);
    heap.observe(Step::Planned, 0);
    heap.update_roots(mutators, Pass::Relocate, &mut |object| plan.destination(object));
    scan_image(&mut |slot| if marker.is_alive(slot) { plan.update(memory, slot) } else { memory.store(slot, 0) });

    let mut old = heap.old;
    old.restart(shift);
    for range in &used {
        let mut next = range.start;
        while let Some(object) = marks.first_in(next..range.end) {
            let shape = memory.shape_of(object);
            let size = memory.size(object, shape);
            memory.slots(object, shape).for_each(|slot| plan.update(memory, slot));
            // Objects may only slide down, so the shift is applied to them all afterwards.
            let destination = old.append(size) - shift;
            if destination != object {
                memory.copy(object, destination, size);
            }
            next = object + size;
        }
    }
    if shift != 0 {
        memory.copy(start, start + shift, old.top - shift - start);
    }
    memory.fill(memory.cards(start..old.top.max(heap.old.top)), CLEAN);
    if !UNPAGED {
        clear_marks();
    }
    heap.old = old;
    marker.has_kept_soft
}

const _: () = assert!(CARD_SIZE == ALIGNMENT * WORD_BITS && ARRAY_STEP.is_multiple_of(SLOT_SIZE));
