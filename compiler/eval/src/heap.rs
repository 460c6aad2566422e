//! Objects as bytes, with their fields at the target's offsets. A reference is stored as the object's index plus one.
//!
//! Nothing is ever freed: the objects of an aborted transaction just become unreachable. The methods here do not log
//! stores. Java code stores through `Store`, which does.

use std::ops::{Index, IndexMut, Range};

use cranelift_entity::{EntityRef, PrimaryMap};
use rimage_abi::object::{HASH_BITS, array_base};
use rimage_ir::{Const, ObjId};
use rimage_universe::{ClassId, Field, Shape, Storage, Universe};

use crate::sites::Site;

#[derive(Clone, Copy)]
pub struct Object {
    pub class: ClassId,
    /// How the elements are stored, if the object is an array.
    pub element: Option<Storage>,
    pub length: u32,
    /// The size in bytes, including the header.
    pub size: u32,
    /// The identity hash, which is zero until code asks for it.
    pub hash: u32,
    /// The class that this object represents, if it is a mirror (a `java.lang.Class`).
    pub mirrored: Option<ClassId>,
    /// The class that the embedder has charged with the allocation. Objects that the compiler itself makes have none.
    pub creator: Option<ClassId>,
    /// The stack trace of the allocation, if it was recorded.
    pub site: Site,
    /// Whether this is a one-element array that holds a static field for `Unsafe`.
    pub is_static_cell: bool,
    start: usize,
}

impl Object {
    /// The limit for raw accesses. `Unsafe` updates a byte or a short atomically through the whole `int` around it.
    #[inline]
    pub fn padded_size(&self) -> u32 {
        self.size.next_multiple_of(Storage::Int.size())
    }
}

pub struct Heap {
    objects: PrimaryMap<ObjId, Object>,
    bytes: Vec<u8>,
    /// The state of the xorshift generator behind identity hashes.
    pub(crate) hash_state: u32,
}

impl Heap {
    pub(crate) fn new() -> Heap {
        Heap { objects: PrimaryMap::new(), bytes: Vec::new(), hash_state: 0x9e37_79b9 }
    }

    /// The id that the next object will get. Ids grow in the order of allocation.
    pub fn watermark(&self) -> ObjId {
        self.objects.next_key()
    }

    pub fn new_instance(&mut self, universe: &Universe, class: ClassId) -> ObjId {
        self.allocate(class, None, 0, universe[class].instance_size)
    }

    pub fn new_array(&mut self, universe: &Universe, class: ClassId, length: u32) -> ObjId {
        let Shape::Array { element, .. } = universe[class].shape else { panic!("an array has an array class") };
        self.allocate(class, Some(element), length, array_base(element.size()) + length * element.size())
    }

    pub fn duplicate(&mut self, original: ObjId) -> ObjId {
        let Object { class, element, length, size, start, .. } = self[original];
        let copy = self.allocate(class, element, length, size);
        let destination = self[copy].start;
        self.bytes.copy_within(start..start + size as usize, destination);
        copy
    }

    fn allocate(&mut self, class: ClassId, element: Option<Storage>, length: u32, size: u32) -> ObjId {
        let start = self.bytes.len();
        let (hash, mirrored, creator, site, is_static_cell) = Default::default();
        let object = Object { class, element, length, size, hash, mirrored, creator, site, is_static_cell, start };
        self.bytes.resize(start + object.padded_size() as usize, 0);
        self.objects.push(object)
    }

    /// Hashes are drawn from a fixed sequence, so that builds are reproducible.
    pub(crate) fn identity_hash(&mut self, object: ObjId) -> u32 {
        while self[object].hash == 0 {
            self.hash_state ^= self.hash_state << 13;
            self.hash_state ^= self.hash_state >> 17;
            self.hash_state ^= self.hash_state << 5;
            self[object].hash = self.hash_state >> (32 - HASH_BITS);
        }
        self[object].hash
    }

    #[inline]
    fn span(&self, object: ObjId, offset: u32, size: u32) -> Range<usize> {
        debug_assert!(offset + size <= self[object].padded_size());
        let start = self[object].start + offset as usize;
        start..start + size as usize
    }

