//! All the memory of the Java program: the heap, static fields, interned strings and mirrors, with the undo log.
//!
//! A static field has no address until the image is laid out. When `Unsafe` must reach one, its value moves into a
//! "cell": a one-element array that serves as the base object.

use cranelift_entity::{EntitySet, SecondaryMap};
use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, FieldId, Literal, Storage, StringId, Universe};

use crate::abort::Missing;
use crate::heap::Heap;
use crate::strings::Strings;
use crate::undo::{Changes, Undo, UndoLog};

/// A variable of the Java program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Static(FieldId),
    Field(ObjId, FieldId),
    Element(ObjId, u32),
}

pub struct Store {
    pub heap: Heap,
    pub log: UndoLog,
    pub changes: Changes,
    /// `None` for a field that has never been written.
    pub statics: SecondaryMap<FieldId, Option<Const>>,
    pub cells: SecondaryMap<FieldId, Option<ObjId>>,
    pub mirrors: SecondaryMap<ClassId, Option<ObjId>>,
    pub(crate) strings: Strings,
    interned: SecondaryMap<StringId, Option<ObjId>>,
    is_interned: EntitySet<ObjId>,
}

impl Store {
    pub(crate) fn new(universe: &mut Universe) -> Result<Store, Missing> {
        let (heap, strings) = (Heap::new(), Strings::new(universe)?);
        let (changes, statics, cells, mirrors, interned, is_interned) = Default::default();
        Ok(Store {
            log: UndoLog::new(&heap, false),
            heap,
            changes,
            statics,
            cells,
            mirrors,
            strings,
            interned,
            is_interned,
        })
    }

    /// Reads a variable. For a static field with a `ConstantValue`, call [`Store::fill_constant`] first.
    #[inline(always)]
    pub fn read(&self, universe: &Universe, slot: Slot) -> Const {
        match slot {
            Slot::Static(field) => self.stored_static(field).unwrap_or(Const::zero(universe[field].ty.storage.kind())),
            Slot::Field(object, field) => self.heap.field(object, &universe[field]),
            Slot::Element(array, index) => self.heap.element(array, index),
        }
    }

    /// Writes a variable as part of the current transaction.
    #[inline(always)]
    pub fn write(&mut self, universe: &Universe, slot: Slot, value: Const) {
        let (object, (offset, storage)) = match slot {
            Slot::Static(field) => {
                self.log.entries.push(Undo::Static { field, old: self.statics[field].replace(value) });
                let Some(cell) = self.cells[field] else { return };
                (cell, self.heap.element_location(cell, 0))
            }
            Slot::Field(object, field) => (object, (universe[field].offset, universe[field].ty.storage)),
            Slot::Element(array, index) => (array, self.heap.element_location(array, index)),
        };
        self.log.save(&self.heap, object, offset, storage.size());
        self.heap.write(object, offset, storage, value);
    }

    /// Writes a variable on behalf of the compiler. The store is reported in `changes`, and no rollback undoes it.
    pub fn patch(&mut self, universe: &Universe, slot: Slot, value: Const) {
        let logged = self.log.entries.len();
        self.write(universe, slot, value);
        self.log.entries.truncate(logged);
        match slot {
            Slot::Static(field) => self.changes.statics.push(field),
            Slot::Field(object, _) | Slot::Element(object, _) => self.changes.objects.push(object),
        }
    }

