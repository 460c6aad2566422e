//! The objects that the collector treats specially: instances of `java.lang.ref.Reference`, and owners of stacks.
//!
//! With no finalizers, weak and phantom references are cleared alike. A soft one is as strong as a field, except in
//! the last collection before an `OutOfMemoryError`. A cleared reference that has a queue joins the pending list,
//! through its `discovered` field, until Java takes it.

use rimage_abi::image::Header;

use crate::memory::{Memory, Ref};

/// Finds the fields of those objects, whose offsets and type numbers the image's header has.
#[derive(Clone, Copy)]
pub struct Specials<'a>(pub &'a Header);

pub enum Special {
    Weak,
    Soft,
    /// With the address of its stack, or zero.
    StackOwner(usize),
}

impl Specials<'_> {
    /// For an object whose shape is special.
    pub fn classify(&self, memory: Memory, object: Ref) -> Special {
        match memory.read::<u32>(object) {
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
