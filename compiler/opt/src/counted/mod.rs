//! Puts a fast loop ahead of a hot counted one: without its range checks, and unrolled or working on vectors.
//!
//! The code before it works out how many turns are sure to pass the loop's test and those checks. The fast loop makes
//! as many of them as it can. The original makes the rest, and so throws whatever is to be thrown.

mod shape;
mod vectors;

use cranelift_entity::EntityRef;
use rimage_ir::{Args, Binary, Block, Cfg, Const, Function, Loops, Op, Pos, Terminator, Unary, Value};
use rimage_simplify::Duplicator;
use rimage_universe::{Arith, Cond, Kind};

use crate::context::Context;
use crate::heat::{BlockHeat, HOT, WARM, is_application};
use shape::Counted;
use vectors::Vectors;

/// The most instructions of a loop that is unrolled so many times.
const UNROLLING: [(usize, u32); 3] = [(16, 4), (40, 2), (120, 1)];
/// A loop that a profile has seen make fewer turns at a time gains nothing.
const FEW_TURNS: f32 = 6.0;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut loops = Loops::new(function, &cfg).all;
    loops.retain(|cycle| cycle.is_innermost);
    if loops.is_empty() {
        return false;
    }
    let heat = BlockHeat::new(context, function);
    let is_own = is_application(context, function.method);
    let is_short = |header: Block| {
        let before = cfg.idom(header).and_then(|before| function[before].runs);
        before.zip(function[header].runs).is_some_and(|(before, inside)| inside < before * FEW_TURNS)
    };
    loops.retain(|cycle| {
        heat.of(cycle.header).is_some_and(|heat| heat >= if is_own { WARM } else { HOT })
            && !heat.has_calls(function, cycle)
            && !is_short(cycle.header)
    });
    let shapes: Vec<Counted> = loops.iter().filter_map(|cycle| Counted::new(function, &cfg, cycle)).collect();
    let (mut duplicator, mut changed) = (Duplicator::default(), false);
    for shape in &shapes {
        let size: usize = shape.blocks.iter().map(|&block| function[block].insts.len()).sum();
        let Some(&(_, copies)) = UNROLLING.iter().find(|limit| size <= limit.0) else { continue };
        let vectors = Vectors::new(function, shape);
        if vectors.is_none() && copies == 1 && shape.checks.is_empty() {
            continue;
        }
        let turns = vectors.as_ref().map_or(copies, Vectors::turns);
        let (mut ahead, end) = Ahead::new(function, shape, turns);
        match vectors {
            Some(vectors) => vectors.build(&mut ahead, end),
            None => unroll(&mut ahead, &mut duplicator, copies, end),
        }
        changed = true;
    }
    duplicator.finish(function);
    changed
}

/// Writes the code ahead of a loop.
struct Ahead<'a> {
    function: &'a mut Function,
    shape: &'a Counted,
    /// Where instructions go.
    block: Block,
    /// What the loop's parameters start with.
    starts: Args,
    pos: Pos,
}

impl<'a> Ahead<'a> {
    /// Continues where at least `multiple` turns are safe. Also gives the counter after the most such multiples.
    fn new(function: &'a mut Function, shape: &'a Counted, multiple: u32) -> (Ahead<'a>, Value) {
        let (header, block) = (shape.blocks[0], function.add_block());
        let params = function[header].params.clone();
        let starts = params.iter().map(|&param| copy_param(function, block, param)).collect();
        for &from in &shape.entries {
            function[from].terminator.map_successors(|_| block);
        }
        let pos = function[shape.limit.tested].pos;
        let mut ahead = Ahead { function, shape, block, starts, pos };

        let limit = &shape.limit;
        let (first, bound) = (ahead.at_start(limit.tested), ahead.at_start(limit.bound));
        let mut turns = ahead.turns_until(first, bound, limit.step, limit.is_inclusive);
        ahead.require_at_least(turns, multiple);
        for &check in &shape.checks {
            let (index, length) = (ahead.function[check].args[0], ahead.function[check].args[1]);
            let (first, length, zero) = (ahead.at_start(index), ahead.at_start(length), ahead.int(0));
            let step = shape.steps[&index];
            let (cond, near, far) = if step > 0 { (Cond::Ge, zero, length) } else { (Cond::Lt, length, zero) };
            ahead.require(cond, first, near);
            let within = ahead.turns_until(first, far, step, step < 0);
            turns = ahead.emit(Op::Binary(Binary::Min), &[turns, within], Kind::Long);
        }
        ahead.require_at_least(turns, multiple);

        let mask = ahead.function.constant(Const::Long(-i64::from(multiple)));
        let total = ahead.arith(Arith::And, turns, mask);
        let total = ahead.emit(Op::Unary(Unary::Convert(Kind::Int)), &[total], Kind::Int);
        let step = ahead.int(shape.steps[&params[shape.counter]]);
        let distance = ahead.arith(Arith::Mul, total, step);
        let end = ahead.arith(Arith::Add, ahead.starts[shape.counter], distance);
        (ahead, end)
    }

