//! Checks the heap after a collection, when the old space and the survivors are all that it holds.

use rimage_abi::image::CARD_DIRTY;

use super::{Heap, Mutators, Pass, Types};
use crate::Stream;
use crate::memory::{ALIGNMENT, Ref};
use crate::report::{FATAL_EXIT_CODE, Line};

/// Ends the process if the heap is corrupt.
#[cold]
pub(super) fn verify(heap: &mut Heap, mutators: &dyn Mutators) {
    let (platform, memory, header, young_start) = (heap.platform, heap.memory, heap.header, heap.young_start);
    let fail = |problem: &str, offset: Ref| -> ! {
        let mut line = Line::new(platform, Stream::Error);
        line.text("fatal error: the heap is corrupt: ")
            .text(problem)
            .text(" 0x")
            .number(offset, 16)
            .exit(FATAL_EXIT_CODE)
    };
    let spaces = [header.objects_start as Ref..header.image_heap_end as Ref, heap.old.objects(), heap.survivors.used()];
    let check = |object: Ref| {
        let is_inside = object.is_multiple_of(ALIGNMENT) && spaces.iter().any(|space| space.contains(&object));
        if object != 0 && !(is_inside && memory.read::<u32>(object) < Types { memory, header }.count()) {
            fail("there is no object at", object);
        }
        object
    };
    heap.update_roots(mutators, Pass::Verify, &mut |root| check(root));
    for space in &spaces {
        let mut object = space.start;
        while object < space.end {
            let shape = memory.shape_of(check(object));
            for slot in memory.slots(object, shape) {
                let is_young = check(memory.load(slot)) >= young_start;
                if is_young && slot < young_start && memory.read::<u8>(memory.card(slot)) != CARD_DIRTY {
                    fail("a clean card hides the slot at", slot);
                }
            }
            object += memory.size(object, shape).max(ALIGNMENT);
        }
    }
}
