//! Vectorizes the main loop, if the loop has no branches and all its arrays have elements of the same size.
//!
//! Each instruction is executed for several iterations before the next instruction, which is valid only if no access
//! depends on a nearby iteration. The preheader tests that where it is not known. Floating-point sums stay scalar,
//! because their order affects the result.

use rimage_ir::{Args, Binary, Const, Function, Lanes, Op, Terminator, Unary, Value};
use rimage_universe::{Arith, Cond, Kind, Storage};
use rustc_hash::FxHashMap;

use super::shape::Counted;
use super::{Preheader, copy_param};

/// The number of vectors that one iteration of the main loop processes.
const COPIES: i32 = 2;

/// A header parameter that only accumulates a value from each iteration, such as a sum.
struct Reduction {
    index: usize,
    op: Op,
    operand: Value,
}

pub struct Vectors {
    /// The loads and stores, in order.
    accesses: Vec<Value>,
    reductions: Vec<Reduction>,
    /// The size of one element in bytes.
    size: u32,
    /// The step of every index: 1 or -1.
    direction: i32,
}

fn storage_of(op: Op) -> Option<Storage> {
    if let Op::ArrayLoad(storage) | Op::ArrayStore(storage) = op { Some(storage) } else { None }
}

/// Returns the loop's instructions, if they form one straight path once the removable range checks are gone.
fn straight_path(function: &Function, shape: &Counted) -> Option<Vec<Value>> {
    let (mut path, mut block) = (function[shape.blocks[0]].insts.clone(), shape.body);
    while block != shape.blocks[0] {
        path.extend(&function[block].insts);
        block = match function[block].terminator {
            Terminator::Jump(next, ref args) if args.is_empty() || block == shape.latch => next,
            Terminator::Try { normal, .. } if shape.checks.contains(path.last()?) => normal,
            _ => return None,
        };
    }
    path.retain(|value| !shape.checks.contains(value));
    Some(path)
}

/// Splits an index into a base value and a constant offset.
fn split_index(function: &Function, index: Value) -> (Value, i64) {
    match (function[index].op, function[index].args.last().and_then(|&last| function.as_const(last))) {
        (Op::Arith(Arith::Add), Some(Const::Int(offset))) => (function[index].args[0], offset.into()),
        _ => (index, 0),
    }
}

impl Vectors {
    pub fn new(function: &Function, shape: &Counted) -> Option<Vectors> {
        let mut accesses = straight_path(function, shape)?;
        accesses.retain(|&value| !function[value].op.is_pure());
        let first = &function[*accesses.first()?];
        let (size, direction) = (storage_of(first.op)?.size(), shape.step(first.args[1])?);
        let mut vectors = Vectors { accesses, reductions: Vec::new(), size, direction };

        let updates = function[shape.latch].terminator.operands();
        for (index, &param) in function[shape.blocks[0]].params.iter().enumerate() {
            let op = function[updates[index]].op;
            let is_reduction =
                matches!(op, Op::Arith(Arith::Add | Arith::And | Arith::Or | Arith::Xor) | Op::Binary(_))
                    && matches!((function.kind(param), size), (Kind::Int, 4) | (Kind::Long, 8))
                    && vectors.lanes_for(op, function.kind(param)).is_some();
            match function[updates[index]].args[..] {
                _ if shape.step(param).is_some() => {}
                [own, operand] | [operand, own] if own == param && is_reduction => {
                    vectors.reductions.push(Reduction { index, op, operand });
                }
                _ => return None,
            }
        }

        let mut known = FxHashMap::default();
        let mut can_vectorize = |value: Value| vectors.can_vectorize(function, shape, value, &mut known);
        let fits = vectors.accesses.iter().map(|&access| &function[access]).all(|inst| {
            storage_of(inst.op).is_some_and(|storage| storage != Storage::Ref && storage.size() == size)
                && !shape.is_inside(inst.args[0])
                && shape.step(inst.args[1]) == Some(direction)
                && inst.args.get(2).is_none_or(|&stored| can_vectorize(stored))
        });
        let fits = fits && direction.abs() == 1 && vectors.reductions.iter().all(|it| can_vectorize(it.operand));
        let surely_conflict = |(first, second): (Value, Value)| {
            let [(a, a_offset), (b, b_offset)] = [first, second].map(|it| split_index(function, function[it].args[1]));
            let distance = (b_offset - a_offset) * i64::from(direction);
            function[first].args[0] == function[second].args[0]
                && a == b
                && (1..vectors.lanes().into()).contains(&distance)
        };
        (fits && !vectors.dependences(function).into_iter().any(surely_conflict)).then_some(vectors)
    }

