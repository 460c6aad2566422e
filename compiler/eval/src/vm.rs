//! The state of the virtual machine, with allocation under a budget and the addressing of `Unsafe`.
//!
//! Native memory is emulated. Each block is a byte array in the heap, and an address is made of a tag bit, the array's
//! id and a 32-bit offset. Blocks are valid only within the transaction that allocated them.

use cranelift_entity::EntityRef;
use rimage_abi::object::HEADER_SIZE;
use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, Shape, Universe};
use rustc_hash::FxHashSet;

use crate::abort::{Missing, Outcome, abort};
use crate::stack::Stack;
use crate::store::Store;
use crate::undo::UndoLog;

const ADDRESS_TAG: i64 = 1 << 62;
/// A block starts at this offset in its array, so that its address is aligned like a result of `malloc`.
const BLOCK_START: u32 = 16;

/// What the running code may still spend.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub steps: u64,
    pub bytes: u64,
}

pub struct Vm {
    pub store: Store,
    pub stack: Stack,
    pub budget: Budget,
    /// Whether allocations record their stack trace.
    pub records_sites: bool,
    blocks: FxHashSet<ObjId>,
}

impl Vm {
    pub fn new(universe: &mut Universe) -> Result<Vm, Missing> {
        let (stack, budget, records_sites, blocks) = Default::default();
        Ok(Vm { store: Store::new(universe)?, stack, budget, records_sites, blocks })
    }

    /// Begins a transaction. `has_creators` promises that the embedder names a creator for every allocation in it.
    pub fn begin(&mut self, budget: Budget, has_creators: bool) {
        self.store.log = UndoLog::new(&self.store.heap, has_creators);
        self.budget = budget;
        self.blocks.clear();
    }

    pub(crate) fn spend(&mut self, bytes: u64) -> Outcome<()> {
        let Some(left) = self.budget.bytes.checked_sub(bytes) else { return abort("it allocates too much") };
        self.budget.bytes = left;
        Ok(())
    }

    /// Records that the running Java code has allocated the object.
    pub(crate) fn attribute(&mut self, object: ObjId, creator: Option<ClassId>) -> Const {
        self.store.heap[object].creator = creator;
        if self.records_sites {
            self.store.heap[object].site = self.stack.site();
        }
        Const::Object(object)
    }

    pub fn new_instance(&mut self, universe: &Universe, class: ClassId, creator: Option<ClassId>) -> Outcome<Const> {
        self.spend(universe[class].instance_size.into())?;
        let object = self.store.heap.new_instance(universe, class);
        Ok(self.attribute(object, creator))
    }

    pub fn new_array(
        &mut self,
        universe: &Universe,
        class: ClassId,
        length: i32,
        creator: Option<ClassId>,
    ) -> Outcome<Const> {
        let Shape::Array { element, .. } = universe[class].shape else { return abort("an array needs an array class") };
        self.spend(u64::from(length as u32) * u64::from(element.size()))?;
        let array = self.store.heap.new_array(universe, class, length as u32);
        Ok(self.attribute(array, creator))
    }

    /// Allocates native memory and returns its address, or zero if `size` is out of range.
    pub fn new_block(&mut self, universe: &Universe, size: i64, creator: Option<ClassId>) -> Outcome<i64> {
        let Some(length) = i32::try_from(size).ok().and_then(|size| size.checked_add(BLOCK_START as i32)) else {
            return Ok(0);
        };
        let block = self.store.heap.watermark();
        self.new_array(universe, self.store.strings.byte_array, length, creator)?;
        self.blocks.insert(block);
        Ok(ADDRESS_TAG | (block.index() as i64) << 32 | i64::from(BLOCK_START))
    }

    fn block_at(&self, address: Const) -> Option<(ObjId, u32)> {
        let Const::Long(address) = address else { return None };
        let block = ObjId::new(((address & !ADDRESS_TAG) >> 32) as usize & 0x3fff_ffff);
        (address >> 62 == 1 && self.blocks.contains(&block)).then_some((block, address as u32))
    }

    /// The native memory from an address to the end of its block, or `None` if the value is not such an address.
    pub fn native_memory(&self, address: Const) -> Option<&[u8]> {
        let (block, offset) = self.block_at(address)?;
        self.store.heap.bytes(block, 0, self.store.heap[block].size).get(offset as usize..)
    }

    /// Resolves an `Unsafe` base and offset to an object and an offset in it, and checks that `size` bytes fit there.
    pub(crate) fn locate(&self, base: Const, offset: Const, size: i64) -> Outcome<(ObjId, u32)> {
        let (object, offset) = match (base, offset, self.block_at(offset)) {
            (Const::Object(object), Const::Long(offset), _) => (object, offset),
            (_, _, Some((block, offset))) => (block, offset.into()),
            _ => return abort("it uses native memory"),
        };
        let limit = i64::from(self.store.heap[object].padded_size());
        let is_inside = (HEADER_SIZE.into()..=limit).contains(&offset) && (0..=limit - offset).contains(&size);
        if is_inside { Ok((object, offset as u32)) } else { abort("it reaches outside an object") }
    }

    /// The bytes that an `Unsafe` base and offset denote, for a native method to modify. The store is logged.
    pub fn bytes_mut(&mut self, base: Const, offset: Const, size: i64) -> Outcome<&mut [u8]> {
        if size == 0 {
            return Ok(&mut []);
        }
        let (object, offset) = self.locate(base, offset, size)?;
        self.store.log.save(&self.store.heap, object, offset, size as u32);
        Ok(self.store.heap.bytes_mut(object, offset, size as u32))
    }

    /// Copies bytes to an address in native memory, and returns their number.
    pub fn write_native(&mut self, address: Const, bytes: &[u8]) -> Outcome<i64> {
        self.bytes_mut(Const::Null, address, bytes.len() as i64)?.copy_from_slice(bytes);
        Ok(bytes.len() as i64)
    }

    pub fn class_for(&self, mirror: Const) -> Outcome<ClassId> {
        mirror.object().and_then(|mirror| self.store.heap[mirror].mirrored).map_or_else(|| abort("a class is null"), Ok)
    }
}
