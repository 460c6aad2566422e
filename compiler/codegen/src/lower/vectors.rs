//! Lowers vector operations. Between operations a vector has the type of sixteen bytes, and the casts cost nothing.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32X4, F64X2, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{
    self as clif, ConstantData, Endianness, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Type,
};
use rimage_abi::thread;
use rimage_ir::{Binary, Lanes, Unary, Value};
use rimage_universe::{Kind, Storage};

use super::Lowering;
use super::memory::bits_type;
use crate::emit::{ACCESS, Callee, machine_type};
use crate::wide;

impl Lowering<'_, '_> {
    fn cast(&mut self, ty: Type, vector: clif::Value) -> clif::Value {
        if self.e.builder.func.dfg.value_type(vector) == ty {
            return vector;
        }
        self.e.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), vector)
    }

    pub(super) fn vector(&mut self, inst: Value, lanes: Lanes, storage: Storage) -> Option<clif::Value> {
        let (kind, size, bytes) = (storage.kind(), storage.size(), machine_type(Kind::Vector));
        let is_float = matches!(storage, Storage::Float | Storage::Double);
        let lane = if is_float { machine_type(kind) } else { bits_type(storage) };
        let ty = match lanes {
            Lanes::Select | Lanes::Truncate => bytes,
            _ => lane.by(Lanes::SIZE / size).expect("the lanes fill a vector"),
        };
        let mut args = self.get_all(&self.function[inst].args);
        for (arg, &value) in args.iter_mut().zip(&self.function[inst].args) {
            if self.function.kind(value) == Kind::Vector {
                *arg = self.cast(ty, *arg);
            }
        }
        let result = match lanes {
            Lanes::Load(count) => self.load_lanes(inst, ty, u32::from(count) * size),
            Lanes::Store(count) => {
                self.store_lanes(inst, args[2], u32::from(count) * size);
                return None;
            }
            Lanes::RawLoad | Lanes::Frozen(_) => self.load_lanes(inst, ty, Lanes::SIZE),
            Lanes::RawStore => {
                self.store_lanes(inst, args[2], Lanes::SIZE);
                return None;
            }
            Lanes::Extract(index) => return Some(self.e.ins().extractlane(args[0], index)),
            Lanes::Splat => {
                let scalar = if size < 4 { self.e.ins().ireduce(lane, args[0]) } else { args[0] };
                self.e.ins().splat(ty, scalar)
            }
            Lanes::Numbers => {
                let byte = |at: u32| if at.is_multiple_of(size) { (at / size) as u8 } else { 0 };
                let constant = self.e.builder.func.dfg.constants.insert((0..Lanes::SIZE).map(byte).collect());
                self.e.ins().vconst(ty, constant)
            }
            Lanes::Arith(op) if is_float => self.float_arith(op, kind, args[0], args[1]),
            Lanes::Arith(op) => self.total_arith(op, args[0], args[1]),
            Lanes::Unary(op @ (Unary::Negate | Unary::Abs | Unary::Sqrt)) => self.unary(op, kind, args[0]),
            Lanes::Binary(op @ (Binary::Min | Binary::Max)) => self.binary(op, kind, args[0], args[1]),
            Lanes::FusedMultiplyAdd => self.e.ins().fma(args[0], args[1], args[2]),
            Lanes::Compare(cond) => self.compare(cond, kind, args[0], args[1]),
            Lanes::Select => self.e.ins().bitselect(args[0], args[1], args[2]),
            Lanes::SignExtend => self.e.ins().swiden_low(args[0]),
            Lanes::ZeroExtend => self.e.ins().uwiden_low(args[0]),
            Lanes::Truncate => {
                let byte = |at: u32| ((at / (size / 2) * size + at % (size / 2)) % Lanes::SIZE) as u8;
                let mask =
                    self.e.builder.func.dfg.immediates.push((0..Lanes::SIZE).map(byte).collect::<ConstantData>());
                self.e.ins().shuffle(args[0], args[0], mask)
            }
            Lanes::Convert(to) => self.convert_lanes(kind, to, args[0]),
            Lanes::Unary(_) | Lanes::Binary(_) => unreachable!("there is no {lanes:?} of vectors"),
        };
        Some(self.cast(bytes, result))
    }

    fn load_lanes(&mut self, inst: Value, ty: Type, size: u32) -> clif::Value {
        let (base, offset) = self.elements(inst);
        let (ty, scalar) = match size {
            2 => (I32X4, self.e.ins().uload16(I32, ACCESS, base, offset)),
            4 => (I32X4, self.e.ins().load(I32, ACCESS, base, offset)),
            8 => (I64X2, self.e.ins().load(I64, ACCESS, base, offset)),
            _ => return self.e.ins().load(ty, ACCESS, base, offset),
        };
        self.e.ins().scalar_to_vector(ty, scalar)
    }

    fn store_lanes(&mut self, inst: Value, mut value: clif::Value, size: u32) {
        let (base, offset) = self.elements(inst);
        if let Some(ty) = Type::int_with_byte_size(size as u16).filter(|_| size < Lanes::SIZE) {
            let lanes = self.cast(ty.by(Lanes::SIZE / size).expect("the lanes fill a vector"), value);
            value = self.e.ins().extractlane(lanes, 0);
        }
        self.e.ins().store(ACCESS, value, base, offset);
    }

    fn convert_lanes(&mut self, from: Kind, to: Kind, vector: clif::Value) -> clif::Value {
        match (from, to) {
            (Kind::Int, Kind::Float) => self.e.ins().fcvt_from_sint(F32X4, vector),
            (Kind::Int, _) => {
                let longs = self.e.ins().swiden_low(vector);
                self.e.ins().fcvt_from_sint(F64X2, longs)
            }
            (Kind::Float, Kind::Int) => self.e.ins().fcvt_to_sint_sat(I32X4, vector),
            (Kind::Float, _) => self.e.ins().fvpromote_low(vector),
            _ => self.e.ins().fvdemote(vector),
        }
    }

    pub(super) fn wide_loop(&mut self, inst: Value, number: u16) -> clif::Value {
        let (function, args) = (self.function, &self.function[inst].args);
        let body = &function.wide_loops[usize::from(number)];
        let inputs = args.len() - 1 - body.reductions.len();
        let area = StackSlotData::new(StackSlotKind::ExplicitSlot, args.len() as u32 * wide::SLOT_SIZE, 4);
        let (area, no) = (self.e.builder.create_sized_stack_slot(area), self.e.int(0));
        self.wide_sums = Some((area, inputs as u32));
        let Some(code) = wide::assemble(body, inputs) else { return no };
        self.e.notes.wide_loops.push((number, code));

        let done = self.e.next_block();
        let (has_run, total) = (self.e.builder.append_block_param(done, I32), self.get(args[args.len() - 1]));
        let is_short = self.e.ins().icmp_imm_s(IntCC::SignedLessThan, total, i64::from(wide::least_iterations(body)));
        self.e.exit_if(is_short, done, &[no.into()]);
        let size = self.e.load_from_thread(thread::WIDE_VECTORS);
        self.e.exit_unless(size, done, &[no.into()]);
        for (&arg, offset) in args.iter().zip((0..).step_by(wide::SLOT_SIZE as usize)) {
            let value = self.get(arg);
            let value = if function.kind(arg) == Kind::Ref { self.e.address(value) } else { value };
            self.e.ins().stack_store(I64, value, area, offset);
        }
        let (address, yes) = (self.e.ins().stack_addr(I64, area, 0), self.e.int(1));
        self.e.call(Callee::WideLoop(function.method, number), &[address, size]);
        self.e.ins().jump(done, &[yes.into()]);
        self.e.enter(done);
        has_run
    }

    pub(super) fn wide_sum(&mut self, index: u8) -> clif::Value {
        let (area, first) = self.wide_sums.expect("the loop comes first");
        let offset = (first + u32::from(index)) * wide::SLOT_SIZE;
        self.e.ins().stack_load(I64, machine_type(Kind::Vector), area, offset as i32)
    }
}
