//! Lowers pure operations on numbers.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use rimage_ir::{Binary, Const, Op, Unary, Value};
use rimage_universe::{Arith, Cond, Kind, Storage};

use super::Lowering;
use crate::emit::{Callee, Native, machine_type};

fn is_float(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
}

impl Lowering<'_, '_> {
    pub(super) fn arithmetic(&mut self, inst: Value) -> clif::Value {
        let data = &self.function[inst];
        let kind = self.function.kind(data.args[0]);
        let args = self.get_all(&data.args);
        match data.op {
            Op::Arith(op) if is_float(kind) => self.float_arith(op, kind, args[0], args[1]),
            Op::Arith(Arith::And) if self.unsigned_bytes.contains(&data.args[0]) => args[0],
            Op::Arith(op) => self.integer_arith(inst, op, args[0], args[1]),
            Op::Unary(op) => self.unary(op, kind, args[0]),
            Op::Binary(op) => self.binary(op, kind, args[0], args[1]),
            Op::FusedMultiplyAdd => self.e.ins().fma(args[0], args[1], args[2]),
            Op::Compare(cond) => {
                let condition = self.compare(cond, kind, args[0], args[1]);
                self.truth(inst, condition)
            }
            Op::ThreeWay { nan } => {
                // Start with the result for NaN, and move one step for each comparison that holds. Both fail for a NaN.
                let (nan, conds) = if nan > 0 { (1, [Cond::Le, Cond::Lt]) } else { (-1, [Cond::Ge, Cond::Gt]) };
                conds.into_iter().fold(self.e.int(nan as u32), |result, cond| {
                    let holds = self.compare(cond, kind, args[0], args[1]);
                    let step = self.e.ins().uextend(I32, holds);
                    if nan > 0 { self.e.ins().isub(result, step) } else { self.e.ins().iadd(result, step) }
                })
            }
            _ => {
                let condition = self.condition(data.args[0]);
                self.e.ins().select(condition, args[1], args[2])
            }
        }
    }

    pub(super) fn binary(&mut self, op: Binary, kind: Kind, a: clif::Value, b: clif::Value) -> clif::Value {
        let ins = self.e.ins();
        match (op, is_float(kind)) {
            (Binary::Min, true) => ins.fmin(a, b),
            (Binary::Max, true) => ins.fmax(a, b),
            (Binary::Min, false) => ins.smin(a, b),
            (Binary::Max, false) => ins.smax(a, b),
            (Binary::MulHigh, _) => ins.smulhi(a, b),
            (Binary::MulHighUnsigned, _) => ins.umulhi(a, b),
        }
    }

    pub(super) fn compare(&mut self, cond: Cond, kind: Kind, a: clif::Value, b: clif::Value) -> clif::Value {
        let (integer, float) = match cond {
            Cond::Eq => (IntCC::Equal, FloatCC::Equal),
            Cond::Ne => (IntCC::NotEqual, FloatCC::NotEqual),
            Cond::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            Cond::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
            Cond::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            Cond::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        };
        if is_float(kind) { self.e.ins().fcmp(float, a, b) } else { self.e.ins().icmp(integer, a, b) }
    }

    pub(super) fn float_arith(&mut self, op: Arith, kind: Kind, a: clif::Value, b: clif::Value) -> clif::Value {
        match op {
            Arith::Add => self.e.ins().fadd(a, b),
            Arith::Sub => self.e.ins().fsub(a, b),
            Arith::Mul => self.e.ins().fmul(a, b),
            Arith::Div => self.e.ins().fdiv(a, b),
            // A remainder is always exact, so the remainder of two `float`s can be computed in `double`.
            Arith::Rem if kind == Kind::Float => {
                let (a, b) = (self.e.ins().fpromote(F64, a), self.e.ins().fpromote(F64, b));
                let remainder = self.float_arith(op, Kind::Double, a, b);
                self.e.ins().fdemote(F32, remainder)
            }
            Arith::Rem => self.e.call(Callee::Native(Native::Remainder), &[a, b]).expect("it has a result"),
            _ => unreachable!("{op:?} takes integers"),
        }
    }

    /// Returns the known lower bound of an integer.
    fn minimum(&self, value: Value) -> i64 {
        match self.function.as_const(value) {
            Some(Const::Int(int)) => int.into(),
            Some(Const::Long(long)) => long,
            _ if self.function.kind(value) == Kind::Int => self.function[value].fact.range.min.into(),
            _ => i64::MIN,
        }
    }

