//! Replaces the operations that `rimage.rt.vectors.Simd` offers for the Vector API by vector instructions.
//!
//! They read and write the arrays that hold vectors' lanes. Scalar replacement then removes those arrays.

use rimage_abi::object::array_base;
use rimage_abi::symbol;
use rimage_ir::{Binary, Const, Function, Inst, Lanes, Op, Terminator, Unary, Value};
use rimage_simplify::expand;
use rimage_universe::{Arith, Kind, Shape, Storage};

use crate::context::Context;
use crate::snippet::Snippet;

const LOAD: i32 = -1;
const STORE: i32 = -2;
const SPLAT: i32 = -3;
/// What is added to an operator to reduce the lanes with it.
const REDUCE: i32 = 1 << 10;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let mut changed = false;
    for block in function.blocks.keys() {
        for index in (0..function[block].insts.len()).rev() {
            if let Some(snippet) = replacement(context, function, &function[function[block].insts[index]]) {
                expand(function, block, index, &snippet);
                changed = true;
            }
        }
    }
    changed
}

/// Translates an operator of the JDK's `VectorSupport`, and gives the number of vectors that it takes.
fn operator(number: i32, storage: Storage) -> Option<(Lanes, usize)> {
    use Arith::*;
    let is_float = matches!(storage, Storage::Float | Storage::Double);
    Some(match number {
        0 if is_float => (Lanes::Unary(Unary::Abs), 1),
        1 => (Lanes::Unary(Unary::Negate), 1),
        2 if is_float => (Lanes::Unary(Unary::Sqrt), 1),
        4 => (Lanes::Arith(Add), 2),
        5 => (Lanes::Arith(Sub), 2),
        6 if storage != Storage::Byte => (Lanes::Arith(Mul), 2),
        7 if is_float => (Lanes::Arith(Div), 2),
        8 => (Lanes::Binary(Binary::Min), 2),
        9 => (Lanes::Binary(Binary::Max), 2),
        10..=12 if !is_float => (Lanes::Arith([And, Or, Xor][number as usize - 10]), 2),
        13 if is_float => (Lanes::FusedMultiplyAdd, 3),
        14..=16 if !is_float => (Lanes::Arith([Shl, Shr, Ushr][number as usize - 14]), 1),
        _ => return None,
    })
}

fn replacement(context: &Context, function: &Function, inst: &Inst) -> Option<Function> {
    let Op::CallImport(method) = inst.op else { return None };
    context.universe[method].import.as_ref().filter(|import| *import.symbol == *symbol::SIMD)?;
    let [Const::Int(operation), Const::Object(element), Const::Int(length)] =
        [function.as_const(inst.args[0])?, function.as_const(inst.args[1])?, function.as_const(inst.args[2])?]
    else {
        return None;
    };
    let Shape::Primitive(Some(storage)) = context.universe[context.snapshot.mirrored(element)?].shape else {
        return None;
    };
    let size = Some(length as u32 * storage.size()).filter(|size| size.is_multiple_of(Lanes::SIZE))?;
    let mut code = Expansion { snippet: Snippet::new(function, inst), storage };
    let [to, a, b, c, number] = code.snippet.args[3..].try_into().ok()?;
    let chunks = (0..size).step_by(Lanes::SIZE as usize);
    if operation >= REDUCE {
        code.reduce(operator(operation - REDUCE, storage)?.0.scalar().filter(|_| storage.size() >= 4)?, to, a, size);
    }
    for at in chunks.filter(|_| operation < REDUCE) {
        let vector = match operation {
            LOAD => {
                let offset = code.plus(number, at);
                code.vector(Lanes::RawLoad, &[a, offset])
            }
            STORE => code.chunk(a, at),
            SPLAT => {
                let scalar = code.scalar_of_bits(number);
                code.vector(Lanes::Splat, &[scalar])
            }
            _ => {
                let given = inst.args[4..7].iter().filter(|&&arg| function.as_const(arg) != Some(Const::Null)).count();
                let (lanes, count) = operator(operation, storage).filter(|it| it.1 == given)?;
                let mut args = Vec::from_iter([a, b, c][..count].iter().map(|&array| code.chunk(array, at)));
                if matches!(lanes, Lanes::Arith(Arith::Shl | Arith::Shr | Arith::Ushr)) {
                    args.push(code.unary(Unary::Convert(Kind::Int), number, Kind::Int));
                }
                code.vector(lanes, &args)
            }
        };
        let offset =
            if operation == STORE { code.plus(number, at) } else { code.long(array_base(storage.size()) + at) };
        code.snippet.emit(Op::Vector(Lanes::RawStore, storage), &[to, offset, vector], None);
    }
    let Snippet { mut function, block, .. } = code.snippet;
    function[block].terminator = Terminator::Return(Some(function.constant(Const::Int(1))));
    Some(function)
}

struct Expansion {
    snippet: Snippet,
    storage: Storage,
}

impl Expansion {
    fn long(&mut self, number: u32) -> Value {
        self.snippet.function.constant(Const::Long(number.into()))
    }

    fn plus(&mut self, offset: Value, more: u32) -> Value {
        let more = self.long(more);
        self.snippet.emit(Op::Arith(Arith::Add), &[offset, more], Some(Kind::Long))
    }

    fn unary(&mut self, unary: Unary, operand: Value, kind: Kind) -> Value {
        self.snippet.emit(Op::Unary(unary), &[operand], Some(kind))
    }

    fn vector(&mut self, lanes: Lanes, args: &[Value]) -> Value {
        self.snippet.emit(Op::Vector(lanes, self.storage), args, Some(Kind::Vector))
    }

    fn chunk(&mut self, array: Value, at: u32) -> Value {
        self.vector(Lanes::Frozen((array_base(self.storage.size()) + at) as u8), &[array])
    }

    fn scalar_of_bits(&mut self, mut bits: Value) -> Value {
        let kind = self.storage.kind();
        if self.storage.size() < 8 {
            bits = self.unary(Unary::Convert(Kind::Int), bits, Kind::Int);
        }
        if matches!(kind, Kind::Float | Kind::Double) { self.unary(Unary::Reinterpret(kind), bits, kind) } else { bits }
    }

    /// Joins the lanes in their order, as the JDK's Java code does, and stores the bits in the `long[]` that is `to`.
    fn reduce(&mut self, join: Op, to: Value, array: Value, size: u32) {
        let (kind, lane_size) = (self.storage.kind(), self.storage.size());
        let mut total = (join == Op::Arith(Arith::Add)).then(|| self.snippet.function.constant(Const::zero(kind)));
        for at in (0..size).step_by(lane_size as usize) {
            let chunk = self.chunk(array, at - at % Lanes::SIZE);
            let extract = Op::Vector(Lanes::Extract((at % Lanes::SIZE / lane_size) as u8), self.storage);
            let lane = self.snippet.emit(extract, &[chunk], Some(kind));
            total = Some(total.map_or(lane, |total| self.snippet.emit(join, &[total, lane], Some(kind))));
        }
        let (mut bits, integer) =
            (total.expect("a vector has lanes"), if lane_size == 8 { Kind::Long } else { Kind::Int });
        if kind != integer {
            bits = self.unary(Unary::Reinterpret(integer), bits, integer);
        }
        if integer == Kind::Int {
            bits = self.unary(Unary::Convert(Kind::Long), bits, Kind::Long);
        }
        let zero = self.snippet.function.constant(Const::Int(0));
        self.snippet.emit(Op::ArrayStore(Storage::Long), &[to, zero, bits], None);
    }
}
