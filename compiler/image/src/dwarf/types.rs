//! The DWARF entries of object layouts and static fields.

use gimli::write::{Address, AttributeValue, Expression, UnitEntryId};
use rimage_abi::object::{ARRAY_LENGTH_OFFSET, array_base};
use rimage_universe::{ClassId, Shape, Storage, Type};

use super::{DATA, Writer};
use crate::statics::{self, Static};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Primitive(Storage),
    Object(ClassId),
    /// A pointer and its size, which is four bytes in memory and eight in a register.
    Pointer(ClassId, u32),
}

fn size(bytes: u32) -> (gimli::DwAt, AttributeValue) {
    (gimli::DW_AT_byte_size, AttributeValue::Udata(bytes.into()))
}

fn of_type(ty: UnitEntryId) -> (gimli::DwAt, AttributeValue) {
    (gimli::DW_AT_type, AttributeValue::UnitRef(ty))
}

impl Writer<'_> {
    fn ty(&mut self, key: Key) -> UnitEntryId {
        if let Some(&entry) = self.types.get(&key) {
            return entry;
        }
        let (universe, root) = (self.subject.universe, self.root());
        let entry = match key {
            Key::Primitive(storage) => {
                let (name, encoding) = match storage {
                    Storage::Boolean => ("boolean", gimli::DW_ATE_boolean),
                    Storage::Byte => ("byte", gimli::DW_ATE_signed_char),
                    Storage::Char => ("char", gimli::DW_ATE_UTF),
                    Storage::Short => ("short", gimli::DW_ATE_signed),
                    Storage::Int => ("int", gimli::DW_ATE_signed),
                    Storage::Long => ("long", gimli::DW_ATE_signed),
                    Storage::Float => ("float", gimli::DW_ATE_float),
                    Storage::Double => ("double", gimli::DW_ATE_float),
                    Storage::Ref => ("reference", gimli::DW_ATE_unsigned),
                };
                let encoding = (gimli::DW_AT_encoding, AttributeValue::Encoding(encoding));
                let attributes = [self.name(name), size(storage.size()), encoding];
                self.entry(root, gimli::DW_TAG_base_type, attributes)
            }
            Key::Object(class) => {
                let bytes = match universe[class].shape {
                    Shape::Array { element, .. } => array_base(element.size()),
                    _ if class == universe.known().class => self.subject.layout.mirrors.size,
                    _ => universe[class].instance_size,
                };
                let attributes = [self.name(&universe.source_name(class)), size(bytes)];
                let entry = self.entry(root, gimli::DW_TAG_structure_type, attributes);
                self.unfinished.push((class, entry));
                entry
            }
            Key::Pointer(class, bytes) => {
                let attributes = [of_type(self.ty(Key::Object(class))), size(bytes)];
                self.entry(root, gimli::DW_TAG_pointer_type, attributes)
            }
        };
        self.types.insert(key, entry);
        entry
    }

    /// Returns the class whose layout a value of the declared type is known to have.
    fn class_of(&self, ty: &Type) -> ClassId {
        let universe = self.subject.universe;
        universe
            .loaded(&ty.name)
            .filter(|&class| universe[class].shape != Shape::Interface)
            .unwrap_or(universe.known().object)
    }

    /// Returns the type of a reference in a register. It is a pointer only if references are not based.
    pub(super) fn reference(&mut self, class: ClassId) -> UnitEntryId {
        let is_address = !self.subject.target.references.is_based();
        self.ty(if is_address { Key::Pointer(class, 8) } else { Key::Primitive(Storage::Long) })
    }

    pub(super) fn value_type(&mut self, ty: &Type) -> UnitEntryId {
        if ty.storage == Storage::Ref { self.reference(self.class_of(ty)) } else { self.ty(Key::Primitive(ty.storage)) }
    }

    fn stored_type(&mut self, storage: Storage, class: ClassId) -> UnitEntryId {
        let references = self.subject.target.references;
        let is_address = storage == Storage::Ref && !references.is_based() && references.shift() == 0;
        self.ty(if is_address { Key::Pointer(class, storage.size()) } else { Key::Primitive(storage) })
    }

    fn member(&mut self, owner: UnitEntryId, name: &str, ty: UnitEntryId, offset: u32) {
        let location = (gimli::DW_AT_data_member_location, AttributeValue::Udata(offset.into()));
        let attributes = [self.name(name), of_type(ty), location];
        self.entry(owner, gimli::DW_TAG_member, attributes);
    }

    /// Adds every type that has instances, and the members of all types. Inherited fields are members too.
    pub(super) fn finish_types(&mut self) {
        let universe = self.subject.universe;
        self.subject.program.world.instantiated.iter().for_each(|&class| _ = self.ty(Key::Object(class)));
        while let Some((class, entry)) = self.unfinished.pop() {
            if let Shape::Array { element, component } = universe[class].shape {
                let (int, element_type) = (self.ty(Key::Primitive(Storage::Int)), self.stored_type(element, component));
                let elements = self.entry(self.root(), gimli::DW_TAG_array_type, [of_type(element_type)]);
                self.entry(elements, gimli::DW_TAG_subrange_type, [(gimli::DW_AT_count, AttributeValue::Udata(0))]);
                self.member(entry, "length", int, ARRAY_LENGTH_OFFSET);
                self.member(entry, "data", elements, array_base(element.size()));
                continue;
            }
            let mut fields: Vec<_> = self.subject.fields(class).collect();
            fields.sort_by_key(|field| field.1);
            for (field, offset) in fields {
                let ty = self.stored_type(field.ty.storage, self.class_of(&field.ty));
                self.member(entry, &field.name, ty, offset);
            }
        }
    }

    pub(super) fn statics(&mut self) {
        let crate::Subject { universe, layout, target, .. } = self.subject;
        // With based references, the program works on a copy of the data, whose address is not known here.
        if target.references.is_based() {
            return;
        }
        for (field, value) in statics::all(self.subject) {
            let declared = &universe[field].ty;
            let value = match value {
                Static::At(location) => {
                    let mut address = Expression::new();
                    address.op_addr(Address::Symbol { symbol: DATA, addend: (location - layout.data.start).into() });
                    (gimli::DW_AT_location, AttributeValue::Exprloc(address))
                }
                Static::Constant(bits) => {
                    let bytes = bits.to_le_bytes()[..declared.storage.size() as usize].to_vec();
                    (gimli::DW_AT_const_value, AttributeValue::Block(bytes))
                }
            };
            let ty = of_type(self.stored_type(declared.storage, self.class_of(declared)));
            let name = self.name(&format!("{}.{}", universe.java_name(universe[field].owner), universe[field].name));
            self.entry(
                self.root(),
                gimli::DW_TAG_variable,
                [name, ty, value, (gimli::DW_AT_external, AttributeValue::FlagPresent)],
            );
        }
    }
}
