//! Java's arithmetic on constants, for the interpreter and for folding.

use std::cmp::Ordering;

use rimage_universe::{Arith, Cond, Kind, Storage};

use crate::{Binary, Const, Op, Unary};

/// Evaluates an operation that needs no heap. Returns `None` for any other operation, and for an integer division by
/// zero.
pub fn evaluate(op: Op, args: &[Const]) -> Option<Const> {
    match (op, args) {
        (Op::Arith(arith), &[a, b]) => arithmetic(arith, a, b),
        (Op::Unary(function), &[a]) => unary(function, a),
        (Op::Binary(function), &[a, b]) => binary(function, a, b),
        (Op::Compare(cond), &[a, b]) => Some(Const::Int(holds(cond, order(a, b)).into())),
        (Op::ThreeWay { nan }, &[a, b]) => Some(Const::Int(order(a, b).map_or(nan.into(), |order| order as i32))),
        (Op::FusedMultiplyAdd, &[Const::Float(a), Const::Float(b), Const::Float(c)]) => {
            Some(float(f32::from_bits(a).mul_add(f32::from_bits(b), f32::from_bits(c))))
        }
        (Op::FusedMultiplyAdd, &[Const::Double(a), Const::Double(b), Const::Double(c)]) => {
            Some(double(f64::from_bits(a).mul_add(f64::from_bits(b), f64::from_bits(c))))
        }
        (Op::Select, &[condition, a, b]) => Some(if condition.is_zero() { b } else { a }),
        _ => None,
    }
}

/// Replaces a computed NaN by Java's canonical NaN, so that the image does not depend on the build machine's NaN bits.
fn float(value: f32) -> Const {
    Const::Float(if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() })
}

fn double(value: f64) -> Const {
    Const::Double(if value.is_nan() { 0x7ff8_0000_0000_0000 } else { value.to_bits() })
}

macro_rules! integer_arithmetic {
    ($arith:expr, $a:expr, $b:expr, $signed:ty, $unsigned:ty) => {
        match $arith {
            Arith::Div | Arith::Rem if $b == 0 => return None,
            Arith::Add => $a.wrapping_add($b),
            Arith::Sub => $a.wrapping_sub($b),
            Arith::Mul => $a.wrapping_mul($b),
            Arith::Div => $a.wrapping_div($b),
            Arith::Rem => $a.wrapping_rem($b),
            Arith::And => $a & $b,
            Arith::Or => $a | $b,
            Arith::Xor => $a ^ $b,
            Arith::Shl => $a.wrapping_shl($b as u32),
            Arith::Shr => $a.wrapping_shr($b as u32),
            Arith::Ushr => ($a as $unsigned).wrapping_shr($b as u32) as $signed,
        }
    };
}

macro_rules! float_arithmetic {
    ($arith:expr, $a:expr, $b:expr) => {
        match $arith {
            Arith::Add => $a + $b,
            Arith::Sub => $a - $b,
            Arith::Mul => $a * $b,
            Arith::Div => $a / $b,
            Arith::Rem => $a % $b,
            _ => return None,
        }
    };
}

fn arithmetic(arith: Arith, a: Const, b: Const) -> Option<Const> {
    Some(match (a, b) {
        (Const::Int(a), Const::Int(b)) => Const::Int(integer_arithmetic!(arith, a, b, i32, u32)),
        (Const::Long(a), Const::Long(b)) => Const::Long(integer_arithmetic!(arith, a, b, i64, u64)),
        (Const::Long(_), Const::Int(count)) => return arithmetic(arith, a, Const::Long(count.into())),
        (Const::Float(a), Const::Float(b)) => float(float_arithmetic!(arith, f32::from_bits(a), f32::from_bits(b))),
        (Const::Double(a), Const::Double(b)) => double(float_arithmetic!(arith, f64::from_bits(a), f64::from_bits(b))),
        _ => return None,
    })
}

/// Rust's `as` saturates and converts NaN to zero, as Java's casts do.
macro_rules! convert {
    ($value:expr, $kind:expr) => {
        match $kind {
            Kind::Int => Const::Int($value as i32),
            Kind::Long => Const::Long($value as i64),
            Kind::Float => float($value as f32),
            Kind::Double => double($value as f64),
            Kind::Ref | Kind::Vector => return None,
        }
    };
}

