//! Rewrites a function's x86-64 code in shorter encodings, which saves about a seventh of its size.
//!
//! Cranelift writes every jump with a four-byte displacement, addresses its frame from `rsp`, and reaches the pinned
//! register only through a copy. This module decodes the code into fragments, shortens or merges them, and then chooses
//! the jump sizes by branch relaxation. It never changes what a register or the frame holds at a call.

use iced_x86::{Code, Decoder, DecoderOptions, Instruction, OpKind, Register};
use smallvec::{SmallVec, smallvec};

/// The alignment of the constants that follow the code.
const POOL_ALIGNMENT: usize = 16;

type Bytes = SmallVec<[u8; 16]>;

/// An instruction, or an entry of a jump table. Targets are offsets in the old code.
enum Fragment {
    Plain(Bytes),
    /// `condition` is the low four bits of a conditional jump's opcode.
    Jump {
        condition: Option<u8>,
        target: u32,
        is_long: bool,
    },
    /// An instruction whose four bytes at `field` hold the distance from its end to the target.
    Relative {
        bytes: Bytes,
        field: usize,
        target: u32,
    },
    Entry {
        table: u32,
        target: u32,
    },
}

impl Fragment {
    fn size(&self) -> u32 {
        match self {
            Fragment::Plain(bytes) | Fragment::Relative { bytes, .. } => bytes.len() as u32,
            Fragment::Jump { is_long: false, .. } => 2,
            Fragment::Jump { condition, .. } => 5 + u32::from(condition.is_some()),
            Fragment::Entry { .. } => 4,
        }
    }
}

/// Maps offsets in the old code to offsets in the new code.
#[derive(Default)]
pub(crate) struct Offsets {
    /// The old and the new start of each fragment, followed by those of the constant pool. Both are empty if nothing
    /// has moved.
    old: Vec<u32>,
    new: Vec<u32>,
}

impl Offsets {
    /// Maps an offset. An offset within an instruction keeps its distance from the instruction's start.
    pub fn get(&self, old: u32) -> u32 {
        let fragment = self.old.partition_point(|&start| start <= old).checked_sub(1);
        fragment.map_or(old, |at| self.new[at] + old - self.old[at])
    }
}

/// Returns the shortened code and the map of offsets. `labels` holds every jump target, in ascending order.
/// `frame_size` is the distance from `rsp` to `rbp` in the function's body.
pub(crate) fn shorten(code: &[u8], labels: &[u32], frame_size: u32) -> (Vec<u8>, Offsets) {
    let (mut fragments, pool) = Reader { code, labels, frame_size, pool: code.len() as u32 }.read();
    let mut offsets =
        Offsets { old: fragments.iter().map(|fragment| fragment.0).chain([pool]).collect(), new: Vec::new() };
    let has_pool = (pool as usize) < code.len();
    // Branch relaxation: jumps start short and only ever grow, so the loop terminates.
    loop {
        offsets.new.clear();
        let mut end = fragments.iter().fold(0, |at, (_, fragment)| {
            offsets.new.push(at);
            at + fragment.size()
        });
        if has_pool {
            end += pool.wrapping_sub(end) % POOL_ALIGNMENT as u32;
        }
        offsets.new.push(end);
        let mut has_grown = false;
        for ((_, fragment), &at) in fragments.iter_mut().zip(&offsets.new) {
            if let Fragment::Jump { target, is_long: is_long @ false, .. } = fragment {
                *is_long = i8::try_from(i64::from(offsets.get(*target)) - i64::from(at + 2)).is_err();
                has_grown |= *is_long;
            }
        }
        if !has_grown {
            break;
        }
    }
    let mut out = Vec::with_capacity(code.len());
    for (_, fragment) in fragments {
        let end = out.len() as u32 + fragment.size();
        let distance = |target: u32, from: u32| offsets.get(target).wrapping_sub(from).to_le_bytes();
        match fragment {
            Fragment::Plain(bytes) => out.extend(bytes),
            Fragment::Jump { condition, target, is_long: false } => {
                out.extend([condition.map_or(0xeb, |condition| 0x70 | condition), distance(target, end)[0]]);
            }
            Fragment::Jump { condition, target, .. } => {
                out.extend(
                    condition.map_or::<Bytes, _>(smallvec![0xe9], |condition| smallvec![0x0f, 0x80 | condition]),
                );
                out.extend(distance(target, end));
            }
            Fragment::Relative { mut bytes, field, target } => {
                bytes[field..][..4].copy_from_slice(&distance(target, end));
                out.extend(bytes);
            }
            Fragment::Entry { table, target } => out.extend(distance(target, offsets.get(table))),
        }
    }
    out.resize(offsets.get(pool) as usize, 0);
    out.extend(&code[pool as usize..]);
    (out, offsets)
}