    fn integer_arith(&mut self, inst: Value, op: Arith, a: clif::Value, b: clif::Value) -> clif::Value {
        let args = &self.function[inst].args;
        let (a_minimum, b_minimum) = (self.minimum(args[0]), self.minimum(args[1]));
        let is_unsigned = a_minimum >= 0 && b_minimum >= 0;
        let may_overflow = if self.function.as_const(args[1]).is_some() { b_minimum == -1 } else { b_minimum < 0 };
        // Hash codes multiply by 31 in a chain, where a shift and a subtraction take two cycles in place of three.
        if op == Arith::Mul
            && !self.is_small
            && self.function.as_const(args[1]).is_some()
            && b_minimum >= 7
            && (b_minimum as u64 + 1).is_power_of_two()
            && b_minimum < i32::MAX.into()
        {
            let shifted = self.e.ins().ishl_imm_u(a, i64::from(b_minimum.trailing_ones()));
            return self.e.ins().isub(shifted, a);
        }
        let ins = self.e.ins();
        match op {
            Arith::Div if is_unsigned => ins.udiv(a, b),
            Arith::Div if may_overflow => self.wrapping_division(self.function.kind(inst), a, b),
            Arith::Div => ins.sdiv(a, b),
            Arith::Rem if is_unsigned => ins.urem(a, b),
            Arith::Rem => ins.srem(a, b),
            _ => self.total_arith(op, a, b),
        }
    }

    /// Lowers an operation that cannot trap, on integers or on vectors of them. That is any operation but a division.
    pub(super) fn total_arith(&mut self, op: Arith, a: clif::Value, b: clif::Value) -> clif::Value {
        let ins = self.e.ins();
        match op {
            Arith::Div | Arith::Rem => unreachable!("{op:?} can trap"),
            Arith::Add => ins.iadd(a, b),
            Arith::Sub => ins.isub(a, b),
            Arith::Mul => ins.imul(a, b),
            Arith::And => ins.band(a, b),
            Arith::Or => ins.bor(a, b),
            Arith::Xor => ins.bxor(a, b),
            Arith::Shl => ins.ishl(a, b),
            Arith::Shr => ins.sshr(a, b),
            Arith::Ushr => ins.ushr(a, b),
        }
    }

    /// Divides with a test for -1, because Cranelift's division traps on `MIN / -1` and Java's wraps.
    fn wrapping_division(&mut self, kind: Kind, a: clif::Value, b: clif::Value) -> clif::Value {
        let (negate, done) = (self.e.block(true), self.e.next_block());
        let result = self.e.builder.append_block_param(done, machine_type(kind));
        let is_minus_one = self.e.ins().icmp_imm_s(IntCC::Equal, b, -1);
        self.e.exit_if(is_minus_one, negate, &[]);
        let quotient = self.e.ins().sdiv(a, b);
        self.e.ins().jump(done, &[quotient.into()]);
        self.e.enter(negate);
        let negated = self.e.ins().ineg(a);
        self.e.ins().jump(done, &[negated.into()]);
        self.e.enter(done);
        result
    }

    pub(super) fn unary(&mut self, op: Unary, kind: Kind, value: clif::Value) -> clif::Value {
        let ins = self.e.ins();
        let count = match op {
            Unary::Negate if is_float(kind) => return ins.fneg(value),
            Unary::Negate => return ins.ineg(value),
            Unary::Convert(to) => return self.convert(kind, to, value),
            Unary::Narrow(storage) => return self.narrow(storage, value),
            Unary::Reinterpret(to) => return ins.bitcast(machine_type(to), MemFlagsData::new(), value),
            Unary::Abs => return ins.fabs(value),
            Unary::Sqrt => return ins.sqrt(value),
            Unary::Floor => return ins.floor(value),
            Unary::Ceil => return ins.ceil(value),
            Unary::Rint => return ins.nearest(value),
            Unary::ReverseBytes => return ins.bswap(value),
            Unary::BitCount => ins.popcnt(value),
            Unary::LeadingZeros => ins.clz(value),
            Unary::TrailingZeros => ins.ctz(value),
        };
        self.convert(kind, Kind::Int, count)
    }

    fn convert(&mut self, from: Kind, to: Kind, value: clif::Value) -> clif::Value {
        let ins = self.e.ins();
        match (from, to) {
            _ if from == to => value,
            (Kind::Int, Kind::Long) => ins.sextend(I64, value),
            (Kind::Long, Kind::Int) => ins.ireduce(I32, value),
            (Kind::Float, Kind::Double) => ins.fpromote(F64, value),
            (Kind::Double, Kind::Float) => ins.fdemote(F32, value),
            _ if is_float(to) => ins.fcvt_from_sint(machine_type(to), value),
            _ => ins.fcvt_to_sint_sat(machine_type(to), value),
        }
    }

    fn narrow(&mut self, storage: Storage, value: clif::Value) -> clif::Value {
        let narrow = match storage {
            Storage::Boolean => return self.e.ins().band_imm_u(value, 1),
            Storage::Byte => self.e.ins().ireduce(I8, value),
            Storage::Char | Storage::Short => self.e.ins().ireduce(I16, value),
            _ => return value,
        };
        if storage == Storage::Char { self.e.ins().uextend(I32, narrow) } else { self.e.ins().sextend(I32, narrow) }
    }
}
