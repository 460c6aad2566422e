//! Assembles a vectorized loop for the vectors of AVX2 and AVX-512, which Cranelift lacks.
//!
//! The result is a C function. It takes the address of the operands of `wide_loop`, each in a slot, and the size of the
//! CPU's vectors. It leaves each reduction's parts in that reduction's slot. An unrolled loop on the widest vectors comes
//! first, and a loop on single vectors of 32 bytes does the rest. A loop that needs a missing instruction or too many
//! registers has no such function, and runs on narrow vectors.

mod instructions;

use iced_x86::Register::{self, EAX, ECX, ESI, K1, RAX, RCX, RDI};
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand};
use rimage_abi::object::array_base;
use rimage_ir::{LaneSteps, Lanes, Operand, Step, Unary};
use rimage_universe::{Arith, Kind, Storage};
use rustc_hash::FxHashMap;

use instructions::{comparison, doubled, float_predicate, of_two, widening};

pub(crate) const SLOT_SIZE: u32 = 16;
/// The number of vectors that one iteration of an unrolled loop processes.
const COPIES: u32 = 4;
/// The registers for the addresses of the first elements. `rcx` counts iterations, and `rax` holds their limit.
const BASES: [Register; 6] = [Register::RDX, Register::R8, Register::R9, Register::R10, Register::R11, Register::RSI];

/// The least number of iterations for which the call pays. It fills one iteration of either unrolled loop.
pub(crate) fn least_iterations(body: &LaneSteps) -> u32 {
    COPIES * 4 * body.count
}

/// `inputs` is the number of slots before those of the reductions.
pub(crate) fn assemble(body: &LaneSteps, inputs: usize) -> Option<Vec<u8>> {
    // An addition takes longer than a load, so the copies take turns among as many sums as the registers allow.
    [COPIES, 2, 1].into_iter().find_map(|ways| {
        let (code, places, bases) = Default::default();
        let sums = vec![Vec::new(); body.reductions.len()];
        Assembler { body, code, is_doubled: false, free: u16::MAX, places, sums, bases }.function(inputs, ways)
    })
}

fn encoded(instruction: Result<Instruction, IcedError>, offset: usize) -> Vec<u8> {
    let mut encoder = Encoder::new(64);
    instruction.and_then(|it| encoder.encode(&it, offset as u64)).expect("the operands suit the instruction");
    encoder.take_buffer()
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

fn zmm(number: u32) -> Register {
    Register::ZMM0 + number
}

fn is_shift(lanes: Lanes) -> bool {
    matches!(lanes, Lanes::Arith(Arith::Shl | Arith::Shr | Arith::Ushr))
}

struct Assembler<'a> {
    body: &'a LaneSteps,
    code: Vec<u8>,
    /// Whether the steps are on vectors of 64 bytes.
    is_doubled: bool,
    /// A bit for each vector register.
    free: u16,
    /// The register of each live value.
    places: FxHashMap<Operand, u32>,
    /// For each reduction, the registers that hold its parts.
    sums: Vec<Vec<u32>>,
    /// The array and the index that each of [`BASES`] stands for.
    bases: Vec<[Operand; 2]>,
}

