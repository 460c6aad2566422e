//! Static fields. They have no address before the layout, so one that `Unsafe` must reach moves into an array.

use cranelift_entity::SecondaryMap;
use rimage_ir::{Const, ObjId};
use rimage_universe::{FieldId, Literal, Mark, Storage, Universe};

use crate::Snapshot;
use crate::transaction::Undo;

#[derive(Default)]
pub struct Statics {
    /// `None` for a field that still has its first value.
    pub values: SecondaryMap<FieldId, Option<Const>>,
    cells: SecondaryMap<FieldId, Option<ObjId>>,
}

impl Snapshot {
    /// What the image holds in a static field. Call [`Snapshot::prepare_static`] first.
    pub fn static_value(&self, universe: &Universe, field: FieldId) -> Const {
        let declared = &universe[field];
        let value = self.stored_static(field).filter(|_| !declared.marks.has(Mark::Reset));
        self.for_image(universe, None, field, value.unwrap_or(Const::zero(declared.ty.storage.kind())))
    }

    /// The static fields that hold an object.
    pub fn static_objects(&self, universe: &Universe) -> impl Iterator<Item = (FieldId, ObjId)> {
        self.statics.values.keys().filter_map(|field| Some((field, self.static_value(universe, field).object()?)))
    }

    pub fn prepare_static(&mut self, universe: &mut Universe, field: FieldId) {
        self.fill_constant(universe, field);
        self.compute_for_image(universe, None, field);
    }

    /// Gives the field its `ConstantValue`.
    pub(crate) fn fill_constant(&mut self, universe: &mut Universe, field: FieldId) {
        if let (None, Some(literal)) = (self.statics.values[field], universe[field].constant) {
            self.statics.values[field] = Some(self.literal(universe, literal));
        }
    }

    /// The array whose only element is the field, if its offset was taken.
    pub fn static_cell(&self, field: FieldId) -> Option<ObjId> {
        self.statics.cells[field]
    }

    pub(crate) fn stored_static(&self, field: FieldId) -> Option<Const> {
        self.static_cell(field).map(|cell| self.heap.element(cell, 0)).or(self.statics.values[field])
    }

    pub(crate) fn load_static(&mut self, universe: &mut Universe, field: FieldId) -> Const {
        self.fill_constant(universe, field);
        self.stored_static(field).unwrap_or(Const::zero(universe[field].ty.storage.kind()))
    }

    pub(crate) fn store_static(&mut self, field: FieldId, value: Const) {
        if let Some(cell) = self.static_cell(field) {
            let (offset, storage) = self.heap.slot(cell, 0);
            self.log_store(cell, offset, storage.size());
            self.heap.write(cell, offset, storage, value);
        }
        let old = self.statics.values[field].replace(value);
        self.transaction.log.push(Undo::Static { field, old });
    }

    pub(crate) fn make_static_cell(&mut self, universe: &mut Universe, field: FieldId) -> ObjId {
        if let Some(cell) = self.static_cell(field) {
            return cell;
        }
        let ty = universe[field].ty.clone();
        let component = match ty.storage {
            Storage::Ref => universe.known().object,
            _ => universe.load(&ty.name).expect("primitive types exist"),
        };
        let class = universe.array_of(component);
        let cell = self.heap.new_array(universe, class, 1);
        self.heap[cell].is_static_cell = true;
        self.keep_after_abort();

        // The cell stays if the transaction aborts, and must then hold what the field held before it.
        let value = self.load_static(universe, field);
        let first_store = self.transaction.log.iter().find_map(|undo| match undo {
            Undo::Static { field: stored, old } if *stored == field => Some(old.unwrap_or(Const::zero(value.kind()))),
            _ => None,
        });
        self.heap.set_element(cell, 0, first_store.unwrap_or(value));
        self.statics.cells[field] = Some(cell);
        self.store_static(field, value);
        cell
    }

    fn literal(&mut self, universe: &mut Universe, literal: Literal) -> Const {
        match literal {
            Literal::Int(value) => Const::Int(value),
            Literal::Long(value) => Const::Long(value),
            Literal::Float(bits) => Const::Float(bits),
            Literal::Double(bits) => Const::Double(bits),
            Literal::Null => Const::Null,
            Literal::String(string) => Const::Object(self.string(universe, string)),
            Literal::Class(class) => Const::Object(self.mirror(universe, class)),
        }
    }
}
