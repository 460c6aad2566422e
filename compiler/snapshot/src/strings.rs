//! `java.lang.String` objects, and the table of interned ones.

use cranelift_entity::SecondaryMap;
use rimage_ir::{Const, ObjId};
use rimage_universe::well_known::class;
use rimage_universe::{ClassId, FieldId, Storage, StringId, Universe};
use rustc_hash::FxHashSet;

use crate::Snapshot;
use crate::boot::{Error, required_class, required_field};

const LATIN1: i32 = 0;
const UTF16: i32 = 1;

pub struct Strings {
    interned: SecondaryMap<StringId, Option<ObjId>>,
    is_interned: FxHashSet<ObjId>,
    byte_array: ClassId,
    value_offset: u32,
    coder_offset: u32,
    /// `rimage.rt.Interning.image`
    table: FieldId,
}

impl Strings {
    pub fn new(universe: &mut Universe) -> Result<Strings, Error> {
        let value = required_field(universe, class!(String), "value")?;
        let coder = required_field(universe, class!(String), "coder")?;
        Ok(Strings {
            interned: SecondaryMap::new(),
            is_interned: FxHashSet::default(),
            byte_array: required_class(universe, "[B")?,
            value_offset: universe[value].offset,
            coder_offset: universe[coder].offset,
            table: required_field(universe, "rimage/rt/Interning", "image")?,
        })
    }
}

impl Snapshot {
    /// The interned object for a literal.
    pub fn string(&mut self, universe: &mut Universe, literal: StringId) -> ObjId {
        if let Some(string) = self.strings.interned[literal] {
            return string;
        }
        let string = self.new_string(universe, &universe[literal]);
        self.register(literal, string)
    }

    /// The text of a `java.lang.String`. Unpaired surrogates become U+FFFD.
    pub fn text(&self, universe: &Universe, object: ObjId) -> Option<String> {
        (self.class_of(object) == universe.known().string).then(|| String::from_utf16_lossy(&self.code_units(object)))
    }

    /// Completes the image once the analysis has `reached` all its objects: stores the interned strings among them,
    /// sorted, for `String.intern`, and the system properties that the image has fixed.
    pub fn fill_intern_table(&mut self, universe: &mut Universe, reached: &[ObjId]) {
        let mut strings: Vec<_> =
            reached.iter().copied().filter(|object| self.strings.is_interned.contains(object)).collect();
        strings.sort_by_cached_key(|&string| self.code_units(string));
        strings.dedup();
        self.store_strings(universe, self.strings.table, &strings);
        self.store_fixed_properties(universe, reached);
    }

    pub(crate) fn store_strings(&mut self, universe: &mut Universe, field: FieldId, strings: &[ObjId]) {
        let class = universe.array_of(universe.known().string);
        self.statics.values[field] = Some(Const::Object(self.heap.array_of(universe, class, strings)));
        self.changes.statics.push(field);
    }

    pub(crate) fn interned_text(&mut self, universe: &mut Universe, text: &str) -> ObjId {
        let literal = universe.intern_str(text);
        self.string(universe, literal)
    }

    /// As `String.intern`.
    pub(crate) fn intern(&mut self, universe: &mut Universe, string: ObjId) -> ObjId {
        let literal = universe.intern(&self.code_units(string));
        self.strings.interned[literal].unwrap_or_else(|| self.register(literal, string))
    }

    fn register(&mut self, literal: StringId, string: ObjId) -> ObjId {
        self.strings.interned[literal] = Some(string);
        self.strings.is_interned.insert(string);
        string
    }

    pub fn new_bytes(&mut self, universe: &Universe, bytes: &[u8]) -> ObjId {
        let array = self.heap.new_array(universe, self.strings.byte_array, bytes.len() as u32);
        let (base, _) = self.heap.slot(array, 0);
        self.heap.bytes_mut(array, base, bytes.len() as u32).copy_from_slice(bytes);
        array
    }

    pub(crate) fn new_string(&mut self, universe: &Universe, text: &[u16]) -> ObjId {
        let (coder, bytes) = match text.iter().map(|&unit| u8::try_from(unit)).collect::<Result<Vec<u8>, _>>() {
            Ok(bytes) => (LATIN1, bytes),
            Err(_) => (UTF16, text.iter().flat_map(|unit| unit.to_le_bytes()).collect()),
        };
        let value = self.new_bytes(universe, &bytes);
        let string = self.heap.new_instance(universe, universe.known().string);
        self.heap.write(string, self.strings.value_offset, Storage::Ref, Const::Object(value));
        self.heap.write(string, self.strings.coder_offset, Storage::Byte, Const::Int(coder));
        string
    }

    fn code_units(&self, string: ObjId) -> Vec<u16> {
        let value = self.heap.read(string, self.strings.value_offset, Storage::Ref).object();
        let bytes = value.map_or(&[][..], |value| self.heap.element_bytes(value));
        if self.heap.read(string, self.strings.coder_offset, Storage::Byte) == Const::Int(LATIN1) {
            bytes.iter().map(|&byte| byte.into()).collect()
        } else {
            bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
        }
    }
}
