//! The textual form, for dumps and for tests of passes.
//!
//! ```text
//! function Point.twice(LPoint;)I
//! b0(v0: ref):
//!     check.non_null v0
//!     v1: int = get_field[Point.x] v0
//!     v2: int = mul v1, 2
//!     return v2
//! ```
//!
//! Constants stand in place: `2`, `2L`, `2.0f`, `2.0d`, `null`, `obj7`, `"text"` and `class[Point]`. A comment
//! starts with `#`. Facts and positions are not part of it.

mod parse;
mod print;

use rimage_universe::{Arith, Cond, Kind, Storage};

use crate::{Binary, Check, Lanes, Op, Order, Unary};
pub use parse::parse;
pub use print::display;

const KINDS: [Kind; 6] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Ref, Kind::Vector];

/// Spells a variant's name in the textual form: `NonNull` as `non_null`, and `RawLoad(Int, Plain)` as
/// `raw_load.int.plain`.
fn words(item: impl std::fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{item:?}").chars() {
        match letter {
            '(' | ',' => text.push('.'),
            ')' | ' ' => {}
            _ if letter.is_uppercase() && text.ends_with(char::is_alphabetic) => {
                text.extend(['_', letter.to_ascii_lowercase()]);
            }
            _ => text.push(letter.to_ascii_lowercase()),
        }
    }
    text
}

/// The name of an operation that refers to no class, field or method.
fn plain_mnemonic(op: Op) -> String {
    match op {
        Op::Arith(arith) => words(arith),
        Op::Unary(unary) => words(unary),
        Op::Binary(binary) => words(binary),
        Op::Compare(cond) => words(cond),
        Op::ThreeWay { nan } => format!("three_way.{}", if nan < 0 { "nan_less" } else { "nan_greater" }),
        _ => words(op),
    }
}

fn plain_ops() -> Vec<Op> {
    use {Arith::*, Cond::*, Storage::*, Unary::*};
    let mut ops = vec![Op::Caught, Op::Select, Op::GetClass, Op::IsSubtype, Op::NewArrayOf, Op::NewOf, Op::Clone];
    ops.extend([Op::ArrayLength, Op::Fence, Op::WeakFence, Op::KeepAlive, Op::MonitorEnter, Op::MonitorExit]);
    ops.push(Op::FusedMultiplyAdd);
    ops.extend([-1, 1].map(|nan| Op::ThreeWay { nan }));
    ops.extend([Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr].map(Op::Arith));
    ops.extend([Eq, Ne, Lt, Ge, Gt, Le].map(Op::Compare));
    ops.extend(
        [Negate, Abs, Sqrt, Floor, Ceil, Rint, BitCount, LeadingZeros, TrailingZeros, ReverseBytes].map(Op::Unary),
    );
    ops.extend([Binary::Min, Binary::Max, Binary::MulHigh, Binary::MulHighUnsigned].map(Op::Binary));
    ops.extend([Check::NonNull, Check::Bounds, Check::NonZero, Check::NonNegative, Check::Store].map(Op::Check));
    ops.extend(KINDS.into_iter().flat_map(|kind| [Convert(kind), Reinterpret(kind)]).map(Op::Unary));
    let mut lanes = vec![Lanes::Splat, Lanes::Numbers, Lanes::FusedMultiplyAdd, Lanes::Select];
    lanes.extend([Lanes::SignExtend, Lanes::ZeroExtend, Lanes::Truncate].into_iter().chain(KINDS.map(Lanes::Convert)));
    lanes.extend([2, 4, 8, 16].into_iter().flat_map(|count| [Lanes::Load(count), Lanes::Store(count)]));
    lanes.extend([Lanes::RawLoad, Lanes::RawStore].into_iter().chain([12, 16, 28, 32].map(Lanes::Frozen)));
    lanes.extend((0..4).map(Lanes::Extract));
    lanes.extend(ops.iter().filter_map(|&op| match op {
        Op::Arith(arith) => Some(Lanes::Arith(arith)),
        Op::Unary(unary) => Some(Lanes::Unary(unary)),
        Op::Binary(binary) => Some(Lanes::Binary(binary)),
        Op::Compare(cond) => Some(Lanes::Compare(cond)),
        _ => None,
    }));
    for storage in [Boolean, Byte, Char, Short, Int, Long, Float, Double, Ref] {
        ops.extend([
            Op::Unary(Narrow(storage)),
            Op::ArrayLoad(storage),
            Op::ArrayStore(storage),
            Op::RawExchange(storage),
        ]);
        ops.extend(lanes.iter().map(|&lanes| Op::Vector(lanes, storage)));
        for order in [Order::Plain, Order::Release, Order::Volatile] {
            ops.extend([Op::RawLoad(storage, order), Op::RawStore(storage, order)]);
        }
    }
    ops
}