    fn emit(&mut self, op: Op, args: &[Value], kind: Kind) -> Value {
        self.function.append(self.block, op, args, Some(kind), self.pos)
    }

    fn arith(&mut self, arith: Arith, a: Value, b: Value) -> Value {
        self.emit(Op::Arith(arith), &[a, b], self.function.kind(a))
    }

    fn int(&mut self, number: i32) -> Value {
        self.function.constant(Const::Int(number))
    }

    /// Computes a value with a step as a turn with these parameters would.
    fn with_params(&mut self, value: Value, params: &[Value]) -> Value {
        if !self.shape.is_inside(value) {
            return value;
        }
        if let Some(index) = self.function[self.shape.blocks[0]].params.iter().position(|&param| param == value) {
            return params[index];
        }
        let inst = self.function[value].clone();
        let args: Args = inst.args.iter().map(|&arg| self.with_params(arg, params)).collect();
        self.emit(inst.op, &args, self.function.kind(value))
    }

    fn at_start(&mut self, value: Value) -> Value {
        self.with_params(value, &self.starts.clone())
    }

    /// How many of `first`, `first + step`, ... come before `bound`, as a `Long`. Not positive if none does.
    fn turns_until(&mut self, first: Value, bound: Value, step: i32, is_inclusive: bool) -> Value {
        let [first, bound] =
            [first, bound].map(|it| self.emit(Op::Unary(Unary::Convert(Kind::Long)), &[it], Kind::Long));
        let distance =
            if step > 0 { self.arith(Arith::Sub, bound, first) } else { self.arith(Arith::Sub, first, bound) };
        let stride = i64::from(step.abs());
        let [bias, stride] =
            [stride - i64::from(!is_inclusive), stride].map(|number| self.function.constant(Const::Long(number)));
        let padded = self.arith(Arith::Add, distance, bias);
        self.arith(Arith::Div, padded, stride)
    }

    /// Leaves for the original loop unless the comparison holds.
    fn require(&mut self, cond: Cond, a: Value, b: Value) {
        let condition = self.emit(Op::Compare(cond), &[a, b], Kind::Int);
        let (then, otherwise) = (self.function.add_block(), self.jump_block(self.shape.blocks[0], self.starts.clone()));
        self.function[self.block].terminator = Terminator::If { condition, then, otherwise };
        self.block = then;
    }

    fn require_at_least(&mut self, turns: Value, least: u32) {
        let least = self.function.constant(Const::Long(least.into()));
        self.require(Cond::Ge, turns, least);
    }

    fn jump_block(&mut self, target: Block, args: Args) -> Block {
        let block = self.function.add_block();
        self.function[block].terminator = Terminator::Jump(target, args);
        block
    }

    /// Ends the fast loop's turn: it goes to `again` until the counter is at `end`, and then to `done`.
    fn repeat_until(&mut self, counter: Value, end: Value, again: Block, done: Block) {
        let condition = self.emit(Op::Compare(Cond::Ne), &[counter, end], Kind::Int);
        self.function[self.block].terminator = Terminator::If { condition, then: again, otherwise: done };
    }
}

fn copy_param(function: &mut Function, block: Block, original: Value) -> Value {
    let param = function.add_param(block, function.kind(original));
    function[param].fact = function[original].fact.clone();
    param
}

fn unroll(ahead: &mut Ahead, duplicator: &mut Duplicator, copies: u32, end: Value) {
    let shape = ahead.shape;
    let (mut args, mut first) = (ahead.starts.clone(), None);
    for _ in 0..copies {
        let function = &mut *ahead.function;
        let header = duplicator.copy(function, &shape.blocks);
        // The copies of the blocks are numbered in their order.
        let copy_of = |block: Block| {
            Block::new(header.index() + shape.blocks.iter().position(|&it| it == block).expect("it is in the loop"))
        };
        function[header].terminator = Terminator::Jump(copy_of(shape.body), Args::new());
        for &block in &shape.blocks {
            let passes: Vec<bool> = function[block].insts.iter().map(|value| shape.checks.contains(value)).collect();
            let copy = &mut function[copy_of(block)];
            if let (Terminator::Try { normal, .. }, Some(true)) = (&copy.terminator, passes.last()) {
                copy.terminator = Terminator::Jump(*normal, Args::new());
            }
            let mut passes = passes.iter();
            copy.insts.retain(|_| passes.next() == Some(&false));
        }
        function[ahead.block].terminator = Terminator::Jump(header, args);
        ahead.block = copy_of(shape.latch);
        args = Args::from_slice(function[ahead.block].terminator.operands());
        first.get_or_insert(header);
    }
    let again = ahead.jump_block(first.expect("there is a copy"), args.clone());
    let done = ahead.jump_block(shape.blocks[0], args.clone());
    ahead.repeat_until(args[shape.counter], end, again, done);
}
