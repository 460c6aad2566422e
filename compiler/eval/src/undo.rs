//! The undo log of the current transaction.
//!
//! Transactions do not nest. If one initializer triggers another, both commit or neither does: they may have written
//! to the same cache, and undoing the stores of only one would corrupt that cache.

use std::collections::BTreeSet;

use rimage_ir::{Const, ObjId};
use rimage_universe::FieldId;

use crate::heap::Heap;

/// The modifications of existing state that later stages have not yet been told about.
#[derive(Debug, Default)]
pub struct Changes {
    pub objects: Vec<ObjId>,
    pub statics: Vec<FieldId>,
    /// The fields whose offset was taken, and which `Unsafe` may therefore access.
    pub exposed: Vec<FieldId>,
}

impl Changes {
    /// Sorts each list and removes its duplicates.
    pub fn sorted(self) -> Changes {
        fn sorted<T: Ord>(list: Vec<T>) -> Vec<T> {
            BTreeSet::from_iter(list).into_iter().collect()
        }
        Changes { objects: sorted(self.objects), statics: sorted(self.statics), exposed: sorted(self.exposed) }
    }
}

/// A store, with the value that it overwrote.
pub enum Undo {
    Bytes { object: ObjId, offset: u32, old: smallvec::SmallVec<[u8; 8]> },
    Static { field: FieldId, old: Option<Const> },
}

pub struct UndoLog {
    pub entries: Vec<Undo>,
    /// The fields whose offset this transaction has taken.
    pub exposed: Vec<FieldId>,
    /// Objects with this id or a later one are garbage after a rollback, so stores to them are not logged.
    watermark: ObjId,
    /// Set if all objects that Java code allocates get a creator. Then the log recognizes the compiler's own objects,
    /// which may be cached beyond a rollback, by their lack of one.
    has_creators: bool,
    /// The state of the identity hash generator when the transaction began.
    pub(crate) hash_state: u32,
    /// The objects that have been given an identity hash since then.
    pub(crate) hashed: Vec<ObjId>,
}

impl UndoLog {
    pub(crate) fn new(heap: &Heap, has_creators: bool) -> UndoLog {
        let (entries, exposed, hashed) = Default::default();
        UndoLog { entries, exposed, watermark: heap.watermark(), has_creators, hash_state: heap.hash_state, hashed }
    }

    /// Saves bytes of an object that are about to be overwritten.
    #[inline]
    pub fn save(&mut self, heap: &Heap, object: ObjId, offset: u32, size: u32) {
        let is_cached = || heap[object].mirrored.is_some() || self.has_creators && heap[object].creator.is_none();
        if object < self.watermark || is_cached() {
            self.entries.push(Undo::Bytes { object, offset, old: heap.bytes(object, offset, size).into() });
        }
    }

    /// Tells the log that the compiler has just cached a new object, so later stores to that object must be logged.
    pub fn cover_new_objects(&mut self, heap: &Heap) {
        if !self.has_creators {
            self.watermark = heap.watermark();
        }
    }

    /// The static fields that the transaction has written, once for each store.
    pub fn written_statics(&self) -> impl Iterator<Item = FieldId> {
        self.entries.iter().filter_map(|undo| if let Undo::Static { field, .. } = *undo { Some(field) } else { None })
    }

    /// The objects for which the transaction has logged a store, once for each store.
    pub fn written_objects(&self) -> impl Iterator<Item = ObjId> {
        self.entries.iter().filter_map(|undo| if let Undo::Bytes { object, .. } = *undo { Some(object) } else { None })
    }
}
