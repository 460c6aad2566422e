//! Splits a hot counted loop into a main loop and a post loop. The main loop has no range checks, and is unrolled or
//! vectorized.
//!
//! A preheader computes how many iterations are sure to pass the loop's tests and its range checks. The main loop runs
//! the largest multiple of its unroll factor among those. The original loop stays as the post loop: it runs the
//! remaining iterations with all their checks, so an exception is thrown in the same iteration as before.

mod plan;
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

/// Pairs of the largest loop body, in instructions, and the unroll factor that such a body gets.
const UNROLLING: [(usize, u32); 3] = [(16, 4), (40, 2), (120, 1)];
/// A loop is left alone if the profile shows a lower average trip count.
const FEW_ITERATIONS: f32 = 6.0;
/// The main loop needs its `Long` variables within this distance of zero, so that no count of iterations overflows.
const FAR: i64 = 1 << 60;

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
        before.zip(function[header].runs).is_some_and(|(before, inside)| inside < before * FEW_ITERATIONS)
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
        let vectors = Vectors::new(function, shape, context.options.has_wide_vectors);
        if vectors.is_none() && copies == 1 && shape.checks.is_empty() && shape.guards.len() == 1 {
            continue;
        }
        let iterations = vectors.as_ref().map_or(copies, Vectors::iterations);
        let (mut preheader, total) = Preheader::new(function, shape, iterations);
        match vectors {
            Some(vectors) => vectors.build(&mut preheader, total),
            None => unroll(&mut preheader, &mut duplicator, copies, total),
        }
        changed = true;
    }
    duplicator.finish(function);
    changed
}

/// Builds the preheader, which decides whether the main loop runs and where it ends.
struct Preheader<'a> {
    function: &'a mut Function,
    shape: &'a Counted,
    /// The block that new instructions are appended to.
    block: Block,
    /// The loop's parameters, and their initial values.
    originals: Vec<Value>,
    starts: Args,
    /// How many iterations are safe for all that has been considered so far, as a `Long`. It may be negative.
    iterations: Value,
    pos: Pos,
}

impl<'a> Preheader<'a> {
    /// Emits tests that lead to the post loop unless `multiple` iterations are safe. Also returns the largest safe
    /// multiple, as an `Int`.
    fn new(function: &'a mut Function, shape: &'a Counted, multiple: u32) -> (Preheader<'a>, Value) {
        let (header, block) = (shape.blocks[0], function.add_block());
        let originals = function[header].params.clone();
        let starts = originals.iter().map(|&param| copy_param(function, block, param)).collect();
        for &from in &shape.entries {
            function[from].terminator.map_successors(|_| block);
        }
        let (pos, iterations) = (function[shape.guards[0].tested].pos, function.constant(Const::Long(i32::MAX.into())));
        let mut preheader = Preheader { function, shape, block, originals, starts, iterations, pos };

        for (index, guard) in shape.guards.iter().enumerate() {
            let (first, bound) = (preheader.at_start(guard.tested), preheader.at_start(guard.bound));
            if guard.is_nearing() {
                preheader.stop_at(first, bound, guard.step, matches!(guard.cond, Cond::Le | Cond::Ge));
            } else {
                preheader.require(guard.cond, first, bound);
                preheader.stop_before_wrapping(guard.tested);
            }
            if index == 0 {
                preheader.require_at_least(multiple);
            }
        }
        shape.widened.iter().for_each(|&value| preheader.stop_before_wrapping(value));
        for &check in &shape.checks {
            let (index, length) = (preheader.function[check].args[0], preheader.function[check].args[1]);
            let (first, length, zero) = (preheader.at_start(index), preheader.at_start(length), preheader.int(0));
            let step = shape.steps[&index];
            let (cond, near, far) = if step > 0 { (Cond::Ge, zero, length) } else { (Cond::Lt, length, zero) };
            preheader.require(cond, first, near);
            preheader.stop_at(first, far, step, step < 0);
        }
        preheader.require_at_least(multiple);

        let mask = preheader.function.constant(Const::Long(-i64::from(multiple)));
        let total = preheader.arith(Arith::And, preheader.iterations, mask);
        let total = preheader.emit(Op::Unary(Unary::Convert(Kind::Int)), &[total], Kind::Int);
        (preheader, total)
    }

    /// Returns the header's parameters after so many further iterations. Only induction variables change.
    fn advanced(&mut self, params: &[Value], iterations: Value) -> Args {
        let originals = self.originals.clone();
        let advance = |(&param, original): (&Value, Value)| {
            let Some(step) = self.shape.step(original) else { return param };
            let count = if self.function.kind(param) == Kind::Long { self.long(iterations) } else { iterations };
            let step = self.number_like(param, step.into());
            let distance = self.arith(Arith::Mul, count, step);
            let next = self.arith(Arith::Add, param, distance);
            self.function[next].fact = self.function[original].fact.clone();
            next
        };
        params.iter().zip(originals).map(advance).collect()
    }

