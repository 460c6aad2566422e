//! The static fields that a debugger or a heap dump can show.

use std::collections::BTreeMap;

use rimage_universe::{FieldId, Flags};

use crate::Subject;

pub(crate) enum Static {
    At(u32),
    /// The field was folded into the code that reads it. This is its reference, encoded as it would be in memory.
    Constant(u64),
}

pub(crate) fn all(Subject { universe, snapshot, program, layout, .. }: Subject) -> BTreeMap<FieldId, Static> {
    let is_fixed =
        |field: &FieldId| universe[*field].flags.has(Flags::FINAL) || !program.world.written_fields.contains(field);
    let folded =
        snapshot.static_objects(universe).filter(|(field, object)| is_fixed(field) && layout.heap.holds(*object));
    let reference = |object| Static::Constant((layout.heap.reference(object) >> layout.reference_shift).into());
    let mut all: BTreeMap<_, _> = folded.map(|(field, object)| (field, reference(object))).collect();
    let placed = layout.heap.static_offsets().filter(|(field, _)| program.world.read_fields.contains(field));
    all.extend(placed.map(|(field, place)| (field, Static::At(place))));
    all
}