    fn lanes(&self) -> i32 {
        (Lanes::SIZE / self.size) as i32
    }

    /// Returns how many iterations of the original loop one iteration of the main loop performs.
    pub fn iterations(&self) -> u32 {
        (self.lanes() * COPIES) as u32
    }

    /// Returns the pairs of accesses, in program order, that may touch the same element and of which at least one is a
    /// store.
    fn dependences(&self, function: &Function) -> Vec<(Value, Value)> {
        let all = self.accesses.iter().enumerate();
        let pairs = all.flat_map(|(at, &first)| self.accesses[at + 1..].iter().map(move |&second| (first, second)));
        let may_depend = |&(first, second): &(Value, Value)| {
            let (first, second) = (&function[first], &function[second]);
            storage_of(first.op) == storage_of(second.op)
                && (first.kind.is_none() || second.kind.is_none())
                && first.args[1] != second.args[1]
        };
        pairs.filter(may_depend).collect()
    }

    /// The type of the lanes that hold values of a kind. Narrow lanes hold only the low bits of an `Int`.
    fn storage(&self, kind: Kind) -> Option<Storage> {
        Some(match (kind, self.size) {
            (Kind::Int, 1) => Storage::Byte,
            (Kind::Int, 2) => Storage::Short,
            (Kind::Int, 4) => Storage::Int,
            (Kind::Float, 4) => Storage::Float,
            (Kind::Long, 8) => Storage::Long,
            (Kind::Double, 8) => Storage::Double,
            _ => return None,
        })
    }

    /// Returns the vector form of an operation. On narrow lanes, an operation qualifies only if the low bits of its
    /// result depend only on the low bits of its operands.
    fn lanes_for(&self, op: Op, kind: Kind) -> Option<Lanes> {
        use Arith::*;
        let is_float = matches!(kind, Kind::Float | Kind::Double);
        match op {
            Op::Arith(arith @ (Add | Sub | And | Or | Xor)) => Some(Lanes::Arith(arith)),
            Op::Arith(Mul) if self.size > 1 => Some(Lanes::Arith(Mul)),
            Op::Arith(Div) if is_float => Some(Lanes::Arith(Div)),
            Op::Arith(shift @ (Shl | Shr | Ushr)) if self.size >= 4 => Some(Lanes::Arith(shift)),
            Op::Unary(unary @ (Unary::Negate | Unary::Abs | Unary::Sqrt)) => Some(Lanes::Unary(unary)),
            Op::Binary(binary @ (Binary::Min | Binary::Max)) if self.size >= 4 => Some(Lanes::Binary(binary)),
            _ => None,
        }
    }

    /// Whether the operation leaves a lane's bits as they are.
    fn is_transparent(&self, op: Op) -> bool {
        match op {
            Op::Unary(Unary::Narrow(storage)) => storage != Storage::Boolean && storage.size() >= self.size,
            _ => matches!(op, Op::Unary(Unary::Reinterpret(_))),
        }
    }

