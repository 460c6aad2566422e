//! The layout of `java.lang.String` objects and of byte arrays.

use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Universe};

use crate::abort::{Missing, required_class, required_field};
use crate::heap::Heap;

const LATIN1: i32 = 0;
const UTF16: i32 = 1;

pub struct Strings {
    pub value: FieldId,
    coder: FieldId,
    pub byte_array: ClassId,
}

impl Strings {
    pub fn new(universe: &mut Universe) -> Result<Strings, Missing> {
        Ok(Strings {
            value: required_field(universe, class!(String), "value")?,
            coder: required_field(universe, class!(String), "coder")?,
            byte_array: required_class(universe, "[B")?,
        })
    }

    pub fn new_bytes(&self, heap: &mut Heap, universe: &Universe, bytes: &[u8]) -> ObjId {
        let array = heap.new_array(universe, self.byte_array, bytes.len() as u32);
        let (base, _) = heap.element_location(array, 0);
        heap.bytes_mut(array, base, bytes.len() as u32).copy_from_slice(bytes);
        array
    }

    /// Allocates a string, in the compact Latin-1 encoding if the text allows that.
    pub fn new_string(&self, heap: &mut Heap, universe: &Universe, text: &[u16]) -> ObjId {
        let (coder, bytes) = match text.iter().map(|&unit| u8::try_from(unit)).collect::<Result<Vec<u8>, _>>() {
            Ok(bytes) => (LATIN1, bytes),
            Err(_) => (UTF16, text.iter().flat_map(|unit| unit.to_le_bytes()).collect()),
        };
        let value = self.new_bytes(heap, universe, &bytes);
        let string = heap.new_instance(universe, universe.known().string);
        heap.set_field(string, &universe[self.value], Const::Object(value));
        heap.set_field(string, &universe[self.coder], Const::Int(coder));
        string
    }

    pub fn code_units(&self, heap: &Heap, universe: &Universe, string: ObjId) -> Vec<u16> {
        let bytes = heap.field(string, &universe[self.value]).object().map_or(&[][..], |it| heap.element_bytes(it));
        if heap.field(string, &universe[self.coder]) == Const::Int(LATIN1) {
            bytes.iter().map(|&byte| byte.into()).collect()
        } else {
            bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
        }
    }
}
