//! What debuggers and profilers are told of a function. Collecting it does not change the code.

use std::ops::Range;

use cranelift_codegen::gimli::Register;
use cranelift_codegen::ir::{SourceLoc, ValueLabel};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::isa::unwind::{UnwindInfo, systemv};
use cranelift_codegen::{CompiledCode, LabelValueLoc};
use cranelift_entity::EntityRef;
use rimage_ir::Pos;

use crate::emit::Notes;

/// Marks a source location as a position. Any other is the index of a call's note.
const POSITION: u32 = 1 << 30;

/// Offsets count from the function's start.
#[derive(Default)]
pub struct Details {
    /// Where the code of each position begins, in ascending order. What comes before the first is the prologue.
    pub positions: Vec<(u32, Pos)>,
    pub unwind: Option<systemv::UnwindInfo>,
    /// Where each argument is, for as long as the code needs it.
    pub arguments: Vec<Vec<(Range<u32>, Location)>>,
}

#[derive(Clone, Copy)]
pub enum Location {
    Register(Register),
    /// From DWARF's canonical frame address.
    Frame(i64),
}

/// Cranelift takes the location just below a function's first for none, so these are even.
pub(crate) fn source_location(pos: Pos) -> SourceLoc {
    SourceLoc::new(POSITION | (pos.index() as u32) << 1)
}

pub(crate) fn argument_label(index: usize) -> ValueLabel {
    ValueLabel::new(index)
}

impl Details {
    pub(crate) fn of(code: &CompiledCode, notes: &Notes, isa: &dyn TargetIsa) -> Details {
        let position = |bits: u32| match bits & POSITION {
            0 => Some(notes.sites.get(bits as usize)?.position?.1),
            _ => Some(Pos::new((bits & !POSITION) as usize >> 1)),
        };
        let ranges = code.buffer.get_srclocs_sorted().iter().filter(|it| !it.loc.is_default() && it.start < it.end);
        let mut positions: Vec<_> = ranges.filter_map(|it| Some((it.start, position(it.loc.bits())?))).collect();
        positions.dedup_by_key(|&mut (_, pos)| pos);

        let location = |place| match place {
            LabelValueLoc::Reg(register) => {
                isa.map_regalloc_reg_to_dwarf(register).ok().map(|number| Location::Register(Register(number)))
            }
            LabelValueLoc::CFAOffset(offset) => Some(Location::Frame(offset)),
        };
        let count = code.value_labels_ranges.keys().map(|label| label.index() + 1).max().unwrap_or(0);
        let size = code.buffer.total_size();
        let arguments = (0..count).map(|index| {
            let ranges = code.value_labels_ranges.get(&argument_label(index)).into_iter().flatten();
            let ranges = ranges.filter_map(|it| Some((it.start..it.end.min(size), location(it.loc)?)));
            ranges.filter(|(range, _)| !range.is_empty()).collect()
        });
        let unwind = match isa.flags().unwind_info().then(|| code.create_unwind_info(isa)) {
            Some(Ok(Some(UnwindInfo::SystemV(info)))) => Some(info),
            _ => None,
        };
        Details { positions, unwind, arguments: arguments.collect() }
    }
}