    pub fn bytes(&self, object: ObjId, offset: u32, size: u32) -> &[u8] {
        &self.bytes[self.span(object, offset, size)]
    }

    #[inline]
    pub fn bytes_mut(&mut self, object: ObjId, offset: u32, size: u32) -> &mut [u8] {
        let span = self.span(object, offset, size);
        &mut self.bytes[span]
    }

    pub fn copy(&mut self, from: (ObjId, u32), to: (ObjId, u32), size: u32) {
        let (source, destination) = (self.span(from.0, from.1, size), self.span(to.0, to.1, size));
        self.bytes.copy_within(source, destination.start);
    }

    #[inline]
    fn load<const N: usize>(&self, at: usize) -> [u8; N] {
        *self.bytes[at..].first_chunk().expect("the access lies within its object")
    }

    #[inline]
    pub fn read(&self, object: ObjId, offset: u32, storage: Storage) -> Const {
        let at = self[object].start + offset as usize;
        match storage {
            Storage::Boolean => Const::Int(self.bytes[at].into()),
            Storage::Byte => Const::Int(i8::from_le_bytes(self.load(at)).into()),
            Storage::Char => Const::Int(u16::from_le_bytes(self.load(at)).into()),
            Storage::Short => Const::Int(i16::from_le_bytes(self.load(at)).into()),
            Storage::Int => Const::Int(i32::from_le_bytes(self.load(at))),
            Storage::Long => Const::Long(i64::from_le_bytes(self.load(at))),
            Storage::Float => Const::Float(u32::from_le_bytes(self.load(at))),
            Storage::Double => Const::Double(u64::from_le_bytes(self.load(at))),
            Storage::Ref => match u32::from_le_bytes(self.load(at)) {
                0 => Const::Null,
                reference => Const::Object(ObjId::new(reference as usize - 1)),
            },
        }
    }

    /// Stores the value's low bytes.
    #[inline]
    pub fn write(&mut self, object: ObjId, offset: u32, storage: Storage, value: Const) {
        let bits = match value {
            Const::Int(value) => value as u64,
            Const::Long(value) => value as u64,
            Const::Float(bits) => bits.into(),
            Const::Double(bits) => bits,
            Const::Null => 0,
            Const::Object(object) => object.index() as u64 + 1,
        };
        let size = storage.size();
        self.bytes_mut(object, offset, size).copy_from_slice(&bits.to_le_bytes()[..size as usize]);
    }

    #[inline]
    pub fn field(&self, object: ObjId, field: &Field) -> Const {
        self.read(object, field.offset, field.ty.storage)
    }

    pub fn set_field(&mut self, object: ObjId, field: &Field, value: Const) {
        self.write(object, field.offset, field.ty.storage, value);
    }

    /// The offset of an array's element, and how it is stored.
    #[inline]
    pub fn element_location(&self, array: ObjId, index: u32) -> (u32, Storage) {
        let storage = self[array].element.expect("only an array has elements");
        (array_base(storage.size()) + index * storage.size(), storage)
    }

    #[inline]
    pub fn element(&self, array: ObjId, index: u32) -> Const {
        let (offset, storage) = self.element_location(array, index);
        self.read(array, offset, storage)
    }

    pub fn set_element(&mut self, array: ObjId, index: u32, value: Const) {
        let (offset, storage) = self.element_location(array, index);
        self.write(array, offset, storage, value);
    }

    pub fn element_bytes(&self, array: ObjId) -> &[u8] {
        let (base, _) = self.element_location(array, 0);
        self.bytes(array, base, self[array].size - base)
    }
}

impl Index<ObjId> for Heap {
    type Output = Object;

    #[inline]
    fn index(&self, object: ObjId) -> &Object {
        &self.objects[object]
    }
}

impl IndexMut<ObjId> for Heap {
    fn index_mut(&mut self, object: ObjId) -> &mut Object {
        &mut self.objects[object]
    }
}
