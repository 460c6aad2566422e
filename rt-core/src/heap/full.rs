//! The full collection, a sliding mark-compact. It moves every live object towards the bottom of the region, and keeps
//! the objects in their order.
//!
//! 1. Mark: in a bitmap with one bit for every eight bytes, set all the bits of each reachable object. Then clear the
//!    weak references whose referents are unmarked.
//! 2. Plan: record for each card where its first live byte will go. An object's new offset is that destination plus
//!    eight bytes for each marked bit before the object in its card, so objects need no forwarding pointers.
//! 3. Compact: update the roots, and then update and move each object in one pass.
//!
//! While an object is pinned, all that lies below it counts as live, and so stays in place.
//!
//! Some objects of the image heap are mortal: they can become unreachable, and must not keep other objects alive then.
//! They are marked in a bitmap of their own, but never move. Step 3 clears the slots of the dead ones.
//!
//! The mark stack borrows the memory of step 2's table. If the stack overflows, the marker drops the object, and later
//! rescans all marked objects from the lowest one that it dropped.

use core::ops::Range;

use rimage_abi::image::{CARD_DIRTY, Header};

use super::cards::{CLEAN, REMEMBERED};
use super::references::{Special, Specials};
use super::{Heap, IS_OPEN, Mutators, Pass, Step, Types};
use crate::memory::{ALIGNMENT, CARD_SIZE, Memory, Ref, SLOT_SIZE, Table};
use crate::unpaged::UNPAGED;

const WORD_BITS: usize = u64::BITS as usize;
/// An array is scanned in steps of this many bytes, so that a large one does not flood the mark stack.
const ARRAY_STEP: usize = 512;
/// This bit tags an entry of the mark stack as the slot at which to resume scanning the array in the entry below it.
const RESUMES: Ref = 1;

/// The mark bitmap of a space. It has one word for each card.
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

    /// Returns the first marked object in a range. The range must not start inside an object.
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
    /// The list of weak references whose referents were still unmarked when they were scanned. It is linked through
    /// their `discovered` fields, and the last one links to itself.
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
        if IS_OPEN && self.memory.read::<u32>(object) >= self.specials.0.type_count {
            self.mark_out_of_line(Types { memory: self.memory, header: self.specials.0 }.mirror_of(object));
        }
        if !shape.has_references() && !shape.is_special() {
            return;
        }
        // One entry always stays free, because popping an array may push two entries.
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

    /// Scans a `Reference` or the owner of a stack. Returns true if the object has a referent that it must not keep
    /// alive.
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

    /// Whether an object is marked or immortal. For the offset of a slot, it answers for the object that contains the
    /// slot.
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

/// Marks the dead objects that start in the range, so that the live ones among them have nowhere to slide. Their slots
/// are cleared, and no collection traces them, since nothing refers to them.
#[cold]
fn keep_in_place(memory: Memory, marks: Marks, mut objects: Range<Ref>) {
    while !objects.is_empty() {
        let (object, shape) = (objects.start, memory.shape_of(objects.start));
        let size = memory.size(object, shape);
        if !marks.has(object) {
            memory.slots(object, shape).for_each(|slot| memory.store(slot, 0));
            marks.set(object, size);
        }
        objects.start += size;
    }
}

/// Collects the whole heap. Afterwards the young space holds no live object, and no card of the old space is dirty.
/// Returns whether clearing soft references might have freed more.
pub(super) fn collect(heap: &mut Heap, mutators: &dyn Mutators, clears_soft: bool) -> bool {
    let (memory, start) = (heap.memory, heap.region.start);
    let used = [start..heap.old.top, heap.survivors.used(), heap.eden.used()];
    let marks = Marks { start, words: heap.marks };
    let clear_marks = || used.iter().flat_map(|range| marks.words_of(range)).for_each(|word| marks.words.set(word, 0));
    if UNPAGED {
        // Unpaged memory does not start as zeros, and zeroing the whole bitmap would slow every start.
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
    if IS_OPEN {
        Types { memory, header }.update_mirrors(&mut |mirror| if marker.is_alive(mirror) { mirror } else { 0 });
    }
    heap.observe(Step::ClearedReferences, 0);

    // In stress mode each collection compacts to a different bottom, so that even the oldest objects move.
    let has_room = heap.region.len() - heap.used() >= CARD_SIZE;
    let mut shift = if heap.settings.stress != 0 && has_room { heap.collections.full % 5 * 5 * ALIGNMENT } else { 0 };
    if heap.pinned >= start {
        shift = heap.old.objects().start.saturating_sub(start);
        keep_in_place(memory, marks, start + shift..heap.old.top.min(heap.pinned + 1));
    }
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
