//! The young collection.
//!
//! 1. Copy the young objects that roots and dirty cards refer to.
//! 2. Scan each copy, and copy what it refers to.
//!
//! An original that has been copied holds its copy's place in its type word. Its status word links it into the stack
//! of copies yet to scan, so the collection needs no memory of its own, and children end up near their parents.

use rimage_abi::image::CARD_DIRTY;
use rimage_abi::object::STATUS_OFFSET;

use super::cards::{CLEAN, CardedSpace, REMEMBERED};
use super::{Heap, Mutators, Space};
use crate::memory::{Memory, Ref};

/// No type number has this bit. The rest of the word is half the copy's reference.
const FORWARDED: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct Copier {
    memory: Memory,
    young_start: Ref,
    /// A young object below this goes to the old space.
    first_kept_young: Ref,
    survivors: Space,
    old: CardedSpace,
    /// The original of the next copy to scan.
    pending: Ref,
}

impl Copier {
    /// `object` is young, and not itself a copy.
    #[inline(always)]
    fn copy(&mut self, object: Ref) -> Ref {
        let memory = self.memory;
        let type_word: u32 = memory.read(object);
        if type_word & FORWARDED != 0 {
            return type_word << 1;
        }
        let shape = memory.shape(type_word);
        let size = memory.size(object, shape);
        let copy = if object >= self.first_kept_young && size <= self.survivors.end - self.survivors.top {
            self.survivors.top += size;
            self.survivors.top - size
        } else {
            self.old.append(size)
        };
        memory.copy(object, copy, size);
        memory.write(object, copy >> 1 | FORWARDED);
        if shape.has_references() {
            memory.write(object + STATUS_OFFSET, self.pending);
            self.pending = object;
        }
        copy
    }

    #[inline(always)]
    fn update(&mut self, slot: Ref) {
        let object: Ref = self.memory.read(slot);
        if object >= self.young_start {
            let copy = self.copy(object);
            self.memory.write(slot, copy);
            if copy >= self.young_start && slot < self.young_start {
                self.memory.write(self.memory.card(slot), CARD_DIRTY);
            }
        }
    }

    /// Takes and gives the state by value, which lets it live in registers.
    #[inline(never)]
    fn scan_copies(mut self) -> Copier {
        let memory = self.memory;
        while self.pending != 0 {
            let copy = memory.read::<u32>(self.pending) << 1;
            self.pending = memory.read(self.pending + STATUS_OFFSET);
            for slot in memory.slots(copy, memory.shape_of(copy)) {
                self.update(slot);
            }
        }
        self
    }

    #[inline(never)]
    fn scan_cards(mut self, space: CardedSpace, visited: u8) -> Copier {
        space.scan(self.memory, CARD_DIRTY, visited, |slot| self.update(slot));
        self
    }
}

/// The old space has room for the whole young space. The survivors go to the spare space.
pub(super) fn collect(heap: &mut Heap, mutators: &mut dyn Mutators) {
    let mut copier = Copier {
        memory: heap.memory,
        young_start: heap.young_start,
        first_kept_young: if heap.early_promotions > 0 { Ref::MAX } else { heap.eden.start },
        survivors: heap.spare_survivors,
        old: heap.old,
        pending: 0,
    };
    heap.update_roots(mutators, &mut |object| if object >= copier.young_start { copier.copy(object) } else { object });
    // Cards come before copies, whose scan dirties cards that must not be visited or cleaned again.
    let copier = copier.scan_cards(heap.image, REMEMBERED).scan_cards(heap.old, CLEAN).scan_copies();
    (heap.spare_survivors, heap.old) = (copier.survivors, copier.old);
}