    fn long(&mut self, value: Value) -> Value {
        match self.function.kind(value) {
            Kind::Long => value,
            _ => self.emit(Op::Unary(Unary::Convert(Kind::Long)), &[value], Kind::Long),
        }
    }

    fn number_like(&mut self, like: Value, number: i64) -> Value {
        let is_long = self.function.kind(like) == Kind::Long;
        self.function.constant(if is_long { Const::Long(number) } else { Const::Int(number as i32) })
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

    /// Recomputes an induction variable for the iteration in which the header has these parameters.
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

    /// Limits the iterations to those in which `first`, `first + step` and so on come before `bound`.
    fn stop_at(&mut self, first: Value, mut bound: Value, step: i32, is_inclusive: bool) {
        if self.function.kind(first) == Kind::Long {
            let [least, most] = [-FAR, FAR].map(|number| self.function.constant(Const::Long(number)));
            self.require(Cond::Ge, first, least);
            self.require(Cond::Le, first, most);
            let [least, most] = [-2 * FAR, 2 * FAR].map(|number| self.function.constant(Const::Long(number)));
            bound = self.emit(Op::Binary(Binary::Max), &[bound, least], Kind::Long);
            bound = self.emit(Op::Binary(Binary::Min), &[bound, most], Kind::Long);
        }
        let [first, bound] = [first, bound].map(|it| self.long(it));
        let distance =
            if step > 0 { self.arith(Arith::Sub, bound, first) } else { self.arith(Arith::Sub, first, bound) };
        let stride = i64::from(step.abs());
        let [bias, stride] =
            [stride - i64::from(!is_inclusive), stride].map(|number| self.function.constant(Const::Long(number)));
        let padded = self.arith(Arith::Add, distance, bias);
        let count = self.arith(Arith::Div, padded, stride);
        self.iterations = self.emit(Op::Binary(Binary::Min), &[self.iterations, count], Kind::Long);
    }

    fn stop_before_wrapping(&mut self, variable: Value) {
        if let Some(step) = self.shape.step(variable).filter(|&step| step != 0) {
            let first = self.at_start(variable);
            let most = if self.function.kind(first) == Kind::Long { FAR } else { i32::MAX.into() };
            let bound = self.number_like(first, if step > 0 { most } else { -most - 1 });
            self.stop_at(first, bound, step, true);
        }
    }

    /// Emits a branch to the post loop that is taken unless the comparison holds.
    fn require(&mut self, cond: Cond, a: Value, b: Value) {
        let condition = self.emit(Op::Compare(cond), &[a, b], Kind::Int);
        let (then, otherwise) = (self.function.add_block(), self.jump_block(self.shape.blocks[0], self.starts.clone()));
        self.function[self.block].terminator = Terminator::If { condition, then, otherwise };
        self.block = then;
    }

    fn require_at_least(&mut self, least: u32) {
        let least = self.function.constant(Const::Long(least.into()));
        self.require(Cond::Ge, self.iterations, least);
    }

    fn jump_block(&mut self, target: Block, args: Args) -> Block {
        let block = self.function.add_block();
        self.function[block].terminator = Terminator::Jump(target, args);
        block
    }

    /// Ends an iteration of the main loop with a branch to `again`, or to `done` once the counter equals `end`.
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

fn unroll(preheader: &mut Preheader, duplicator: &mut Duplicator, copies: u32, total: Value) {
    let shape = preheader.shape;
    let end = preheader.advanced(&preheader.starts.clone(), total)[shape.counter];
    let (mut args, mut first) = (preheader.starts.clone(), None);
    for _ in 0..copies {
        let function = &mut *preheader.function;
        let header = duplicator.copy(function, &shape.blocks);
        // The duplicator numbers the copies consecutively, in the order of the original blocks.
        let copy_of = |block: Block| {
            Block::new(header.index() + shape.blocks.iter().position(|&it| it == block).expect("it is in the loop"))
        };
        for guard in &shape.guards {
            function[copy_of(guard.block)].terminator = Terminator::Jump(copy_of(guard.staying), Args::new());
        }
        for &block in &shape.blocks {
            let passes: Vec<bool> = function[block].insts.iter().map(|value| shape.checks.contains(value)).collect();
            let copy = &mut function[copy_of(block)];
            if let (Terminator::Try { normal, .. }, Some(true)) = (&copy.terminator, passes.last()) {
                copy.terminator = Terminator::Jump(*normal, Args::new());
            }
            let mut passes = passes.iter();
            copy.insts.retain(|_| passes.next() == Some(&false));
        }
        function[preheader.block].terminator = Terminator::Jump(header, args);
        preheader.block = copy_of(shape.latch);
        args = Args::from_slice(function[preheader.block].terminator.operands());
        first.get_or_insert(header);
    }
    let again = preheader.jump_block(first.expect("there is a copy"), args.clone());
    let done = preheader.jump_block(shape.blocks[0], args.clone());
    preheader.repeat_until(args[shape.counter], end, again, done);
}
