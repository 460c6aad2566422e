//! The heap as Java code sees it: every access is checked against the policy, and every store is logged.

use rimage_abi::object::HEADER_SIZE;
use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, Field, FieldId, Mark, Shape, Storage, Universe};

use crate::Snapshot;
use crate::policy::Trust;
use crate::transaction::{Outcome, defer};

impl Snapshot {
    pub(crate) fn allocate_instance(&mut self, universe: &Universe, class: ClassId) -> Outcome<Const> {
        self.spend(universe[class].instance_size.into())?;
        let object = self.heap.new_instance(universe, class);
        Ok(self.adopt(object))
    }

    pub(crate) fn allocate_array(&mut self, universe: &Universe, class: ClassId, length: u32) -> Outcome<Const> {
        let Shape::Array { element, .. } = universe[class].shape else { return defer("an array needs an array class") };
        self.spend(u64::from(length) * u64::from(element.size()))?;
        let array = self.heap.new_array(universe, class, length);
        Ok(self.adopt(array))
    }

    pub(crate) fn allocate_copy(&mut self, original: ObjId) -> Outcome<Const> {
        self.check_contents_read(original)?;
        self.spend(self.heap[original].size.into())?;
        let copy = self.heap.duplicate(original);
        Ok(self.adopt(copy))
    }

    pub(crate) fn spend(&mut self, bytes: u64) -> Outcome<()> {
        let Some(left) = self.transaction.budget.bytes.checked_sub(bytes) else {
            return defer("it allocates too much");
        };
        self.transaction.budget.bytes = left;
        Ok(())
    }

    pub(crate) fn adopt(&mut self, object: ObjId) -> Const {
        let is_chosen = self.transaction.trust == Trust::Chosen;
        self.heap[object].maker =
            if is_chosen { self.transaction.initializing.last().copied() } else { self.speculating() };
        if is_chosen || !self.record.traced_instances.is_empty() {
            self.heap[object].site = self.site();
        }
        self.heap[object].is_privileged = is_chosen;
        Const::Object(object)
    }

    #[inline]
    fn check_not_of_the_run(&self, universe: &Universe, field: FieldId) -> Outcome<()> {
        let Field { marks, owner, .. } = universe[field];
        let is_foreign = || self.transaction.initializing.last() != Some(&owner);
        if (marks.has(Mark::Patched) || marks.has(Mark::Transformed) && is_foreign())
            && !self.transaction.trust.is_privileged()
        {
            return defer(format!("it uses {}, which differs in the image", universe.describe_field(field)));
        }
        if universe[field].marks.has(Mark::RunDependent) && !self.transaction.trust.is_privileged() {
            return defer(format!("it uses {}, which belongs to the run", universe.describe_field(field)));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn get_field(&mut self, universe: &mut Universe, object: ObjId, field: FieldId) -> Outcome<Const> {
        self.check_not_of_the_run(universe, field)?;
        self.fill_lazy_field(universe, object, field);
        let declared = &universe[field];
        let value = self.heap.read(object, declared.offset, declared.ty.storage);
        self.check_field_read(universe, object, field, value)?;
        Ok(self.noted(value))
    }

    /// What any other code learns from a hazard may end up in the image.
    #[inline]
    fn noted(&self, value: Const) -> Const {
        if self.transaction.trust == Trust::Chosen { value } else { self.hazards.note(value) }
    }

    #[inline]
    pub(crate) fn put_field(
        &mut self,
        universe: &Universe,
        object: ObjId,
        field: FieldId,
        value: Const,
    ) -> Outcome<()> {
        self.check_not_of_the_run(universe, field)?;
        self.check_field_write(universe, object, field)?;
        let declared = &universe[field];
        self.log_store(object, declared.offset, declared.ty.storage.size());
        self.heap.write(object, declared.offset, declared.ty.storage, value);
        Ok(())
    }

    pub(crate) fn get_static(&mut self, universe: &mut Universe, field: FieldId) -> Outcome<Const> {
        self.check_not_of_the_run(universe, field)?;
        let value = self.load_static(universe, field);
        self.check_static_read(universe, field, value)?;
        // What an image leaves out of the JDK is all there in the builder.
        let is_part =
            || self.transaction.trust == Trust::Chosen && &*universe[universe[field].owner].name == "rimage/rt/Parts";
        Ok(if value == Const::Int(0) && is_part() { Const::Int(1) } else { self.noted(value) })
    }

    pub(crate) fn put_static(&mut self, universe: &Universe, field: FieldId, value: Const) -> Outcome<()> {
        // A class may give its own fields the values that they start the run with.
        let is_patched = self.speculating().is_some() && universe[field].marks.has(Mark::Patched);
        if is_patched || self.transaction.initializing.last() != Some(&universe[field].owner) {
            self.check_not_of_the_run(universe, field)?;
        }
        self.check_static_write(universe, field)?;
        self.store_static(field, value);
        Ok(())
    }

    #[inline]
    pub(crate) fn load_element(&self, array: ObjId, index: u32) -> Outcome<Const> {
        self.check_contents_read(array)?;
        Ok(self.noted(self.heap.element(array, index)))
    }

    #[inline]
    pub(crate) fn store_element(&mut self, array: ObjId, index: u32, value: Const) -> Outcome<()> {
        let (offset, storage) = self.heap.slot(array, index);
        self.check_contents_write(array)?;
        self.log_store(array, offset, storage.size());
        self.heap.write(array, offset, storage, value);
        Ok(())
    }

    /// The place that an `Unsafe` base and offset name, for reading `size` bytes.
    pub(crate) fn readable(&self, base: Const, offset: Const, size: u32) -> Outcome<(ObjId, u32)> {
        let (object, offset) = match (base, offset) {
            (Const::Object(object), Const::Long(offset)) => (object, offset),
            _ => match self.native_place(offset) {
                Some((block, offset)) => (block, offset.into()),
                None => return defer("it uses native memory"),
            },
        };
        let Some(offset) = u32::try_from(offset).ok().filter(|&offset| {
            offset >= HEADER_SIZE && offset.checked_add(size).is_some_and(|end| end <= self.heap[object].padded_size())
        }) else {
            return defer("it reaches outside an object");
        };
        self.check_contents_read(object)?;
        Ok((object, offset))
    }

    /// As `readable`, for a store that follows at once.
    pub(crate) fn writable(&mut self, base: Const, offset: Const, size: u32) -> Outcome<(ObjId, u32)> {
        let (object, offset) = self.readable(base, offset, size)?;
        self.check_contents_write(object)?;
        self.log_store(object, offset, size);
        Ok((object, offset))
    }

    pub(crate) fn raw_load(&self, base: Const, offset: Const, storage: Storage) -> Outcome<Const> {
        let (object, offset) = self.readable(base, offset, storage.size())?;
        Ok(self.heap.read(object, offset, storage))
    }

    pub(crate) fn raw_store(&mut self, base: Const, offset: Const, storage: Storage, value: Const) -> Outcome<()> {
        let (object, offset) = self.writable(base, offset, storage.size())?;
        self.heap.write(object, offset, storage, value);
        Ok(())
    }
}