    /// The object's elements or fields that hold references.
    pub fn reference_slots<'u>(&self, universe: &'u Universe, id: ObjId) -> impl Iterator<Item = Slot> + use<'u> {
        let object = &self.heap[id];
        let indices = 0..if object.element == Some(Storage::Ref) { object.length } else { 0 };
        let fields = universe.instance_fields(object.class).filter(|&it| universe[it].ty.storage == Storage::Ref);
        indices.map(move |index| Slot::Element(id, index)).chain(fields.map(move |field| Slot::Field(id, field)))
    }

    /// The value of a static field, or `None` if it has never been written.
    #[inline]
    pub fn stored_static(&self, field: FieldId) -> Option<Const> {
        self.cells[field].map(|cell| self.heap.element(cell, 0)).or(self.statics[field])
    }

    /// Gives a static field the value of its `ConstantValue` attribute, unless it already has a value.
    pub fn fill_constant(&mut self, universe: &mut Universe, field: FieldId) {
        if let (None, Some(literal)) = (self.statics[field], universe[field].constant) {
            self.statics[field] = Some(match literal {
                Literal::Int(value) => Const::Int(value),
                Literal::Long(value) => Const::Long(value),
                Literal::Float(bits) => Const::Float(bits),
                Literal::Double(bits) => Const::Double(bits),
                Literal::Null => Const::Null,
                Literal::String(string) => Const::Object(self.string(universe, string)),
                Literal::Class(class) => Const::Object(self.mirror(universe, class)),
            });
        }
    }

    /// Moves a static field into a cell, if it is not in one already.
    pub fn make_cell(&mut self, universe: &mut Universe, field: FieldId) -> ObjId {
        if let Some(cell) = self.cells[field] {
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
        self.log.cover_new_objects(&self.heap);

        // The cell survives a rollback, and must then hold the value that the field had before the transaction. So it
        // starts with that value, and receives the current one through a logged store.
        self.fill_constant(universe, field);
        let value = self.read(universe, Slot::Static(field));
        let original = self.log.entries.iter().find_map(|undo| match undo {
            Undo::Static { field: stored, old } if *stored == field => Some(old.unwrap_or(Const::zero(value.kind()))),
            _ => None,
        });
        self.heap.set_element(cell, 0, original.unwrap_or(value));
        self.cells[field] = Some(cell);
        self.write(universe, Slot::Static(field), value);
        cell
    }

    /// The class's `java.lang.Class` object. It is allocated on first use, with all its fields zero.
    pub fn mirror(&mut self, universe: &Universe, class: ClassId) -> ObjId {
        *self.mirrors[class].get_or_insert_with(|| {
            let mirror = self.heap.new_instance(universe, universe.known().class);
            self.heap[mirror].mirrored = Some(class);
            mirror
        })
    }

    /// The interned string for a literal.
    pub fn string(&mut self, universe: &Universe, literal: StringId) -> ObjId {
        let allocate = || self.strings.new_string(&mut self.heap, universe, &universe[literal]);
        let string = *self.interned[literal].get_or_insert_with(allocate);
        self.is_interned.insert(string);
        string
    }

    /// Implements `String.intern`.
    pub fn intern(&mut self, universe: &mut Universe, string: ObjId) -> ObjId {
        let literal = universe.intern(&self.strings.code_units(&self.heap, universe, string));
        self.interned[literal].get_or_insert(string);
        self.string(universe, literal)
    }

    /// The interned strings among `objects`, sorted as by `String.compareTo`.
    pub fn interned_among(&self, universe: &Universe, objects: &[ObjId]) -> Vec<ObjId> {
        let mut strings: Vec<_> = objects.iter().copied().filter(|&it| self.is_interned.contains(it)).collect();
        strings.sort_by_cached_key(|&string| self.strings.code_units(&self.heap, universe, string));
        strings.dedup();
        strings
    }

    /// The text of the object, if it is a `java.lang.String`. Unpaired surrogates become U+FFFD.
    pub fn text(&self, universe: &Universe, object: ObjId) -> Option<String> {
        let is_string = self.heap[object].class == universe.known().string;
        is_string.then(|| String::from_utf16_lossy(&self.strings.code_units(&self.heap, universe, object)))
    }

    pub fn new_bytes(&mut self, universe: &Universe, bytes: &[u8]) -> ObjId {
        self.strings.new_bytes(&mut self.heap, universe, bytes)
    }

    /// Makes the logged stores permanent, and reports them in `changes`.
    pub fn commit(&mut self) {
        self.changes.objects.extend(self.log.written_objects());
        self.changes.statics.extend(self.log.written_statics());
        self.changes.exposed.append(&mut self.log.exposed);
        self.log.entries.clear();
    }

    /// Undoes the logged stores, latest first, except those that `keep` accepts. These stay in the log.
    pub fn undo_unless(&mut self, keep: impl Fn(&Undo) -> bool) {
        for undo in std::mem::take(&mut self.log.entries).into_iter().rev() {
            match undo {
                _ if keep(&undo) => self.log.entries.push(undo),
                Undo::Bytes { object, offset, old } => {
                    self.heap.bytes_mut(object, offset, old.len() as u32).copy_from_slice(&old);
                }
                Undo::Static { field, old } => self.statics[field] = old,
            }
        }
    }

    /// Undoes the whole transaction. If the same code runs again, it draws the same identity hashes.
    pub fn roll_back(&mut self) {
        self.undo_unless(|_| false);
        self.log.hashed.drain(..).for_each(|object| self.heap[object].hash = 0);
        self.heap.hash_state = self.log.hash_state;
    }
}