struct Reader<'a> {
    code: &'a [u8],
    labels: &'a [u32],
    frame_size: u32,
    /// The start of the constant pool, which is the lowest offset that a load seen so far refers to.
    pool: u32,
}

fn ends_flow(inst: &Instruction) -> bool {
    matches!(inst.code(), Code::Retnq | Code::Retnq_imm16 | Code::Ud2 | Code::Jmp_rel32_64 | Code::Jmp_rm64)
}

impl Reader<'_> {
    /// Returns the fragments with their offsets, and the start of the constant pool.
    fn read(mut self) -> (Vec<(u32, Fragment)>, u32) {
        let mut decoder = Decoder::with_ip(64, self.code, 0, DecoderOptions::NONE);
        let (mut fragments, mut targets) = (Vec::<(u32, Fragment)>::new(), Vec::new());
        let (mut at, mut previous) = (0, Instruction::default());
        while at < self.pool && !(ends_flow(&previous) && self.bytes(at, self.pool).iter().all(|&byte| byte == 0)) {
            decoder.set_position(at as usize).expect("it lies within the code");
            decoder.set_ip(at.into());
            let inst = decoder.decode();
            assert!(!inst.is_invalid(), "the code at {at} is no instruction");
            let mut end = inst.next_ip32();
            let bytes = Bytes::from_slice(self.bytes(at, end));
            let fragment = if inst.op0_kind() == OpKind::NearBranch64 && inst.code() != Code::Call_rel32_64 {
                let opcode = bytes[usize::from(bytes[0] == 0x0f)];
                let condition = (!matches!(opcode, 0xe9 | 0xeb)).then_some(opcode & 0xf);
                targets.push(inst.near_branch32());
                Fragment::Jump { condition, target: inst.near_branch32(), is_long: false }
            } else if inst.memory_base() == Register::RIP {
                let (field, target) =
                    (decoder.get_constant_offsets(&inst).displacement_offset(), inst.memory_displacement32());
                if inst.code() != Code::Lea_r64_m {
                    self.pool = self.pool.min(target);
                }
                Fragment::Relative { bytes, field, target }
            } else if self.labels.binary_search(&at).is_err()
                && !targets.contains(&at)
                && let Some((_, Fragment::Plain(earlier))) = fragments.last_mut()
                && let Some(merged) = merge(&previous, earlier, &inst, &bytes)
            {
                // The merged instruction takes the second instruction's offset, because a fault may be expected there.
                *earlier = if merged.is_empty() { std::mem::take(earlier) } else { Bytes::new() };
                Fragment::Plain(merged)
            } else {
                Fragment::Plain(self.relative_to_frame(&inst, &decoder, bytes))
            };
            fragments.push((at, fragment));
            if inst.code() == Code::Jmp_rm64 {
                let table = end;
                let ends = self.labels.iter().chain(&targets).filter(|&&label| label > table);
                end = ends.fold(self.pool, |first, &label| first.min(label));
                for (entry, bytes) in (table..).step_by(4).zip(self.bytes(table, end).as_chunks().0) {
                    fragments.push((
                        entry,
                        Fragment::Entry { table, target: table.wrapping_add(u32::from_le_bytes(*bytes)) },
                    ));
                }
            }
            targets.retain(|&target| target >= end);
            (at, previous) = (end, inst);
        }
        (fragments, self.pool)
    }

    fn bytes(&self, start: u32, end: u32) -> &[u8] {
        &self.code[start as usize..end as usize]
    }

    /// Rewrites an operand based on `rsp` to use `rbp`, which saves a byte. Only moves are rewritten, since only they
    /// are certain to be outside the prologue and the epilogue.
    fn relative_to_frame(&self, inst: &Instruction, decoder: &Decoder, mut bytes: Bytes) -> Bytes {
        let is_move =
            matches!(inst.code(), Code::Mov_r32_rm32 | Code::Mov_rm32_r32 | Code::Mov_r64_rm64 | Code::Mov_rm64_r64);
        let displacement = i8::try_from(i64::from(inst.memory_displacement32() as i32) - i64::from(self.frame_size));
        if let (true, Register::RSP, Register::None, Ok(displacement)) =
            (is_move, inst.memory_base(), inst.memory_index(), displacement)
        {
            bytes.truncate(bytes.len() - decoder.get_constant_offsets(inst).displacement_size() - 1);
            let operands = bytes.last_mut().expect("there is a ModRM byte");
            *operands = *operands & 0b00_111_000 | 0b01_000_101;
            bytes.push(displacement as u8);
        }
        bytes
    }
}

