//! The information about a function that debuggers and profilers need. Collecting it does not change the code.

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

/// This bit marks a Cranelift source location that encodes a position. Any other location is the index of a call's
/// [`crate::emit::SiteNote`].
const POSITION: u32 = 1 << 30;

/// All offsets count from the function's start.
#[derive(Default)]
pub struct Details {
    /// The offset where the code of each position begins, in ascending order. The code before the first is the
    /// prologue.
    pub positions: Vec<(u32, Pos)>,
    /// The rules for finding the caller's frame, each with the offset from which it applies.
    pub unwind: Vec<(u32, CallFrameInstruction)>,
    /// Where each argument is, for as long as the code needs it.
    pub arguments: Vec<Vec<(Range<u32>, Location)>>,
}

#[derive(Clone, Copy)]
pub enum Location {
    Register(Register),
    /// An offset from DWARF's canonical frame address.
    Frame(i64),
}

/// Encodes a position as an even number, because Cranelift reads the location just below a function's first as "no
/// location".
pub(crate) fn source_location(pos: Pos) -> SourceLoc {
    SourceLoc::new(POSITION | (pos.index() as u32) << 1)
}

/// Maps an offset in Cranelift's code to the offset in the final code.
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
        // Moves that the register allocator adds have no location. At the start of a block they belong to that block,
        // and not to the one before.
        let block = code.bb_starts[..code.bb_starts.partition_point(|&start| start <= range.start)].last().copied();
        let start = block.filter(|&block| block >= located_end).unwrap_or(range.start);
        located_end = range.end;
        let (start, Some(pos)) = (moved(start), position(range.loc.bits())) else { continue };
        // A range may have become empty, because `shorten` merges instructions.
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
    // A debugger looks up a caller's frame just before the return address, where the callee has already clobbered the
    // registers. So a range that ends at a return address is cut by one byte.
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

/// Translates Cranelift's unwind information to DWARF. Cranelift's own translation cannot be used, because it knows
/// neither the final offsets nor the final size.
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