fn unary(function: Unary, a: Const) -> Option<Const> {
    use Const::{Double, Float, Int, Long};
    Some(match (function, a) {
        (Unary::Negate, Int(a)) => Int(a.wrapping_neg()),
        (Unary::Negate, Long(a)) => Long(a.wrapping_neg()),
        (Unary::Negate, Float(bits)) => Float(bits ^ 1 << 31),
        (Unary::Negate, Double(bits)) => Double(bits ^ 1 << 63),
        (Unary::Convert(kind), Int(a)) => convert!(i64::from(a), kind),
        (Unary::Convert(kind), Long(a)) => convert!(a, kind),
        (Unary::Convert(kind), Float(bits)) => convert!(f32::from_bits(bits), kind),
        (Unary::Convert(kind), Double(bits)) => convert!(f64::from_bits(bits), kind),
        (Unary::Narrow(Storage::Boolean), Int(a)) => Int(a & 1),
        (Unary::Narrow(Storage::Byte), Int(a)) => Int((a as i8).into()),
        (Unary::Narrow(Storage::Char), Int(a)) => Int((a as u16).into()),
        (Unary::Narrow(Storage::Short), Int(a)) => Int((a as i16).into()),
        (Unary::Reinterpret(_), Int(a)) => Float(a as u32),
        (Unary::Reinterpret(_), Long(a)) => Double(a as u64),
        (Unary::Reinterpret(_), Float(bits)) => Int(bits as i32),
        (Unary::Reinterpret(_), Double(bits)) => Long(bits as i64),
        (Unary::Abs, Float(bits)) => Float(bits & !(1 << 31)),
        (Unary::Abs, Double(bits)) => Double(bits & !(1 << 63)),
        (Unary::Sqrt, Double(bits)) => double(f64::from_bits(bits).sqrt()),
        (Unary::Floor, Double(bits)) => double(f64::from_bits(bits).floor()),
        (Unary::Ceil, Double(bits)) => double(f64::from_bits(bits).ceil()),
        (Unary::Rint, Double(bits)) => double(f64::from_bits(bits).round_ties_even()),
        (Unary::BitCount, Int(a)) => Int(a.count_ones() as i32),
        (Unary::BitCount, Long(a)) => Int(a.count_ones() as i32),
        (Unary::LeadingZeros, Int(a)) => Int(a.leading_zeros() as i32),
        (Unary::LeadingZeros, Long(a)) => Int(a.leading_zeros() as i32),
        (Unary::TrailingZeros, Int(a)) => Int(a.trailing_zeros() as i32),
        (Unary::TrailingZeros, Long(a)) => Int(a.trailing_zeros() as i32),
        (Unary::ReverseBytes, Int(a)) => Int(a.swap_bytes()),
        (Unary::ReverseBytes, Long(a)) => Long(a.swap_bytes()),
        _ => return None,
    })
}

fn binary(function: Binary, a: Const, b: Const) -> Option<Const> {
    Some(match (function, a, b) {
        (Binary::MulHigh, Const::Long(a), Const::Long(b)) => {
            Const::Long(((i128::from(a) * i128::from(b)) >> 64) as i64)
        }
        (Binary::MulHighUnsigned, Const::Long(a), Const::Long(b)) => {
            Const::Long(((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64)
        }
        (Binary::Min | Binary::Max, ..) => {
            let a_is_less = match order(a, b) {
                None => return Some(if order(a, a).is_none() { a } else { b }),
                // Equal floating-point values differ at most in the sign of zero, and -0.0 counts as the smaller.
                Some(Ordering::Equal) => !a.is_zero(),
                Some(order) => order.is_lt(),
            };
            if a_is_less == (function == Binary::Min) { a } else { b }
        }
        _ => return None,
    })
}

/// Compares two constants. Returns `None` if either is NaN, and for different references.
fn order(a: Const, b: Const) -> Option<Ordering> {
    match (a, b) {
        (Const::Int(a), Const::Int(b)) => Some(a.cmp(&b)),
        (Const::Long(a), Const::Long(b)) => Some(a.cmp(&b)),
        (Const::Float(a), Const::Float(b)) => f32::from_bits(a).partial_cmp(&f32::from_bits(b)),
        (Const::Double(a), Const::Double(b)) => f64::from_bits(a).partial_cmp(&f64::from_bits(b)),
        _ => (a == b).then_some(Ordering::Equal),
    }
}

fn holds(cond: Cond, order: Option<Ordering>) -> bool {
    order.map_or(cond == Cond::Ne, |order| match cond {
        Cond::Eq => order.is_eq(),
        Cond::Ne => order.is_ne(),
        Cond::Lt => order.is_lt(),
        Cond::Ge => order.is_ge(),
        Cond::Gt => order.is_gt(),
        Cond::Le => order.is_le(),
    })
}
