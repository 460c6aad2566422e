//! Lowers vector operations. Between operations a vector has the type of sixteen bytes, and the casts cost nothing.

use cranelift_codegen::ir::{self as clif, ConstantData, Endianness, InstBuilder, MemFlagsData, Type};
use rimage_ir::{Binary, Lanes, Unary, Value};
use rimage_universe::{Kind, Storage};

use super::Lowering;
use super::memory::bits_type;
use crate::emit::{ACCESS, machine_type};

impl Lowering<'_, '_> {
    fn cast(&mut self, ty: Type, vector: clif::Value) -> clif::Value {
        if self.e.builder.func.dfg.value_type(vector) == ty {
            return vector;
        }
        self.e.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), vector)
    }

    pub(super) fn vector(&mut self, inst: Value, lanes: Lanes, storage: Storage) -> Option<clif::Value> {
        let is_float = matches!(storage, Storage::Float | Storage::Double);
        let lane = if is_float { machine_type(storage.kind()) } else { bits_type(storage) };
        let ty = lane.by(Lanes::SIZE / storage.size()).expect("the lanes fill a vector");
        let bytes = machine_type(Kind::Vector);
        let mut args = self.get_all(&self.function[inst].args);
        for (arg, &value) in args.iter_mut().zip(&self.function[inst].args) {
            if self.function.kind(value) == Kind::Vector {
                *arg = self.cast(ty, *arg);
            }
        }
        let result = match lanes {
            Lanes::Load => {
                let (base, offset) = self.elements(inst);
                self.e.ins().load(ty, ACCESS, base, offset)
            }
            Lanes::Store => {
                let (base, offset) = self.elements(inst);
                self.e.ins().store(ACCESS, args[2], base, offset);
                return None;
            }
            Lanes::Extract(index) => return Some(self.e.ins().extractlane(args[0], index)),
            Lanes::Splat => {
                let scalar = if storage.size() < 4 { self.e.ins().ireduce(lane, args[0]) } else { args[0] };
                self.e.ins().splat(ty, scalar)
            }
            Lanes::Numbers => {
                let byte = |at: u32| if at.is_multiple_of(storage.size()) { (at / storage.size()) as u8 } else { 0 };
                let data: ConstantData = (0..Lanes::SIZE).map(byte).collect();
                let constant = self.e.builder.func.dfg.constants.insert(data);
                self.e.ins().vconst(ty, constant)
            }
            Lanes::Arith(op) if is_float => self.float_arith(op, storage.kind(), args[0], args[1]),
            Lanes::Arith(op) => self.total_arith(op, args[0], args[1]),
            Lanes::Unary(op @ (Unary::Negate | Unary::Abs | Unary::Sqrt)) => self.unary(op, storage.kind(), args[0]),
            Lanes::Binary(op @ (Binary::Min | Binary::Max)) => self.binary(op, storage.kind(), args[0], args[1]),
            Lanes::Unary(_) | Lanes::Binary(_) => unreachable!("there is no {lanes:?} of vectors"),
        };
        Some(self.cast(bytes, result))
    }
}
