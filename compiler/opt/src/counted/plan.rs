//! Translates a loop's body into steps on vectors.
//!
//! The widest value decides how many lanes there are, and narrower values fill only the low part of a vector. A branch
//! whose sides only compute becomes a select. Floating-point sums stay scalar, because their order affects the result.

use rimage_ir::{
    Binary, Block, Const, Function, LaneSteps, Lanes, Op, Operand, Reduction, Step, Terminator, Unary, Value,
};
use rimage_universe::{Arith, Cond, Kind, Storage};
use rustc_hash::FxHashMap;

use super::shape::Counted;

/// Branches that are nested more deeply than this compute too much that is thrown away.
const DEEPEST_BRANCH: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Const(Const),
    /// A value that is the same in every iteration.
    Invariant(Value),
    /// An induction variable, at its lowest among the iterations of one vector.
    Lowest(Value),
}

#[derive(Default)]
pub struct Plan {
    pub body: LaneSteps,
    pub inputs: Vec<Input>,
    /// For each reduction, the index of its parameter of the loop's header.
    pub sums: Vec<usize>,
    /// The loads and stores, in order.
    pub accesses: Vec<Value>,
    /// The step of every index: 1 or -1.
    pub direction: i32,
}

/// A value, or the choice of two by a condition.
#[derive(Clone)]
enum Term {
    Value(Value),
    Choice(Value, Box<[Term; 2]>),
}

pub fn storage_of(op: Op) -> Option<Storage> {
    if let Op::ArrayLoad(storage) | Op::ArrayStore(storage) = op { Some(storage) } else { None }
}

/// Follows blocks that only compute to the one where they meet, and returns that block with its arguments.
fn arms(function: &Function, block: Block, depth: u32) -> Option<(Block, Vec<Term>)> {
    let is_pure = depth == 0 || function[block].insts.iter().all(|&value| function[value].op.is_pure());
    match function[block].terminator {
        Terminator::Jump(merge, ref args) if is_pure => Some((merge, args.iter().copied().map(Term::Value).collect())),
        Terminator::If { condition, then, otherwise } if is_pure && depth < DEEPEST_BRANCH => {
            let ((merge, first), (other, second)) =
                (arms(function, then, depth + 1)?, arms(function, otherwise, depth + 1)?);
            let choice = |pair: (Term, Term)| Term::Choice(condition, Box::new(pair.into()));
            (merge == other).then(|| (merge, first.into_iter().zip(second).map(choice).collect()))
        }
        _ => None,
    }
}

/// Returns the instructions with effects, if every iteration runs them all, and what each parameter of a merge stands
/// for.
fn flattened(function: &Function, shape: &Counted) -> Option<(Vec<Value>, FxHashMap<Value, Term>)> {
    let (mut path, mut merged, mut block) = (function[shape.blocks[0]].insts.clone(), FxHashMap::default(), shape.body);
    for _ in &shape.blocks {
        path.extend(&function[block].insts);
        block = match (&function[block].terminator, shape.guards.iter().find(|guard| guard.block == block)) {
            _ if block == shape.latch => {
                path.retain(|value| !shape.checks.contains(value) && !function[*value].op.is_pure());
                return Some((path, merged));
            }
            (_, Some(guard)) => guard.staying,
            (&Terminator::Try { normal, .. }, _) if shape.checks.contains(path.last()?) => normal,
            _ => {
                let (merge, terms) = arms(function, block, 0).filter(|it| shape.blocks[1..].contains(&it.0))?;
                merged.extend(function[merge].params.iter().copied().zip(terms));
                merge
            }
        };
    }
    None
}

impl Plan {
    pub fn new(function: &Function, shape: &Counted) -> Option<Plan> {
        let (accesses, merged) = flattened(function, shape)?;
        let sizes =
            accesses.iter().map(|&it| storage_of(function[it].op).filter(|&it| it != Storage::Ref).map(Storage::size));
        let widest = sizes.collect::<Option<Vec<u32>>>()?.into_iter().max()?;
        let direction = shape.step(function[accesses[0]].args[1]).filter(|step| step.abs() == 1)?;
        [integers(widest.min(4)), Storage::Int].into_iter().find_map(|int| {
            let plan = Plan { accesses: accesses.clone(), direction, ..Plan::default() };
            Planner { function, shape, merged: &merged, int, plan, known: FxHashMap::default() }.finish()
        })
    }
}

fn integers(size: u32) -> Storage {
    [Storage::Byte, Storage::Short, Storage::Int, Storage::Long][size.ilog2() as usize]
}

struct Planner<'a> {
    function: &'a Function,
    shape: &'a Counted,
    merged: &'a FxHashMap<Value, Term>,
    /// The lanes of an `Int`. Narrow ones hold only its low bits, and so suit only operations that need no others.
    int: Storage,
    plan: Plan,
    known: FxHashMap<Value, Operand>,
}