impl Assembler<'_> {
    fn function(mut self, inputs: usize, ways: u32) -> Option<Vec<u8>> {
        use Code::*;
        let (body, total) = (self.body, slot(inputs + self.sums.len()));
        for (index, reduction) in body.reductions.iter().enumerate() {
            for _ in 0..ways {
                let register = self.take().filter(|_| reduction.storage.size() * body.count == Lanes::SIZE)?;
                self.put(Instruction::with2(VEX_Vbroadcasti128_ymm_m128, ymm(register), slot(inputs + index)))?;
                self.sums[index].push(register);
            }
        }
        self.put(Instruction::with2(Mov_r32_rm32, ECX, ESI))?;
        body.steps.iter().enumerate().try_for_each(|(index, step)| self.prepare(index, step))?;
        self.put(Instruction::with2(Mov_r32_rm32, EAX, total))?;
        self.put(Instruction::with2(Cmp_rm32_imm8, ECX, 64))?;
        self.put(Instruction::with2(Mov_r32_imm32, ECX, 0))?;
        self.unless(Jb_rel32_64, |code| {
            for register in (0..u16::BITS).filter(|register| code.free >> register & 1 == 0).collect::<Vec<_>>() {
                let insert = EVEX_Vinserti64x4_zmm_k1z_zmm_ymmm256_imm8;
                code.put(Instruction::with4(insert, zmm(register), zmm(register), ymm(register), 1))?;
            }
            code.is_doubled = true;
            code.unrolled()?;
            code.is_doubled = false;
            (0..code.sums.len()).try_for_each(|index| {
                (0..ways as usize).try_for_each(|way| code.join_halves(index, code.sums[index][way], true))
            })
        })?;
        self.put(Instruction::with2(Test_rm32_r32, ECX, ECX))?;
        self.unless(Jne_rel32_64, Assembler::unrolled)?;
        self.put(Instruction::with2(Mov_r32_rm32, EAX, total))?;
        self.put(Instruction::with2(Cmp_r32_rm32, ECX, EAX))?;
        self.unless(Jae_rel32_64, |code| code.repeat(1))?;

        for (index, parts) in self.sums.clone().into_iter().enumerate() {
            parts[1..].iter().try_for_each(|&part| self.join(index, parts[0], part))?;
            self.join_halves(index, parts[0], false)?;
            self.put(Instruction::with2(VEX_Vmovdqu_xmmm128_xmm, slot(inputs + index), xmm(parts[0])))?;
        }
        [VEX_Vzeroupper, Retnq].into_iter().try_for_each(|it| self.put(Ok(Instruction::with(it))))?;
        Some(self.code)
    }

    fn put(&mut self, instruction: Result<Instruction, IcedError>) -> Option<()> {
        self.code.extend(encoded(instruction, self.code.len()));
        Some(())
    }

    /// Emits an instruction of AVX2 on registers, or its equal for the doubled vectors.
    fn put_lanes(&mut self, instruction: Result<Instruction, IcedError>) -> Option<()> {
        let mut instruction = instruction.expect("the operands suit the instruction");
        if self.is_doubled {
            instruction.set_code(doubled(instruction.code()));
            for operand in 0..instruction.op_count() {
                instruction
                    .set_op_register(operand, instruction.op_register(operand) + (ymm(0) as u32 - xmm(0) as u32));
            }
        }
        self.put(Ok(instruction))
    }

    /// Emits code that the branch skips.
    fn unless(&mut self, branch: Code, emit: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let at = self.code.len();
        self.put(Instruction::with_branch(branch, 0))?;
        emit(self)?;
        let branch = encoded(Instruction::with_branch(branch, self.code.len() as u64), at);
        self.code[at..][..branch.len()].copy_from_slice(&branch);
        Some(())
    }

    fn join(&mut self, reduction: usize, sum: u32, part: u32) -> Option<()> {
        let reduction = &self.body.reductions[reduction];
        self.put(Instruction::with3(of_two(reduction.join, reduction.storage)?, ymm(sum), ymm(sum), ymm(part)))
    }

    /// Joins the high half of a reduction's register to the low one.
    fn join_halves(&mut self, reduction: usize, sum: u32, is_doubled: bool) -> Option<()> {
        let high = self.take()?;
        self.free |= 1 << high;
        self.put(match is_doubled {
            true => Instruction::with3(Code::EVEX_Vextracti64x4_ymmm256_k1z_zmm_imm8, ymm(high), zmm(sum), 1),
            false => Instruction::with3(Code::VEX_Vextracti128_xmmm128_ymm_imm8, xmm(high), ymm(sum), 1),
        })?;
        self.join(reduction, sum, high)
    }

    /// The number of the original loop's iterations that one vector stands for.
    fn lanes(&self) -> u32 {
        self.body.count << (1 + u32::from(self.is_doubled))
    }

    /// Emits a loop over as many whole groups of vectors as `eax` allows.
    fn unrolled(&mut self) -> Option<()> {
        self.put(Instruction::with2(Code::And_rm32_imm32, EAX, -((self.lanes() * COPIES) as i32)))?;
        self.repeat(COPIES)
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
        let start = self.code.len() as u64;
        (0..copies).try_for_each(|copy| self.iteration(copy))?;
        self.put(Instruction::with2(Code::Add_rm32_imm32, ECX, copies * self.lanes()))?;
        self.put(Instruction::with2(Code::Cmp_r32_rm32, ECX, EAX))?;
        self.put(Instruction::with_branch(Code::Jb_rel32_64, start))
    }

    fn iteration(&mut self, copy: u32) -> Option<()> {
        let (body, free) = (self.body, self.free);
        for (index, parts) in self.sums.iter().enumerate() {
            self.places.insert(Operand::Sum(index), parts[copy as usize % parts.len()]);
        }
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
            self.put_lanes(Instruction::with2(Code::VEX_Vmovdqa_ymm_ymmm256, sum, updated))?;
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
                return self.put(self.access(step, operands.first().copied().unwrap_or(result), copy));
            }
            (Lanes::Select | Lanes::Compare(_) | Lanes::Truncate, _) if self.is_doubled => {
                return self.doubled_step(step, result, &operands);
            }
            (Lanes::Select, _) => Instruction::with4(VEX_Vpblendvb_ymm_ymm_ymmm256_ymm, to, wide(2), wide(1), wide(0)),
            (Lanes::Compare(cond), Storage::Float | Storage::Double) => {
                let code = if step.storage == Storage::Float {
                    VEX_Vcmpps_ymm_ymm_ymmm256_imm8
                } else {
                    VEX_Vcmppd_ymm_ymm_ymmm256_imm8
                };
                Instruction::with4(code, to, wide(0), wide(1), float_predicate(cond)?)
            }
            (Lanes::FusedMultiplyAdd, storage) => {
                self.put_lanes(Instruction::with2(VEX_Vmovaps_ymm_ymmm256, to, wide(2)))?;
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
        self.put_lanes(instruction)
    }

    /// Emits one of the steps that AVX-512 does in another way than AVX2.
    fn doubled_step(&mut self, step: &Step, result: u32, operands: &[u32]) -> Option<()> {
        use Code::*;
        /// The truth table of "the second where the first is set, else the third".
        const SELECT: i32 = 0xca;
        let (to, wide) = (zmm(result), |index: usize| zmm(operands[index]));
        let instruction = match (step.lanes, step.storage) {
            (Lanes::Compare(cond), storage) => {
                let (code, predicate) = comparison(cond, storage)?;
                self.put(Instruction::with4(code, K1, wide(0), wide(1), predicate))?;
                Instruction::with2(
                    if storage.size() == 4 { EVEX_Vpmovm2d_zmm_kr } else { EVEX_Vpmovm2q_zmm_kr },
                    to,
                    K1,
                )
            }
            (Lanes::Select, _) => {
                self.put(Instruction::with2(doubled(VEX_Vmovdqa_ymm_ymmm256), to, wide(0)))?;
                Instruction::with4(EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8, to, wide(1), wide(2), SELECT)
            }
            (_, Storage::Long) => Instruction::with2(EVEX_Vpmovqd_ymmm256_k1z_zmm, ymm(result), wide(0)),
            (_, Storage::Int) => Instruction::with2(EVEX_Vpmovdw_ymmm256_k1z_zmm, ymm(result), wide(0)),
            _ => Instruction::with2(EVEX_Vpmovwb_ymmm256_k1z_zmm, ymm(result), wide(0)),
        };
        self.put(instruction)
    }

    fn access(&self, step: &Step, register: u32, copy: u32) -> Result<Instruction, IcedError> {
        use Code::*;
        let (size, bytes) = (step.storage.size(), self.lanes() * step.storage.size());
        let base = BASES[self.bases.iter().position(|it| it[..] == step.args[..2]).expect("it has been prepared")];
        let memory = MemoryOperand::with_base_index_scale_displ_size(base, RCX, size, (copy * bytes).into(), 1);
        let (load, store, register) = match bytes {
            4 => (VEX_Vmovd_xmm_rm32, VEX_Vmovd_rm32_xmm, xmm(register)),
            8 => (VEX_Vmovq_xmm_xmmm64, VEX_Vmovq_xmmm64_xmm, xmm(register)),
            16 => (VEX_Vmovdqu_xmm_xmmm128, VEX_Vmovdqu_xmmm128_xmm, xmm(register)),
            32 => (VEX_Vmovdqu_ymm_ymmm256, VEX_Vmovdqu_ymmm256_ymm, ymm(register)),
            _ => (EVEX_Vmovdqu32_zmm_k1z_zmmm512, EVEX_Vmovdqu32_zmmm512_k1z_zmm, zmm(register)),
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
