//! The young collection, which copies live objects depth first.
//!
//! 1. Copy the young objects that roots and dirty cards refer to.
//! 2. Scan each copy, and copy what it refers to. A weak reference to a young object is set aside.
//! 3. Update those references, or clear them if the referent has not been copied.
//!
//! An original that has been copied holds its copy's heap offset in its status word. Its type word links it into the
//! list of copies that are still to be scanned. So the collection needs no memory of its own, and since the list is a
//! stack, children end up near their parents.

use rimage_abi::image::CARD_DIRTY;

use super::cards::{CLEAN, CardedSpace, REMEMBERED};
use super::references::{Special, Specials};
use super::{Heap, Mutators, Pass, Space, Step};
use crate::memory::{ALIGNMENT, Memory, Ref, STATUS_OFFSET};

/// No type number has this bit. The rest of the word is a [`Link`].
const FORWARDED: u32 = 1 << 31;
/// The largest young space that links can span.
pub const MAX_SIZE: usize = 8 << 30;

/// Refers to an original by its distance from the start of the young space, in units of the alignment, plus one. Zero
/// ends a list.
type Link = u32;

#[derive(Clone, Copy)]
struct Copier<'a> {
    memory: Memory,
    specials: Specials<'a>,
    young_start: Ref,
    /// A young object below this goes to the old space.
    first_kept_young: Ref,
    survivors: Space,
    old: CardedSpace,
    unscanned: Link,
    weak_references: Link,
}

impl Copier<'_> {
    #[inline(always)]
    fn push(self, list: Link, original: Ref) -> Link {
        self.memory.write(original, list | FORWARDED);
        ((original - self.young_start) / ALIGNMENT + 1) as Link
    }

    /// Returns the first original, and the rest of the list.
    #[inline(always)]
    fn pop(self, list: Link) -> Option<(Ref, Link)> {
        let original = self.young_start + list.checked_sub(1)? as usize * ALIGNMENT;
        Some((original, self.memory.read::<u32>(original) & !FORWARDED))
    }

    #[inline(always)]
    fn is_copied(self, original: Ref) -> bool {
        self.memory.read::<u32>(original) & FORWARDED != 0
    }

    #[inline(always)]
    fn copy_of(self, original: Ref) -> Ref {
        self.memory.read::<u32>(original + STATUS_OFFSET) as usize * ALIGNMENT
    }

    /// `object` is young, and not itself a copy.
    #[inline(always)]
    fn copy(&mut self, object: Ref) -> Ref {
        let memory = self.memory;
        if self.is_copied(object) {
            return self.copy_of(object);
        }
        let shape = memory.shape_of(object);
        let size = memory.size(object, shape);
        let copy = if object >= self.first_kept_young && size <= self.survivors.end - self.survivors.top {
            self.survivors.top += size;
            self.survivors.top - size
        } else {
            self.old.append(size)
        };
        memory.copy(object, copy, size);
        memory.write(object, [FORWARDED, (copy / ALIGNMENT) as u32]);
        if shape.has_references() {
            self.unscanned = self.push(self.unscanned, object);
        }
        copy
    }

    #[inline(always)]
    fn update(&mut self, slot: Ref) {
        let object = self.memory.load(slot);
        if object >= self.young_start {
            let copy = self.copy(object);
            self.memory.store(slot, copy);
            if copy >= self.young_start && slot < self.young_start {
                self.memory.write(self.memory.card(slot), CARD_DIRTY);
            }
        }
    }

    /// Scans copies until none is left. It takes and returns the state by value, which lets that live in registers.
    #[inline(never)]
    fn scan_copies(mut self) -> Self {
        let memory = self.memory;
        while let Some((original, rest)) = self.pop(self.unscanned) {
            self.unscanned = rest;
            let copy = self.copy_of(original);
            let shape = memory.shape_of(copy);
            let mut slots = memory.slots(copy, shape);
            if shape.is_special()
                && matches!(self.specials.classify(memory, copy), Special::Weak)
                && memory.load(self.specials.referent_slot(copy)) >= self.young_start
            {
                self.weak_references = self.push(self.weak_references, original);
                slots = slots.without_referent(self.specials.0.referent);
            }
            for slot in slots {
                self.update(slot);
            }
        }
        self
    }

    #[inline(never)]
    fn scan_cards(mut self, space: CardedSpace, visited: u8) -> Self {
        space.scan(self.memory, CARD_DIRTY, visited, |slot| self.update(slot));
        self
    }

    fn resolve_weak_references(mut self, pending: &mut Ref) {
        while let Some((original, rest)) = self.pop(self.weak_references) {
            self.weak_references = rest;
            let slot = self.specials.referent_slot(self.copy_of(original));
            let referent = self.memory.load(slot);
            if self.is_copied(referent) {
                self.memory.store(slot, self.copy_of(referent));
                self.memory.dirty(slot..slot + 1);
            } else {
                self.specials.clear(self.memory, self.copy_of(original), pending);
            }
        }
    }
}

/// The old space must have room for the whole young space. Survivors go to the spare survivor space.
pub(super) fn collect(heap: &mut Heap, mutators: &dyn Mutators) {
    let mut copier = Copier {
        memory: heap.memory,
        specials: Specials(heap.header),
        young_start: heap.young_start,
        first_kept_young: if heap.early_promotions > 0 { Ref::MAX } else { heap.eden.start },
        survivors: heap.spare_survivors,
        old: heap.old,
        unscanned: 0,
        weak_references: 0,
    };
    heap.update_roots(mutators, Pass::Young, &mut |root| {
        if root >= copier.young_start { copier.copy(root) } else { root }
    });
    heap.observe(Step::CopiedRoots, 0);
    // Cards are scanned before copies, because scanning a copy dirties cards that must not be visited or cleaned again.
    let copier = copier.scan_cards(heap.image, REMEMBERED).scan_cards(heap.old, CLEAN).scan_copies();
    heap.observe(Step::CopiedAll, 0);
    copier.resolve_weak_references(&mut heap.pending);
    (heap.spare_survivors, heap.old) = (copier.survivors, copier.old);
}