    fn can_vectorize(
        &self,
        function: &Function,
        shape: &Counted,
        value: Value,
        known: &mut FxHashMap<Value, bool>,
    ) -> bool {
        if let Some(&answer) = known.get(&value) {
            return answer;
        }
        let (inst, kind) = (&function[value], function.kind(value));
        let mut can_vectorize = |arg: Value| self.can_vectorize(function, shape, arg, known);
        let answer = self.storage(kind).is_some()
            && match (shape.step(value), self.lanes_for(inst.op, kind)) {
                (Some(step), _) if step == 0 || step == self.direction => true,
                (_, Some(Lanes::Arith(Arith::Shl | Arith::Shr | Arith::Ushr))) => {
                    can_vectorize(inst.args[0]) && shape.step(inst.args[1]) == Some(0)
                }
                (_, Some(_)) => inst.args.iter().all(|&arg| can_vectorize(arg)),
                _ => matches!(inst.op, Op::ArrayLoad(_)) || self.is_transparent(inst.op) && can_vectorize(inst.args[0]),
            };
        known.insert(value, answer);
        answer
    }

    pub fn build(&self, preheader: &mut Preheader, end: Value) {
        self.check_dependences(preheader);
        let (shape, originals) = (preheader.shape, preheader.function[preheader.shape.blocks[0]].params.clone());
        let mut starts = preheader.starts.clone();
        for &Reduction { index, op, .. } in &self.reductions {
            let kind = preheader.function.kind(starts[index]);
            // Each lane of a sum or an xor starts at zero, because the initial value is added at the end. The other
            // operations are idempotent, so their lanes can start with the initial value.
            let counts_twice = matches!(op, Op::Arith(Arith::Add | Arith::Xor));
            let first = if counts_twice { preheader.function.constant(Const::zero(kind)) } else { starts[index] };
            starts[index] = self.emit(preheader, Lanes::Splat, kind, &[first]);
        }
        let header = preheader.function.add_block();
        let param = |&original: &Value| match shape.step(original) {
            Some(_) => copy_param(preheader.function, header, original),
            None => preheader.function.add_param(header, Kind::Vector),
        };
        let mut params: Args = originals.iter().map(param).collect();
        preheader.function[header].runs = preheader.function[shape.blocks[0]].runs;
        preheader.function[preheader.block].terminator = Terminator::Jump(header, starts);
        preheader.block = header;
        for _ in 0..COPIES {
            self.iteration(preheader, &originals, &mut params);
        }
        let (again, done) = (preheader.jump_block(header, params.clone()), preheader.function.add_block());
        preheader.repeat_until(params[shape.counter], end, again, done);

        preheader.block = done;
        for &Reduction { index, op, .. } in &self.reductions {
            let kind = preheader.function.kind(originals[index]);
            let storage = self.storage(kind).expect("a reduction fits the lanes");
            params[index] = (0..self.lanes() as u8).fold(preheader.starts[index], |total, lane| {
                let part = preheader.emit(Op::Vector(Lanes::Extract(lane), storage), &[params[index]], kind);
                preheader.emit(op, &[total, part], kind)
            });
        }
        preheader.function[done].terminator = Terminator::Jump(shape.blocks[0], params);
    }

    /// Emits tests that lead to the post loop if vectorizing would reorder dependent accesses. That happens if both use
    /// the same array, and the later access in the body is ahead of the earlier one by fewer elements than a vector has
    /// lanes.
    fn check_dependences(&self, preheader: &mut Preheader) {
        for (first, second) in self.dependences(preheader.function) {
            let [first, second] = [first, second].map(|access| preheader.function[access].args.clone());
            let (a, b) = (preheader.at_start(first[1]), preheader.at_start(second[1]));
            let distance =
                if self.direction > 0 { preheader.arith(Arith::Sub, b, a) } else { preheader.arith(Arith::Sub, a, b) };
            let (zero, lanes) = (preheader.int(0), preheader.int(self.lanes()));
            let tests =
                [(Cond::Eq, [first[0], second[0]]), (Cond::Gt, [distance, zero]), (Cond::Lt, [distance, lanes])];
            let [same, ahead_of, near] = tests.map(|(cond, args)| preheader.emit(Op::Compare(cond), &args, Kind::Int));
            let overlaps = preheader.arith(Arith::And, ahead_of, near);
            let conflicts = preheader.arith(Arith::And, same, overlaps);
            preheader.require(Cond::Eq, conflicts, zero);
        }
    }

