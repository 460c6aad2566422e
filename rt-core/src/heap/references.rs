//! The objects that the collector treats specially: instances of `java.lang.ref.Reference`, and owners of stacks.
//!
//! Since there are no finalizers, weak and phantom references are cleared alike. A soft reference is as strong as a
//! field, except in the last collection before an `OutOfMemoryError`. A cleared reference that has a queue is linked
//! into the pending list through its `discovered` field, and stays there until Java takes the list.

use rimage_abi::image::Header;

use super::Types;
use crate::memory::{Memory, Ref};

/// Finds the fields of those objects, whose offsets and type numbers the image's header has.
#[derive(Clone, Copy)]
pub struct Specials<'a>(pub &'a Header);

pub enum Special {
    Weak,
    Soft,
    /// The owner of a continuation's stack, with that stack's address or zero.
    StackOwner(usize),
}

impl Specials<'_> {
    /// The object's shape must be special.
    pub fn classify(&self, memory: Memory, object: Ref) -> Special {
        match (Types { memory, header: self.0 }).base(memory.read(object)) {
            number if number == self.0.stack_owner => {
                Special::StackOwner(memory.read(object + self.0.stack_address as usize))
            }
            number if (self.0.soft_start..self.0.soft_end).contains(&number) => Special::Soft,
            _ => Special::Weak,
        }
    }

    pub fn referent_slot(&self, reference: Ref) -> Ref {
        reference + self.0.referent as usize
    }

    pub fn discovered_slot(&self, reference: Ref) -> Ref {
        reference + self.0.discovered as usize
    }

    pub fn clear(&self, memory: Memory, reference: Ref, pending: &mut Ref) {
        memory.store(self.referent_slot(reference), 0);
        if memory.read::<u8>(reference + self.0.has_queue as usize) != 0 {
            let link = self.discovered_slot(reference);
            memory.store(link, core::mem::replace(pending, reference));
            memory.dirty(link..link + 1);
        }
    }
}
