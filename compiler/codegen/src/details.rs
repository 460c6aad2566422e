//! What debuggers and profilers are told of a function. Collecting it does not change the code.

use std::ops::Range;

use cranelift_codegen::gimli::write::CallFrameInstruction;
use cranelift_codegen::gimli::{AArch64, Register, X86_64};
use cranelift_codegen::ir::SourceLoc;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::isa::unwind::UnwindInst;
use cranelift_codegen::{CompiledCode, LabelValueLoc};
use cranelift_entity::EntityRef;
use rimage_ir::Pos;
use rimage_target::Isa;

use crate::emit::Notes;

/// Marks a source location as a position. Any other is the index of a call's note.
const POSITION: u32 = 1 << 30;

/// Offsets count from the function's start.
#[derive(Default)]
pub struct Details {
    /// Where the code of each position begins, in ascending order. What comes before the first is the prologue.
    pub positions: Vec<(u32, Pos)>,
    /// How to find the caller's frame, from each offset on.
    pub unwind: Vec<(u32, CallFrameInstruction)>,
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

/// Takes an offset in Cranelift's code to the final code.
type Moved<'a> = &'a dyn Fn(u32) -> u32;

impl Details {
    pub(crate) fn of(code: &CompiledCode, notes: &Notes, isa: &dyn TargetIsa, kind: Isa, moved: Moved) -> Details {
        Details {
            positions: positions(code, notes, moved),
            unwind: unwind(code, isa, kind, moved),
            arguments: arguments(code, notes, isa, moved),
        }
    }
}

fn positions(code: &CompiledCode, notes: &Notes, moved: Moved) -> Vec<(u32, Pos)> {
    let position = |bits: u32| match bits & POSITION {
        0 => Some(notes.sites.get(bits as usize)?.position?.1),
        _ => Some(Pos::new((bits & !POSITION) as usize >> 1)),
    };
    let (mut positions, mut located_end) = (Vec::<(u32, Pos)>::new(), u32::MAX);
    for range in code.buffer.get_srclocs_sorted().iter().filter(|range| !range.loc.is_default()) {
        // What the register allocator adds has no location. It goes with its own block, and not with the one before.
        let block = code.bb_starts[..code.bb_starts.partition_point(|&start| start <= range.start)].last().copied();
        let start = block.filter(|&block| block >= located_end).unwrap_or(range.start);
        located_end = range.end;
        let (start, Some(pos)) = (moved(start), position(range.loc.bits())) else { continue };
        // Shortening joins instructions.
        if start < moved(range.end) && positions.last().is_none_or(|last| last.0 < start && last.1 != pos) {
            positions.push((start, pos));
        }
    }
    positions
}

fn arguments(
    code: &CompiledCode,
    notes: &Notes,
    isa: &dyn TargetIsa,
    moved: Moved,
) -> Vec<Vec<(Range<u32>, Location)>> {
    let location = |location| match location {
        LabelValueLoc::Reg(register) => {
            isa.map_regalloc_reg_to_dwarf(register).ok().map(|number| Location::Register(Register(number)))
        }
        LabelValueLoc::CFAOffset(offset) => Some(Location::Frame(offset)),
    };
    // A caller's frame is looked up just before its return address, where a callee has had the registers.
    let returns: Vec<_> = code.buffer.call_sites().map(|call| call.ret_addr).collect();
    let mut arguments = Vec::new();
    for (label, &(_, index)) in notes.arguments.iter().enumerate() {
        arguments.resize_with(arguments.len().max(index + 1), Vec::new);
        for range in code.value_labels_ranges.get(&EntityRef::new(label)).into_iter().flatten() {
            let extent = moved(range.start)..moved(range.end) - u32::from(returns.binary_search(&range.end).is_ok());
            arguments[index].extend(location(range.loc).filter(|_| !extent.is_empty()).map(|it| (extent, it)));
        }
    }
    arguments
}

/// Cranelift's own translation knows neither the final offsets nor the final size.
fn unwind(code: &CompiledCode, isa: &dyn TargetIsa, kind: Isa, moved: Moved) -> Vec<(u32, CallFrameInstruction)> {
    let (frame_pointer, link) = match kind {
        Isa::X86_64 => (X86_64::RBP, None),
        Isa::Aarch64 => (AArch64::X29, Some(AArch64::X30)),
    };
    let (mut rules, mut saved_below) = (Vec::new(), 0);
    for (offset, step) in &code.buffer.unwind_info {
        let mut add = |rule| rules.push((moved(*offset), rule));
        match *step {
            UnwindInst::PushFrameRegs { offset_upward_to_caller_sp: up } => {
                add(CallFrameInstruction::CfaOffset(up as i32));
                add(CallFrameInstruction::Offset(frame_pointer, -(up as i32)));
                link.into_iter().for_each(|link| add(CallFrameInstruction::Offset(link, 8 - up as i32)));
            }
            UnwindInst::DefineNewFrame { offset_upward_to_caller_sp: up, offset_downward_to_clobbers: down } => {
                add(CallFrameInstruction::CfaRegister(frame_pointer));
                saved_below = (up + down) as i32;
            }
            UnwindInst::SaveReg { clobber_offset, reg } => {
                if let Ok(number) = isa.map_regalloc_reg_to_dwarf(reg.into()) {
                    add(CallFrameInstruction::Offset(Register(number), clobber_offset as i32 - saved_below));
                }
            }
            _ => {}
        }
    }
    rules
}
