//! The HPROF records that describe the classes, and the order in which the runtime writes each instance's fields.

use std::collections::BTreeMap;

use rimage_abi::monitoring::{
    CLASS_DUMP, DUMP_RECORD, HEAP_HEADER_WORDS, LOAD_CLASS, NO_TRACE, SEGMENT, STRING, basic_type,
};
use rimage_abi::object::ALIGNMENT;
use rimage_universe::{ClassId, Field, FieldId, Shape};
use rustc_hash::FxHashMap;

use super::as_words;
use crate::Subject;
use crate::statics::{self, Static};

const STACK_TRACE: u8 = 0x05;
const ROOT_STICKY_CLASS: u8 = 0x05;
/// A record's tag, time and length.
const RECORD_HEADER: usize = 9;

fn big_endian(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

#[derive(Default)]
struct Records<'a> {
    bytes: Vec<u8>,
    strings: FxHashMap<&'a str, u32>,
    /// The class records that go into the heap dump segment, and the positions in them where the runtime patches in
    /// static values.
    classes: Vec<u8>,
    patches: Vec<[u32; 3]>,
}

impl<'a> Records<'a> {
    fn record(&mut self, tag: u8, body: &[u8]) {
        self.bytes.extend([&[tag][..], &big_endian(&[0, body.len() as u32]), body].concat());
    }

    fn string(&mut self, text: &'a str) -> u32 {
        let next = self.strings.len() as u32 + 1;
        let id = *self.strings.entry(text).or_insert(next);
        if id == next {
            self.record(STRING, &[&id.to_be_bytes(), text.as_bytes()].concat());
        }
        id
    }

    fn field(&mut self, field: &'a Field) {
        let name = self.string(&field.name);
        self.classes.extend(name.to_be_bytes().into_iter().chain([basic_type(field.ty.descriptor().as_bytes()[0]).0]));
    }

    fn class(
        &mut self,
        subject: Subject<'a>,
        class: ClassId,
        ids: &BTreeMap<ClassId, u32>,
        statics: &[(FieldId, Static)],
    ) {
        let universe = subject.universe;
        let (id, parent) = (ids[&class], universe[class].superclass.map_or(0, |parent| ids[&parent]));
        let name = self.string(&universe[class].name);
        self.record(LOAD_CLASS, &big_endian(&[name, id, NO_TRACE, name]));
        let size = subject.fields(class).map(|(field, _)| field.ty.storage.size()).sum();
        self.classes.extend([ROOT_STICKY_CLASS].into_iter().chain(id.to_be_bytes()).chain([CLASS_DUMP]));
        // The zeros stand for the loader, the signers, the protection domain and two reserved words. The constant pool
        // is empty.
        self.classes.extend(big_endian(&[id, NO_TRACE, parent, 0, 0, 0, 0, 0, size]));
        self.classes.extend([0, statics.len() as u16].into_iter().flat_map(u16::to_be_bytes));
        for (field, value) in statics {
            self.field(&universe[*field]);
            let size = universe[*field].ty.storage.size();
            let bits = match *value {
                Static::At(heap_offset) => {
                    self.patches.push([self.classes.len() as u32, heap_offset, size]);
                    0
                }
                Static::Constant(bits) => bits,
            };
            self.classes.extend(&bits.to_be_bytes()[8 - size as usize..]);
        }
        self.classes.extend((subject.own_fields(class).count() as u16).to_be_bytes());
        subject.own_fields(class).for_each(|(field, _)| self.field(field));
    }
}

/// Assigns the HPROF identifier of each class, which is normally its mirror's reference. A class without a mirror gets
/// an offset inside another mirror, where no object can start.
fn class_ids(subject: Subject, owners: impl Iterator<Item = ClassId>) -> BTreeMap<ClassId, u32> {
    let Subject { universe, layout, .. } = subject;
    let (heap, count) = (&layout.heap, layout.types.classes.len() as u32);
    let classes = layout.types.classes.iter().copied().chain(owners).flat_map(|class| universe.superclasses(class));
    let (mut ids, mut next_spare) = (BTreeMap::new(), count);
    for class in classes.filter(|&class| !matches!(universe[class].shape, Shape::Primitive(_))) {
        ids.entry(class).or_insert_with(|| {
            let number = layout.types.number(class).unwrap_or_else(|| {
                next_spare += 1;
                next_spare - 1
            });
            (heap.carded.start + number % count * heap.mirror_size + number / count * ALIGNMENT)
                >> layout.reference_shift
        });
    }
    ids
}

pub(super) fn write(subject: Subject) -> Vec<u32> {
    let Subject { universe, layout, .. } = subject;
    let mut statics: BTreeMap<ClassId, Vec<_>> = BTreeMap::new();
    for (field, value) in statics::all(subject) {
        statics.entry(universe[field].owner).or_default().push((field, value));
    }
    let ids = class_ids(subject, statics.keys().copied());
    let mut records = Records::default();
    records.record(STACK_TRACE, &big_endian(&[NO_TRACE, 0, 0]));
    ids.keys().for_each(|&class| records.class(subject, class, &ids, statics.get(&class).map_or(&[], Vec::as_slice)));
    let (segment, classes) = ((records.bytes.len() + RECORD_HEADER) as u32, std::mem::take(&mut records.classes));
    records.record(SEGMENT, &classes);
    let patches =
        records.patches.iter().flat_map(|&[position, heap_offset, size]| [segment + position, heap_offset, size]);

    let lists_start = HEAP_HEADER_WORDS + 2 * layout.types.classes.len() + 3 * records.patches.len();
    let (mut types, mut lists) = (Vec::new(), Vec::new());
    for &class in &layout.types.classes {
        let list = (lists_start + lists.len()) as u32;
        let fields: Vec<_> = subject.fields(class).collect();
        lists.extend(fields.iter().map(|(field, offset)| offset << 4 | field.ty.storage.size()).chain([0]));
        types.extend(match universe[class].shape {
            Shape::Primitive(_) => [0, 0],
            Shape::Array { .. } => [list, basic_type(universe[class].name.as_bytes()[1]).0.into()],
            _ => [list, fields.iter().map(|(field, _)| field.ty.storage.size()).sum()],
        });
    }
    let header = [lists_start + lists.len(), records.bytes.len(), records.patches.len()].map(|word| word as u32);
    let record = subject.own_fields(universe.known().class).find(|(field, _)| &*field.name == DUMP_RECORD);
    header
        .into_iter()
        .chain([record.map_or(0, |(_, offset)| offset)])
        .chain(types)
        .chain(patches)
        .chain(lists)
        .chain(as_words(&records.bytes))
        .collect()
}
