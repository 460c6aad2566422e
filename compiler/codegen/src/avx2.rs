//! Assembles a vectorized loop for the 32-byte vectors of AVX2, which Cranelift lacks.
//!
//! The result is a C function that takes the address of the operands of `wide_loop`, each in a slot. It leaves each
//! reduction's parts in that reduction's slot. A loop that needs a missing instruction or too many registers has no
//! such function, and runs on narrow vectors.

use iced_x86::Register::{self, EAX, ECX, RAX, RCX, RDI};
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand};
use rimage_abi::object::array_base;
use rimage_ir::{Binary, LaneSteps, Lanes, Operand, Step, Unary};
use rimage_universe::{Arith, Cond, Kind, Storage};
use rustc_hash::FxHashMap;

pub(crate) const SLOT_SIZE: u32 = 16;
/// The number of vectors that one iteration processes.
const COPIES: u32 = 4;
/// The registers for the addresses of the first elements. `rcx` counts iterations, and `rax` holds their limit.
const BASES: [Register; 6] = [Register::RDX, Register::RSI, Register::R8, Register::R9, Register::R10, Register::R11];

/// The least number of iterations for which the call pays.
pub(crate) fn least_iterations(body: &LaneSteps) -> u32 {
    2 * COPIES * 2 * body.count
}

/// `inputs` is the number of slots before those of the reductions.
pub(crate) fn assemble(body: &LaneSteps, inputs: usize) -> Option<Vec<u8>> {
    let (places, bases) = Default::default();
    let mut code = Assembler { body, encoder: Encoder::new(64), size: 0, free: u16::MAX, places, bases };
    let sums = Vec::from_iter(
        body.reductions.iter().enumerate().map(|(index, it)| (Operand::Sum(index), slot(inputs + index), it)),
    );
    for &(sum, slot, reduction) in &sums {
        let register = code.take().filter(|_| reduction.storage.size() * body.count == Lanes::SIZE)?;
        code.put(Instruction::with2(Code::VEX_Vbroadcasti128_ymm_m128, ymm(register), slot))?;
        code.places.insert(sum, register);
    }
    body.steps.iter().enumerate().try_for_each(|(index, step)| code.prepare(index, step))?;

    // The first loop leaves at least one vector to the second, so neither needs a test before it.
    let (total, lanes) = (slot(inputs + sums.len()), 2 * body.count as i32);
    code.put(Instruction::with2(Code::Xor_r32_rm32, ECX, ECX))?;
    code.put(Instruction::with2(Code::Mov_r32_rm32, EAX, total))?;
    code.put(Instruction::with2(Code::Sub_rm32_imm8, EAX, lanes))?;
    code.put(Instruction::with2(Code::And_rm32_imm32, EAX, -lanes * COPIES as i32))?;
    code.repeat(COPIES)?;
    code.put(Instruction::with2(Code::Mov_r32_rm32, EAX, total))?;
    code.repeat(1)?;

    for &(sum, slot, reduction) in &sums {
        let (parts, high) = (code.places[&sum], code.take()?);
        code.put(Instruction::with3(Code::VEX_Vextracti128_xmmm128_ymm_imm8, xmm(high), ymm(parts), 1))?;
        code.put(Instruction::with3(of_two(reduction.join, reduction.storage)?, ymm(parts), ymm(parts), ymm(high)))?;
        code.put(Instruction::with2(Code::VEX_Vmovdqu_xmmm128_xmm, slot, xmm(parts)))?;
        code.free |= 1 << high;
    }
    [Code::VEX_Vzeroupper, Code::Retnq].into_iter().try_for_each(|it| code.put(Ok(Instruction::with(it))))?;
    Some(code.encoder.take_buffer())
}

fn slot(index: usize) -> MemoryOperand {
    MemoryOperand::with_base_displ(RDI, index as i64 * i64::from(SLOT_SIZE))
}

fn slot_of(operand: Operand) -> Option<MemoryOperand> {
    if let Operand::Input(index) = operand { Some(slot(index)) } else { None }
}

fn xmm(number: u32) -> Register {
    Register::XMM0 + number
}

fn ymm(number: u32) -> Register {
    Register::YMM0 + number
}

fn is_shift(lanes: Lanes) -> bool {
    matches!(lanes, Lanes::Arith(Arith::Shl | Arith::Shr | Arith::Ushr))
}