impl Planner<'_> {
    fn finish(mut self) -> Option<Plan> {
        for access in self.plan.accesses.clone() {
            self.access(access)?;
        }
        let (function, shape) = (self.function, self.shape);
        for (index, &param) in function[shape.blocks[0]].params.iter().enumerate() {
            if shape.step(param).is_none() {
                let storage = self.storage(param).filter(|it| matches!(it, Storage::Int | Storage::Long))?;
                let (update, mut join) = (function[shape.latch].terminator.operands()[index], None);
                let updated = self.sum(&Term::Value(update), param, &mut join)?;
                self.plan.body.reductions.push(Reduction { join: join?, storage, updated });
                self.plan.sums.push(index);
            }
        }
        let body = &mut self.plan.body;
        let size = |step: &Step| match step.lanes {
            Lanes::SignExtend | Lanes::ZeroExtend | Lanes::Convert(Kind::Double) => 2 * step.storage.size(),
            _ => step.storage.size(),
        };
        body.count = Lanes::SIZE / body.steps.iter().map(size).max()?;
        for step in &mut body.steps {
            if let Lanes::Load(count) | Lanes::Store(count) = &mut step.lanes {
                *count = body.count as u8;
            }
        }
        Some(self.plan)
    }

    fn storage(&self, value: Value) -> Option<Storage> {
        match self.function.kind(value) {
            Kind::Int => Some(self.int),
            Kind::Long => Some(Storage::Long),
            Kind::Float => Some(Storage::Float),
            Kind::Double => Some(Storage::Double),
            Kind::Ref | Kind::Vector => None,
        }
    }

    fn input(&mut self, input: Input) -> Operand {
        let inputs = &mut self.plan.inputs;
        Operand::Input(inputs.iter().position(|&known| known == input).unwrap_or_else(|| {
            inputs.push(input);
            inputs.len() - 1
        }))
    }

    fn emit(&mut self, lanes: Lanes, storage: Storage, args: &[Operand]) -> Operand {
        let (step, steps) = (Step { lanes, storage, args: args.into() }, &mut self.plan.body.steps);
        let earlier = steps.iter().position(|known| *known == step).filter(|_| !lanes.accesses_memory());
        Operand::Step(earlier.unwrap_or_else(|| {
            steps.push(step);
            steps.len() - 1
        }))
    }

    fn splat(&mut self, storage: Storage, input: Input) -> Operand {
        let scalar = self.input(input);
        self.emit(Lanes::Splat, storage, &[scalar])
    }

    fn with_constant(&mut self, arith: Arith, storage: Storage, vector: Operand, constant: Const) -> Operand {
        let other = match arith {
            Arith::Shl | Arith::Shr => self.input(Input::Const(constant)),
            _ => self.splat(storage, Input::Const(constant)),
        };
        self.emit(Lanes::Arith(arith), storage, &[vector, other])
    }

    /// Changes the size of integer lanes, by a factor of two in each step.
    fn resized(&mut self, vector: Operand, from: u32, to: u32, extension: Lanes) -> Operand {
        let (lanes, next) = match from.cmp(&to) {
            std::cmp::Ordering::Equal => return vector,
            std::cmp::Ordering::Less => (extension, 2 * from),
            std::cmp::Ordering::Greater => (Lanes::Truncate, from / 2),
        };
        let vector = self.emit(lanes, integers(from), &[vector]);
        self.resized(vector, next, to, extension)
    }

    fn access(&mut self, access: Value) -> Option<()> {
        let (function, inst) = (self.function, &self.function[access]);
        let storage = storage_of(inst.op)?;
        if self.shape.is_inside(inst.args[0]) || self.shape.step(inst.args[1]) != Some(self.plan.direction) {
            return None;
        }
        let [array, index] = [Input::Invariant(inst.args[0]), Input::Lowest(inst.args[1])].map(|it| self.input(it));
        if let Some(&stored) = inst.args.get(2) {
            let stored = match function[stored].op {
                Op::Unary(Unary::Narrow(to)) if to != Storage::Boolean && to.size() >= storage.size() => {
                    function[stored].args[0]
                }
                _ => stored,
            };
            let vector = self.value(stored)?;
            let vector = self.resized(vector, self.storage(stored)?.size(), storage.size(), Lanes::SignExtend);
            self.emit(Lanes::Store(0), storage, &[array, index, vector]);
        } else {
            let loaded = self.emit(Lanes::Load(0), storage, &[array, index]);
            let extension = if storage == Storage::Char { Lanes::ZeroExtend } else { Lanes::SignExtend };
            let vector = self.resized(loaded, storage.size(), self.storage(access)?.size(), extension);
            self.known.insert(access, vector);
        }
        Some(())
    }

    /// Looks through a merge's parameter or a select.
    fn opened(&self, term: &Term) -> Term {
        let Term::Value(value) = *term else { return term.clone() };
        match (self.merged.get(&value), &self.function[value]) {
            (Some(merged), _) => self.opened(merged),
            (_, inst) if inst.op == Op::Select && self.shape.is_inside(value) => {
                Term::Choice(inst.args[0], Box::new([inst.args[1], inst.args[2]].map(Term::Value)))
            }
            _ => term.clone(),
        }
    }

    fn term(&mut self, term: &Term, storage: Storage) -> Option<Operand> {
        match term {
            Term::Value(value) => self.value(*value),
            Term::Choice(condition, sides) => {
                let sides = [self.term(&sides[0], storage)?, self.term(&sides[1], storage)?];
                self.select(*condition, sides, storage)
            }
        }
    }

    fn select(&mut self, condition: Value, [then, otherwise]: [Operand; 2], storage: Storage) -> Option<Operand> {
        let (inst, int) = (&self.function[condition], Some(self.int).filter(|&it| it == Storage::Int)?);
        let (cond, compared, [a, b]) = match (inst.op, &inst.args[..]) {
            _ if then == otherwise => return Some(then),
            (Op::Compare(cond), &[a, b]) => (cond, self.storage(a)?, [self.value(a)?, self.value(b)?]),
            _ => (Cond::Ne, int, [self.value(condition)?, self.splat(int, Input::Const(Const::Int(0)))]),
        };
        let is_float = matches!(compared, Storage::Float | Storage::Double);
        let (cond, operands, is_negated) = match cond {
            Cond::Eq | Cond::Ne => (Cond::Eq, [a, b], cond == Cond::Ne),
            Cond::Gt => (Cond::Gt, [a, b], false),
            Cond::Lt => (Cond::Gt, [b, a], false),
            Cond::Ge if is_float => (Cond::Ge, [a, b], false),
            Cond::Le if is_float => (Cond::Ge, [b, a], false),
            Cond::Ge => (Cond::Gt, [b, a], true),
            Cond::Le => (Cond::Gt, [a, b], true),
        };
        let mask = self.emit(Lanes::Compare(cond), compared, &operands);
        let mask = self.resized(mask, compared.size(), storage.size(), Lanes::SignExtend);
        let args = if is_negated { [mask, otherwise, then] } else { [mask, then, otherwise] };
        Some(self.emit(Lanes::Select, storage, &args))
    }

    /// Fails for a value that depends on a reduction.
    fn value(&mut self, value: Value) -> Option<Operand> {
        if let Some(&vector) = self.known.get(&value) {
            return Some(vector);
        }
        let storage = self.storage(value)?;
        let vector = match (self.shape.step(value), self.opened(&Term::Value(value))) {
            (Some(0), _) => self.splat(storage, Input::Invariant(value)),
            (Some(step), _) if step == self.plan.direction => {
                let args = [self.splat(storage, Input::Lowest(value)), self.emit(Lanes::Numbers, storage, &[])];
                self.emit(Lanes::Arith(Arith::Add), storage, &args)
            }
            (_, Term::Value(same)) if same == value => self.operation(value, storage)?,
            (_, term) => self.term(&term, storage)?,
        };
        self.known.insert(value, vector);
        Some(vector)
    }

    fn operation(&mut self, value: Value, storage: Storage) -> Option<Operand> {
        use Arith::*;
        let inst = &self.function[value];
        let (is_whole, is_float) = (storage.size() >= 4, matches!(storage, Storage::Float | Storage::Double));
        let lanes = match inst.op {
            Op::Arith(arith @ (Add | Sub | And | Or | Xor)) => Lanes::Arith(arith),
            Op::Arith(Mul) if storage.size() > 1 => Lanes::Arith(Mul),
            Op::Arith(Div) if is_float => Lanes::Arith(Div),
            Op::Arith(shift @ (Shl | Shr | Ushr)) if is_whole && self.shape.step(inst.args[1]) == Some(0) => {
                let args = [self.value(inst.args[0])?, self.input(Input::Invariant(inst.args[1]))];
                return Some(self.emit(Lanes::Arith(shift), storage, &args));
            }
            Op::Binary(binary @ (Binary::Min | Binary::Max)) if is_whole => Lanes::Binary(binary),
            Op::FusedMultiplyAdd => Lanes::FusedMultiplyAdd,
            Op::Compare(_) => {
                let sides = [1, 0].map(|truth| self.splat(storage, Input::Const(Const::Int(truth))));
                return self.select(value, sides, storage);
            }
            Op::Unary(unary) => return self.unary(unary, inst.args[0], storage),
            _ => return None,
        };
        let args = inst.args.iter().map(|&arg| self.value(arg)).collect::<Option<Vec<_>>>()?;
        Some(self.emit(lanes, storage, &args))
    }

    fn unary(&mut self, unary: Unary, operand: Value, to: Storage) -> Option<Operand> {
        use Storage::{Char, Double, Float, Int, Long};
        let (from, vector) = (self.storage(operand)?, self.value(operand)?);
        Some(match (unary, from, to) {
            (Unary::Negate, Float, _) => self.with_constant(Arith::Xor, Int, vector, Const::Int(i32::MIN)),
            (Unary::Negate, Double, _) => self.with_constant(Arith::Xor, Long, vector, Const::Long(i64::MIN)),
            (Unary::Abs, Float, _) => self.with_constant(Arith::And, Int, vector, Const::Int(i32::MAX)),
            (Unary::Abs, Double, _) => self.with_constant(Arith::And, Long, vector, Const::Long(i64::MAX)),
            (Unary::Negate, ..) => {
                let zero = self.splat(to, Input::Const(Const::zero(to.kind())));
                self.emit(Lanes::Arith(Arith::Sub), to, &[zero, vector])
            }
            (Unary::Sqrt, ..) => self.emit(Lanes::Unary(unary), to, &[vector]),
            (Unary::Reinterpret(_), ..) if from.size() == to.size() => vector,
            (Unary::Narrow(Storage::Boolean), ..) => self.with_constant(Arith::And, to, vector, Const::Int(1)),
            (Unary::Narrow(narrow), ..) if narrow.size() >= to.size() => vector,
            (Unary::Narrow(Char), Int, _) => self.with_constant(Arith::And, Int, vector, Const::Int(0xffff)),
            (Unary::Narrow(narrow), Int, _) => {
                let count = Const::Int(32 - 8 * narrow.size() as i32);
                let raised = self.with_constant(Arith::Shl, Int, vector, count);
                self.with_constant(Arith::Shr, Int, raised, count)
            }
            (Unary::Convert(_), Int | Long, Int | Long) => {
                self.resized(vector, from.size(), to.size(), Lanes::SignExtend)
            }
            (Unary::Convert(kind), Int | Float | Double, Float | Double) | (Unary::Convert(kind), Float, Int)
                if from != to =>
            {
                self.emit(Lanes::Convert(kind), from, &[vector])
            }
            _ => return None,
        })
    }

    /// Whether the term may be an update of the parameter.
    fn updates(&self, term: &Term, param: Value, depth: u32) -> bool {
        match self.opened(term) {
            _ if depth == 0 => false,
            Term::Choice(_, sides) => self.updates(&sides[0], param, depth - 1),
            Term::Value(value) => {
                let is_join = self.shape.is_inside(value) && join_of(self.function[value].op).is_some();
                let args = &self.function[value].args;
                value == param || is_join && args.iter().any(|&arg| self.updates(&Term::Value(arg), param, depth - 1))
            }
        }
    }

    /// Translates the update of a reduction, which must apply one operation, `join`, to the parameter and other values.
    fn sum(&mut self, term: &Term, param: Value, join: &mut Option<Lanes>) -> Option<Operand> {
        const LONGEST_CHAIN: u32 = 8;
        let storage = self.storage(param)?;
        match self.opened(term) {
            Term::Value(value) if value == param => Some(Operand::Sum(self.plan.sums.len())),
            Term::Choice(condition, sides) => {
                let sides = [self.sum(&sides[0], param, join)?, self.sum(&sides[1], param, join)?];
                self.select(condition, sides, storage)
            }
            Term::Value(value) => {
                let (op, args) = (self.function[value].op, &self.function[value].args);
                let own = join_of(op).filter(|&own| *join.get_or_insert(own) == own && self.shape.is_inside(value))?;
                let is_difference = op == Op::Arith(Arith::Sub);
                let side = usize::from(!is_difference && !self.updates(&Term::Value(args[0]), param, LONGEST_CHAIN));
                let args = [self.sum(&Term::Value(args[side]), param, join)?, self.value(args[1 - side])?];
                Some(self.emit(if is_difference { Lanes::Arith(Arith::Sub) } else { own }, storage, &args))
            }
        }
    }
}

/// The operation that joins the parts of a reduction which is updated by `op`.
fn join_of(op: Op) -> Option<Lanes> {
    match op {
        Op::Arith(Arith::Sub) => Some(Lanes::Arith(Arith::Add)),
        Op::Arith(arith @ (Arith::Add | Arith::And | Arith::Or | Arith::Xor)) => Some(Lanes::Arith(arith)),
        Op::Binary(binary @ (Binary::Min | Binary::Max)) => Some(Lanes::Binary(binary)),
        _ => None,
    }
}
