//! The records of the types that an open image has defined, and the fields of their instances.

use rimage_abi::monitoring::{
    CLASS_DUMP, DUMP_RECORD_WORD, FIRST_DUMPED_FIELD, LOAD_CLASS, NO_TRACE, OBJECT_TYPE, STRING, basic_type,
};
use rimage_abi::object::{REFERENCE_SIZE, array_base};

use super::{Dump, Output};
use crate::heap::IS_OPEN;
use crate::memory::{Memory, Ref};

/// What a mirror refers to shows as static fields of this name.
const MIRROR_FIELD: &[u8] = b"<mirror>";
const ID_SIZE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Defined {
    memory: Memory,
    pub mirror: Ref,
    record: Ref,
}

pub(super) struct Field {
    name: Ref,
    /// Null unless the field is static.
    cell: Ref,
    pub offset: usize,
    letter: u8,
}

impl Field {
    pub fn size(&self) -> usize {
        basic_type(self.letter).1
    }
}

impl Defined {
    fn part(self, index: usize) -> Ref {
        self.memory.load(self.record + array_base(REFERENCE_SIZE) as Ref + index * REFERENCE_SIZE as usize)
    }

    fn fields(self) -> impl Iterator<Item = Field> {
        // An `int` is as large as a slot.
        self.memory.elements(self.part(3)).step_by(4).enumerate().map(move |(index, at)| {
            let (place, [name, cell]) =
                (self.memory.read::<u32>(at), [0, 1].map(|part| self.part(FIRST_DUMPED_FIELD + 2 * index + part)));
            Field { name, cell, offset: (place >> 8) as usize, letter: place as u8 }
        })
    }

    fn own_fields(self) -> impl Iterator<Item = Field> {
        self.fields().filter(|field| field.cell == 0)
    }
}

impl Dump<'_> {
    /// Returns `None` unless the object is the mirror of a defined type.
    pub(super) fn as_defined(&self, mirror: Ref) -> Option<Defined> {
        let memory = self.memory;
        let is_mirror = IS_OPEN && mirror != 0 && memory.read::<u32>(mirror) == memory.read::<u32>(self.mirror(0));
        let record = is_mirror.then(|| memory.load(mirror + self.table::<u32>(DUMP_RECORD_WORD) as Ref))?;
        (record != 0).then_some(Defined { memory, mirror, record })
    }

    /// The instance fields of the type and of its defined superclasses, in HPROF's order.
    pub(super) fn defined_fields(&self, defined: Option<Defined>) -> impl Iterator<Item = Field> {
        core::iter::successors(defined, |it| self.as_defined(it.part(1))).flat_map(Defined::own_fields)
    }

    fn all_defined(&self) -> impl Iterator<Item = (u32, Defined)> {
        let types = self.types();
        (self.header.type_count..types.count()).filter_map(move |it| Some((it, self.as_defined(types.mirror(it))?)))
    }

    /// Readers expect these records before the first segment.
    pub(super) fn defined_names(&self, out: &mut Output) {
        let memory = self.memory;
        for (_, defined) in self.all_defined() {
            // A string's identifier is that of the array which holds it.
            for text in defined.fields().map(|field| field.name).chain([defined.part(0)]) {
                let length = memory.length(text, memory.shape_of(text)) as usize;
                out.tagged(STRING, &[0, (ID_SIZE + length) as u32, memory.encode(text)]);
                out.values(memory, text + array_base(1) as Ref, 1, length);
            }
            out.tagged(STRING, &[0, (ID_SIZE + MIRROR_FIELD.len()) as u32, memory.encode(defined.record)]);
            out.bytes(MIRROR_FIELD);
            let [name, id] = [defined.part(0), defined.mirror].map(|object| memory.encode(object));
            out.tagged(LOAD_CLASS, &[0, 4 * ID_SIZE as u32, name, id, NO_TRACE, name]);
        }
    }

    pub(super) fn defined_classes(&self, out: &mut Output) {
        for (number, defined) in self.all_defined() {
            let is_array = self.memory.shape(number).is_array();
            let inherited = if is_array { 0 } else { self.dumped_type(self.types().base(number) as usize).detail };
            out.segment(&|out| self.defined_class(out, defined, inherited));
        }
    }

    /// `inherited` is the size of the fields that the compiled superclasses declare.
    fn defined_class(&self, out: &mut Output, defined: Defined, inherited: u32) {
        let memory = self.memory;
        let [id, parent, loader] = [defined.mirror, defined.part(1), defined.part(2)].map(|it| memory.encode(it));
        let size = inherited + self.defined_fields(Some(defined)).map(|field| field.size() as u32).sum::<u32>();
        out.tagged(CLASS_DUMP, &[id, NO_TRACE, parent, loader, 0, 0, 0, 0, size]);
        let held = || memory.slots(defined.mirror, memory.shape_of(defined.mirror)).filter(|&it| memory.load(it) != 0);
        let statics = || defined.fields().filter(|field| field.cell != 0);
        let name = |out: &mut Output, text: Ref, kind: u8| {
            out.number(memory.encode(text).into(), ID_SIZE);
            out.number(kind.into(), 1);
        };
        // The constant pool is empty.
        out.number(0, 2);
        out.number((held().count() + statics().count()) as u64, 2);
        for slot in held() {
            name(out, defined.record, OBJECT_TYPE as u8);
            out.values(memory, slot, ID_SIZE, 1);
        }
        for field in statics() {
            name(out, field.name, basic_type(field.letter).0);
            out.values(memory, field.cell + field.offset, field.size(), 1);
        }
        out.number(defined.own_fields().count() as u64, 2);
        defined.own_fields().for_each(|field| name(out, field.name, basic_type(field.letter).0));
    }
}