struct Assembler<'a> {
    body: &'a LaneSteps,
    encoder: Encoder,
    size: usize,
    /// A bit for each vector register.
    free: u16,
    /// The register of each live value.
    places: FxHashMap<Operand, u32>,
    /// The array and the index that each of [`BASES`] stands for.
    bases: Vec<[Operand; 2]>,
}

impl Assembler<'_> {
    fn put(&mut self, instruction: Result<Instruction, IcedError>) -> Option<()> {
        let encoded = instruction.and_then(|it| self.encoder.encode(&it, self.size as u64));
        self.size += encoded.expect("the operands suit the instruction");
        Some(())
    }

    fn take(&mut self) -> Option<u32> {
        let lowest = (self.free != 0).then(|| self.free.trailing_zeros())?;
        self.free &= self.free - 1;
        Some(lowest)
    }

    /// Emits the part of a step that is the same in every iteration.
    fn prepare(&mut self, index: usize, step: &Step) -> Option<()> {
        use Code::*;
        let size = step.storage.size();
        let broadcasts = [
            VEX_Vpbroadcastb_ymm_xmmm8,
            VEX_Vpbroadcastw_ymm_xmmm16,
            VEX_Vpbroadcastd_ymm_xmmm32,
            VEX_Vpbroadcastq_ymm_xmmm64,
        ];
        let broadcast = broadcasts[size.ilog2() as usize];
        if step.lanes == Lanes::Splat {
            let register = self.take()?;
            self.places.insert(Operand::Step(index), register);
            self.put(Instruction::with2(broadcast, ymm(register), slot_of(step.args[0])?))?;
        } else if is_shift(step.lanes) {
            let register = self.take()?;
            self.places.insert(count_of(index), register);
            self.put(Instruction::with2(Mov_r32_rm32, EAX, slot_of(step.args[1])?))?;
            self.put(Instruction::with2(And_rm32_imm8, EAX, 8 * size - 1))?;
            self.put(Instruction::with2(VEX_Vmovd_xmm_rm32, xmm(register), EAX))?;
            self.put(Instruction::with2(broadcast, ymm(register), xmm(register)))?;
        } else if step.lanes.accesses_memory() && !self.bases.contains(&[step.args[0], step.args[1]]) {
            let base = *BASES.get(self.bases.len())?;
            self.bases.push([step.args[0], step.args[1]]);
            self.put(Instruction::with2(Mov_r64_rm64, base, slot_of(step.args[0])?))?;
            self.put(Instruction::with2(Mov_r32_rm32, EAX, slot_of(step.args[1])?))?;
            let first = MemoryOperand::with_base_index_scale_displ_size(base, RAX, size, array_base(size).into(), 1);
            self.put(Instruction::with2(Lea_r64_m, base, first))?;
        }
        Some(())
    }

    /// Emits a loop over so many vectors at a time, which ends when `ecx` reaches `eax`.
    fn repeat(&mut self, copies: u32) -> Option<()> {
        let start = self.size as u64;
        (0..copies).try_for_each(|copy| self.iteration(copy))?;
        self.put(Instruction::with2(Code::Add_rm32_imm32, ECX, copies * 2 * self.body.count))?;
        self.put(Instruction::with2(Code::Cmp_r32_rm32, ECX, EAX))?;
        self.put(Instruction::with_branch(Code::Jb_rel32_64, start))
    }

    fn iteration(&mut self, copy: u32) -> Option<()> {
        let (body, free) = (self.body, self.free);
        for (index, step) in body.steps.iter().enumerate().filter(|(_, step)| step.lanes != Lanes::Splat) {
            let result = self.take()?;
            self.step(index, step, result, copy)?;
            self.places.insert(Operand::Step(index), result);
            for &operand in step.args.iter().chain([&Operand::Step(index)]) {
                let is_needed = body.steps[index + 1..].iter().any(|later| later.args.contains(&operand))
                    || body.reductions.iter().any(|it| it.updated == operand);
                self.free |=
                    self.places.get(&operand).filter(|_| !is_needed).map_or(0, |register| 1 << register & free);
            }
        }
        for (index, reduction) in body.reductions.iter().enumerate() {
            let [sum, updated] = [Operand::Sum(index), reduction.updated].map(|it| ymm(self.places[&it]));
            self.put(Instruction::with2(Code::VEX_Vmovdqa_ymm_ymmm256, sum, updated))?;
        }
        self.free = free;
        Some(())
    }

    fn step(&mut self, index: usize, step: &Step, result: u32, copy: u32) -> Option<()> {
        use Code::*;
        let operands = Vec::from_iter(step.args.iter().filter_map(|it| self.places.get(it).copied()));
        let (to, wide) = (ymm(result), |index: usize| ymm(operands[index]));
        let instruction = match (step.lanes, step.storage) {
            (Lanes::Load(_) | Lanes::Store(_), _) => {
                self.access(step, operands.first().copied().unwrap_or(result), copy)
            }
            (Lanes::Select, _) => Instruction::with4(VEX_Vpblendvb_ymm_ymm_ymmm256_ymm, to, wide(2), wide(1), wide(0)),
            (Lanes::Compare(cond), Storage::Float | Storage::Double) => {
                let code = if step.storage == Storage::Float {
                    VEX_Vcmpps_ymm_ymm_ymmm256_imm8
                } else {
                    VEX_Vcmppd_ymm_ymm_ymmm256_imm8
                };
                let predicate =
                    [(Cond::Eq, 0x00), (Cond::Ge, 0x1d), (Cond::Gt, 0x1e)].into_iter().find(|it| it.0 == cond)?.1;
                Instruction::with4(code, to, wide(0), wide(1), predicate)
            }
            (Lanes::FusedMultiplyAdd, storage) => {
                self.put(Instruction::with2(VEX_Vmovaps_ymm_ymmm256, to, wide(2)))?;
                let code = if storage == Storage::Float {
                    VEX_Vfmadd231ps_ymm_ymm_ymmm256
                } else {
                    VEX_Vfmadd231pd_ymm_ymm_ymmm256
                };
                Instruction::with3(code, to, wide(0), wide(1))
            }
            (Lanes::Truncate, storage) => return self.truncate(storage, to, wide(0)),
            (Lanes::Convert(Kind::Float), Storage::Double) => {
                Instruction::with2(VEX_Vcvtpd2ps_xmm_ymmm256, xmm(result), wide(0))
            }
            (Lanes::Convert(Kind::Float), _) => Instruction::with2(VEX_Vcvtdq2ps_ymm_ymmm256, to, wide(0)),
            (Lanes::Unary(Unary::Sqrt), Storage::Double) => Instruction::with2(VEX_Vsqrtpd_ymm_ymmm256, to, wide(0)),
            (lanes, storage) if is_shift(lanes) => {
                Instruction::with3(of_two(lanes, storage)?, to, wide(0), ymm(self.places[&count_of(index)]))
            }
            (lanes, storage) if operands.len() == 2 => {
                Instruction::with3(of_two(lanes, storage)?, to, wide(0), wide(1))
            }
            (lanes, storage) => Instruction::with2(widening(lanes, storage)?, to, xmm(operands[0])),
        };
        self.put(instruction)
    }

    fn access(&self, step: &Step, register: u32, copy: u32) -> Result<Instruction, IcedError> {
        use Code::*;
        let (size, bytes) = (step.storage.size(), 2 * self.body.count * step.storage.size());
        let base = BASES[self.bases.iter().position(|it| it[..] == step.args[..2]).expect("it has been prepared")];
        let memory = MemoryOperand::with_base_index_scale_displ_size(base, RCX, size, (copy * bytes).into(), 1);
        let (load, store, register) = match bytes {
            4 => (VEX_Vmovd_xmm_rm32, VEX_Vmovd_rm32_xmm, xmm(register)),
            8 => (VEX_Vmovq_xmm_xmmm64, VEX_Vmovq_xmmm64_xmm, xmm(register)),
            16 => (VEX_Vmovdqu_xmm_xmmm128, VEX_Vmovdqu_xmmm128_xmm, xmm(register)),
            _ => (VEX_Vmovdqu_ymm_ymmm256, VEX_Vmovdqu_ymmm256_ymm, ymm(register)),
        };
        match step.lanes {
            Lanes::Load(_) => Instruction::with2(load, register, memory),
            _ => Instruction::with2(store, memory, register),
        }
    }

    /// Packing saturates and works within each half, so the high bits are cleared first and the halves joined last.
    fn truncate(&mut self, from: Storage, to: Register, source: Register) -> Option<()> {
        use Code::*;
        const EVEN_ONES_FIRST: i32 = 0b1000;
        if from == Storage::Long {
            self.put(Instruction::with3(VEX_Vpshufd_ymm_ymmm256_imm8, to, source, EVEN_ONES_FIRST))?;
        } else {
            let [left, right, pack] = match from {
                Storage::Int => [VEX_Vpslld_ymm_ymm_imm8, VEX_Vpsrld_ymm_ymm_imm8, VEX_Vpackusdw_ymm_ymm_ymmm256],
                _ => [VEX_Vpsllw_ymm_ymm_imm8, VEX_Vpsrlw_ymm_ymm_imm8, VEX_Vpackuswb_ymm_ymm_ymmm256],
            };
            self.put(Instruction::with3(left, to, source, 4 * from.size()))?;
            self.put(Instruction::with3(right, to, to, 4 * from.size()))?;
            self.put(Instruction::with3(pack, to, to, to))?;
        }
        self.put(Instruction::with3(VEX_Vpermq_ymm_ymmm256_imm8, to, to, EVEN_ONES_FIRST))
    }
}