    fn emit(&self, preheader: &mut Preheader, lanes: Lanes, kind: Kind, args: &[Value]) -> Value {
        preheader.emit(Op::Vector(lanes, self.storage(kind).expect("the value fits the lanes")), args, Kind::Vector)
    }

    /// Returns the lowest value that an induction variable takes in the iterations of one vector, which start at
    /// `params`.
    fn lowest(&self, preheader: &mut Preheader, value: Value, params: &[Value]) -> Value {
        let first = preheader.with_params(value, params);
        let offset = preheader.int(if self.direction > 0 { 0 } else { 1 - self.lanes() });
        preheader.arith(Arith::Add, first, offset)
    }

    /// Emits the code for one vector's worth of iterations, and advances the parameters.
    fn iteration(&self, preheader: &mut Preheader, originals: &[Value], params: &mut Args) {
        let mut vectorized = FxHashMap::default();
        for &access in &self.accesses {
            let inst = preheader.function[access].clone();
            let storage = storage_of(inst.op).expect("it accesses an array");
            let index = self.lowest(preheader, inst.args[1], params);
            if let Some(&stored) = inst.args.get(2) {
                let args = [inst.args[0], index, self.vectorize(preheader, stored, params, &mut vectorized)];
                preheader.function.append(preheader.block, Op::Vector(Lanes::Store, storage), &args, None, inst.pos);
            } else {
                let loaded = preheader.emit(Op::Vector(Lanes::Load, storage), &[inst.args[0], index], Kind::Vector);
                vectorized.insert(access, loaded);
            }
        }
        for &Reduction { index, op, operand } in &self.reductions {
            let (kind, operand) =
                (preheader.function.kind(operand), self.vectorize(preheader, operand, params, &mut vectorized));
            let lanes = self.lanes_for(op, kind).expect("a reduction has a vector form");
            params[index] = self.emit(preheader, lanes, kind, &[params[index], operand]);
        }
        for (param, &original) in params.iter_mut().zip(originals) {
            if let Some(step) = preheader.shape.step(original) {
                let step = preheader.int(step * self.lanes());
                *param = preheader.arith(Arith::Add, *param, step);
                preheader.function[*param].fact = preheader.function[original].fact.clone();
            }
        }
    }

    fn vectorize(
        &self,
        preheader: &mut Preheader,
        value: Value,
        params: &[Value],
        vectorized: &mut FxHashMap<Value, Value>,
    ) -> Value {
        if let Some(&vector) = vectorized.get(&value) {
            return vector;
        }
        let (inst, kind) = (preheader.function[value].clone(), preheader.function.kind(value));
        let vector = match (preheader.shape.step(value), self.lanes_for(inst.op, kind)) {
            (Some(0), _) => {
                let scalar = preheader.with_params(value, params);
                self.emit(preheader, Lanes::Splat, kind, &[scalar])
            }
            (Some(step), _) if step == self.direction => {
                let lowest = self.lowest(preheader, value, params);
                let args = [
                    self.emit(preheader, Lanes::Splat, kind, &[lowest]),
                    self.emit(preheader, Lanes::Numbers, kind, &[]),
                ];
                self.emit(preheader, Lanes::Arith(Arith::Add), kind, &args)
            }
            (_, Some(lanes @ Lanes::Arith(Arith::Shl | Arith::Shr | Arith::Ushr))) => {
                let args = [
                    self.vectorize(preheader, inst.args[0], params, vectorized),
                    preheader.with_params(inst.args[1], params),
                ];
                self.emit(preheader, lanes, kind, &args)
            }
            (_, Some(lanes)) => {
                let args: Args =
                    inst.args.iter().map(|&arg| self.vectorize(preheader, arg, params, vectorized)).collect();
                self.emit(preheader, lanes, kind, &args)
            }
            (_, None) => self.vectorize(preheader, inst.args[0], params, vectorized),
        };
        vectorized.insert(value, vector);
        vector
    }
}
