//! Writes the image's data: its header, the tables, the static fields and the image heap.

use rimage_abi::image::Header;
use rimage_abi::object::{ARRAY_LENGTH_OFFSET, HASH_SHIFT, STATUS_OFFSET, array_base};

use rimage_ir::{Const, ObjId};
use rimage_layout::{Layout, Slot};
use rimage_snapshot::Snapshot;

use rimage_universe::{Helper, Shape, Storage, Universe};

use crate::Subject;

/// The defaults of an image's run-time options. Sizes are in KiB, and zero leaves the choice to the runtime.
#[derive(Clone, Copy, Default)]
pub struct RunDefaults {
    pub max_heap: u32,
    pub initial_heap: u32,
    pub young_size: u32,
    pub stack: u32,
    /// A set of [`rimage_abi::image::flag`].
    pub flags: u32,
}

struct Writer<'a> {
    universe: &'a Universe,
    snapshot: &'a Snapshot,
    layout: &'a Layout,
    bytes: Vec<u8>,
}

/// The dispatch table is left empty here, because the object writer fills it in.
pub(crate) fn write(subject: Subject, defaults: &RunDefaults) -> Vec<u8> {
    let Subject { universe, snapshot, program, layout, code, target } = subject;
    let Layout { types, subtypes, heap, mirrors, .. } = layout;
    let mut writer = Writer { universe, snapshot, layout, bytes: vec![0; layout.data.len()] };
    let of_class =
        |name| match universe.declared_field(universe.known().class, name).and_then(|it| mirrors.slot(universe, it)) {
            Some(Slot::Own(offset)) => offset,
            Some(Slot::Shared(offset)) => mirrors.record_offset << 16 | offset,
            None => 0,
        };
    let header = Header {
        cpu_features: target.feature_set(),
        reference_shift: layout.reference_shift,
        cards: layout.origins.cards,
        blanks: heap.blank_headers.offset,
        blank_count: heap.blank_headers.words.len() as u32 / 3,
        data_start: layout.data.start,
        type_count: types.classes.len() as u32,
        shapes: layout.shapes,
        roots_start: heap.roots.start,
        roots_end: heap.roots.end,
        objects_start: heap.carded.start,
        objects_end: heap.carded.end,
        anchors_start: heap.anchors_start,
        mortal_start: heap.mortal.start,
        mortal_end: heap.mortal.end,
        mortal_marks: heap.mortal_marks,
        image_heap_end: heap.end,
        first_objects: heap.first_objects.offset,
        data_end: layout.data.end,
        stack_slack: code.stack_slack,
        throws_null: code.methods.get(&universe.helper(Helper::ThrowNullPointer)).copied().unwrap_or(0),
        asks_for_avx2: code.asks_for_avx2.into(),
        has_polls: code.has_polls.into(),
        default_max_heap: defaults.max_heap,
        default_initial_heap: defaults.initial_heap,
        default_young_size: defaults.young_size,
        default_stack: defaults.stack,
        default_flags: defaults.flags,
        class_name: of_class("name"),
        class_component: of_class("componentType"),
        ..layout.specials.header(universe, types)
    };
    writer.words(layout.data.start, &header.words());
    let of_heap = [&heap.first_objects, &heap.blank_headers];
    for table in [&types.reference_lists, &types.shapes, &subtypes.ranges, &subtypes.marks].into_iter().chain(of_heap) {
        writer.words(table.offset, &table.words);
    }
    writer.bytes(subtypes.rows_offset, &subtypes.rows);

    for &(field, heap_offset) in heap.statics.iter().filter(|(field, _)| program.world.read_fields.contains(field)) {
        writer.value(heap_offset, universe[field].ty.storage, snapshot.static_value(universe, field));
    }
    heap.objects.iter().for_each(|&(object, heap_offset)| writer.object(object, heap_offset));
    for (&mirror, &record) in &mirrors.records {
        writer.words(heap.reference(mirror) + mirrors.record_offset, &[record]);
    }
    for number in 0..types.classes.len() as u32 {
        writer.words(heap.carded.start + number * heap.mirror_size + mirrors.type_number_offset, &[number]);
    }
    writer.bytes
}

impl Writer<'_> {
    fn bytes(&mut self, heap_offset: u32, bytes: &[u8]) {
        self.bytes[(heap_offset - self.layout.data.start) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn words(&mut self, heap_offset: u32, words: &[u32]) {
        words
            .iter()
            .zip((heap_offset..).step_by(4))
            .for_each(|(word, heap_offset)| self.bytes(heap_offset, &word.to_le_bytes()));
    }

    fn value(&mut self, heap_offset: u32, storage: Storage, value: Const) {
        let bits = match value {
            Const::Int(int) => int as u64,
            Const::Long(long) => long as u64,
            Const::Float(bits) => bits.into(),
            Const::Double(bits) => bits,
            Const::Null => 0,
            Const::Object(object) => (self.layout.heap.reference(object) >> self.layout.reference_shift).into(),
        };
        self.bytes(heap_offset, &bits.to_le_bytes()[..storage.size() as usize]);
    }

    fn object(&mut self, object: ObjId, heap_offset: u32) {
        let Writer { universe, snapshot, layout, .. } = *self;
        let class = snapshot.class_of(object);
        self.words(
            heap_offset,
            &[layout.types.number(class).expect("the layout has numbered the class of each object")],
        );
        self.words(heap_offset + STATUS_OFFSET, &[snapshot.identity_hash(object).unwrap_or(0) << HASH_SHIFT]);
        let Shape::Array { element, .. } = universe[class].shape else {
            for &field in &layout.heap.kept_fields[&class] {
                let heap_offset = match layout.mirrors.slot(universe, field).expect("a field that is read has a slot") {
                    Slot::Own(offset) => heap_offset + offset,
                    Slot::Shared(offset) => layout.mirrors.records[&object] + offset,
                };
                self.value(heap_offset, universe[field].ty.storage, snapshot.field(universe, object, field));
            }
            return;
        };
        let (length, first) = (snapshot.length(object), heap_offset + array_base(element.size()));
        self.words(heap_offset + ARRAY_LENGTH_OFFSET, &[length]);
        if element == Storage::Ref {
            (0..length)
                .for_each(|index| self.value(first + index * element.size(), element, snapshot.element(object, index)));
        } else {
            self.bytes(first, snapshot.array_bytes(object));
        }
    }
}