/// The key in [`Assembler::places`] of the count of the shift at this step.
fn count_of(step: usize) -> Operand {
    Operand::Input(usize::MAX - step)
}

fn of_two(lanes: Lanes, storage: Storage) -> Option<Code> {
    use {Arith::*, Code::*, Storage::*};
    Some(match (lanes, storage) {
        (Lanes::Arith(And), _) => VEX_Vpand_ymm_ymm_ymmm256,
        (Lanes::Arith(Or), _) => VEX_Vpor_ymm_ymm_ymmm256,
        (Lanes::Arith(Xor), _) => VEX_Vpxor_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Byte) => VEX_Vpaddb_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Short) => VEX_Vpaddw_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Int) => VEX_Vpaddd_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Long) => VEX_Vpaddq_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Float) => VEX_Vaddps_ymm_ymm_ymmm256,
        (Lanes::Arith(Add), Double) => VEX_Vaddpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Byte) => VEX_Vpsubb_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Short) => VEX_Vpsubw_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Int) => VEX_Vpsubd_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Long) => VEX_Vpsubq_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Float) => VEX_Vsubps_ymm_ymm_ymmm256,
        (Lanes::Arith(Sub), Double) => VEX_Vsubpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Short) => VEX_Vpmullw_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Int) => VEX_Vpmulld_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Float) => VEX_Vmulps_ymm_ymm_ymmm256,
        (Lanes::Arith(Mul), Double) => VEX_Vmulpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Div), Float) => VEX_Vdivps_ymm_ymm_ymmm256,
        (Lanes::Arith(Div), Double) => VEX_Vdivpd_ymm_ymm_ymmm256,
        (Lanes::Arith(Shl), Int) => VEX_Vpsllvd_ymm_ymm_ymmm256,
        (Lanes::Arith(Shl), Long) => VEX_Vpsllvq_ymm_ymm_ymmm256,
        (Lanes::Arith(Shr), Int) => VEX_Vpsravd_ymm_ymm_ymmm256,
        (Lanes::Arith(Ushr), Int) => VEX_Vpsrlvd_ymm_ymm_ymmm256,
        (Lanes::Arith(Ushr), Long) => VEX_Vpsrlvq_ymm_ymm_ymmm256,
        (Lanes::Binary(Binary::Min), Int) => VEX_Vpminsd_ymm_ymm_ymmm256,
        (Lanes::Binary(Binary::Max), Int) => VEX_Vpmaxsd_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Eq), Int) => VEX_Vpcmpeqd_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Eq), Long) => VEX_Vpcmpeqq_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Gt), Int) => VEX_Vpcmpgtd_ymm_ymm_ymmm256,
        (Lanes::Compare(Cond::Gt), Long) => VEX_Vpcmpgtq_ymm_ymm_ymmm256,
        _ => return None,
    })
}

/// The instruction that makes lanes of twice the size from the low half of a vector.
fn widening(lanes: Lanes, storage: Storage) -> Option<Code> {
    use {Code::*, Storage::*};
    Some(match (lanes, storage) {
        (Lanes::SignExtend, Byte) => VEX_Vpmovsxbw_ymm_xmmm128,
        (Lanes::SignExtend, Short) => VEX_Vpmovsxwd_ymm_xmmm128,
        (Lanes::SignExtend, Int) => VEX_Vpmovsxdq_ymm_xmmm128,
        (Lanes::ZeroExtend, Short) => VEX_Vpmovzxwd_ymm_xmmm128,
        (Lanes::Convert(Kind::Double), Int) => VEX_Vcvtdq2pd_ymm_xmmm128,
        (Lanes::Convert(Kind::Double), Float) => VEX_Vcvtps2pd_ymm_xmmm128,
        _ => return None,
    })
}