/// Returns one instruction that has the effect of both, if there is one. An empty result means that the first
/// instruction is enough.
fn merge(first: &Instruction, first_bytes: &[u8], second: &Instruction, bytes: &[u8]) -> Option<Bytes> {
    const RESET_STACK: [u8; 3] = [0x48, 0x89, 0xec];
    const LEAVE: u8 = 0xc9;
    let copy =
        (first.code() == Code::Mov_rm64_r64 && first.op1_register() == Register::R15).then(|| first.op0_register());
    match (first.code(), second.code()) {
        (Code::Call_rel32_64, Code::Ud2) => Some(Bytes::new()),
        (Code::Add_rm64_imm8 | Code::Add_rm64_imm32, _)
            if first.op0_register() == Register::RSP && bytes == RESET_STACK =>
        {
            Some(bytes.into())
        }
        (_, Code::Pop_r64) if first_bytes == RESET_STACK && second.op0_register() == Register::RBP => {
            Some(smallvec![LEAVE])
        }
        (_, Code::Mov_r64_rm64)
            if copy == Some(second.memory_base())
                && copy == Some(second.op0_register())
                && second.memory_index() == Register::None =>
        {
            let displacement = i8::try_from(second.memory_displacement32() as i32).ok()?;
            Some(smallvec![bytes[0] | 1, bytes[1], bytes[2] & 0b00_111_000 | 0b01_000_111, displacement as u8])
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jumps_tables_and_constants_follow_their_targets() {
        #[rustfmt::skip]
        let old = [
            &[0x0f, 0x84, 27, 0, 0, 0][..],          //  0: je 33
            &[0x8b, 0x44, 0x24, 8],                  //  6: mov eax, [rsp + 8]
            &[0x4c, 0x89, 0xf9, 0x48, 0x8b, 0x49, 16], // 10: mov rcx, r15; mov rcx, [rcx + 16]
            &[0xf3, 0x0f, 0x6f, 0x05, 23, 0, 0, 0],  // 17: movdqu xmm0, [48]
            &[0x90, 0x90, 0xff, 0xe2],               // 25: jmp rdx
            &(-23i32).to_le_bytes(),                 // 29: an entry for 6
            &[0x48, 0x83, 0xc4, 32, 0x48, 0x89, 0xec, 0x5d, 0xc3], // 33: the epilogue
            &[0; 6], &[7; 16],
        ];
        #[rustfmt::skip]
        let new = [
            &[0x74, 23][..], &[0x8b, 0x45, 0xe8], &[0x49, 0x8b, 0x4f, 16], &[0xf3, 0x0f, 0x6f, 0x05, 15, 0, 0, 0],
            &[0x90, 0x90, 0xff, 0xe2], &(-19i32).to_le_bytes(), &[0xc9, 0xc3], &[0; 5], &[7; 16],
        ];
        let (code, offsets) = shorten(&old.concat(), &[0, 6, 33], 32);
        assert_eq!(code, new.concat());
        assert_eq!([6, 13, 33].map(|old| offsets.get(old)), [2, 5, 25]);
    }
}
