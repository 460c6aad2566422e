//! Splits a hot counted loop into a main loop and a post loop. The main loop has no range checks, and is unrolled or
//! vectorized.
//!
//! A preheader computes how many iterations are sure to pass the loop's test and its range checks. The main loop runs
//! the largest multiple of its unroll factor among those. The original loop stays as the post loop: it runs the
//! remaining iterations with all their checks, so an exception is thrown in the same iteration as before.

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
        let vectors = Vectors::new(function, shape);
        if vectors.is_none() && copies == 1 && shape.checks.is_empty() {
            continue;
        }
        let iterations = vectors.as_ref().map_or(copies, Vectors::iterations);
        let (mut preheader, end) = Preheader::new(function, shape, iterations);
        match vectors {
            Some(vectors) => vectors.build(&mut preheader, end),
            None => unroll(&mut preheader, &mut duplicator, copies, end),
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
    /// The initial values of the loop's parameters.
    starts: Args,
    pos: Pos,
}

impl<'a> Preheader<'a> {
    /// Emits tests that lead to the post loop unless `multiple` iterations are safe. Also returns the value that the
    /// counter has after the largest safe multiple.
    fn new(function: &'a mut Function, shape: &'a Counted, multiple: u32) -> (Preheader<'a>, Value) {
        let (header, block) = (shape.blocks[0], function.add_block());
        let params = function[header].params.clone();
        let starts = params.iter().map(|&param| copy_param(function, block, param)).collect();
        for &from in &shape.entries {
            function[from].terminator.map_successors(|_| block);
        }
        let pos = function[shape.limit.tested].pos;
        let mut preheader = Preheader { function, shape, block, starts, pos };

        let limit = &shape.limit;
        let (first, bound) = (preheader.at_start(limit.tested), preheader.at_start(limit.bound));
        let mut iterations = preheader.iterations_until(first, bound, limit.step, limit.is_inclusive);
        preheader.require_at_least(iterations, multiple);
        for &check in &shape.checks {
            let (index, length) = (preheader.function[check].args[0], preheader.function[check].args[1]);
            let (first, length, zero) = (preheader.at_start(index), preheader.at_start(length), preheader.int(0));
            let step = shape.steps[&index];
            let (cond, near, far) = if step > 0 { (Cond::Ge, zero, length) } else { (Cond::Lt, length, zero) };
            preheader.require(cond, first, near);
            let within = preheader.iterations_until(first, far, step, step < 0);
            iterations = preheader.emit(Op::Binary(Binary::Min), &[iterations, within], Kind::Long);
        }
        preheader.require_at_least(iterations, multiple);

        let mask = preheader.function.constant(Const::Long(-i64::from(multiple)));
        let total = preheader.arith(Arith::And, iterations, mask);
        let total = preheader.emit(Op::Unary(Unary::Convert(Kind::Int)), &[total], Kind::Int);
        let step = preheader.int(shape.steps[&params[shape.counter]]);
        let distance = preheader.arith(Arith::Mul, total, step);
        let end = preheader.arith(Arith::Add, preheader.starts[shape.counter], distance);
        (preheader, end)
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

    /// Counts, as a `Long`, how many of `first`, `first + step` and so on come before `bound`. The result is not
    /// positive if none does.
    fn iterations_until(&mut self, first: Value, bound: Value, step: i32, is_inclusive: bool) -> Value {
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

    /// Emits a branch to the post loop that is taken unless the comparison holds.
    fn require(&mut self, cond: Cond, a: Value, b: Value) {
        let condition = self.emit(Op::Compare(cond), &[a, b], Kind::Int);
        let (then, otherwise) = (self.function.add_block(), self.jump_block(self.shape.blocks[0], self.starts.clone()));
        self.function[self.block].terminator = Terminator::If { condition, then, otherwise };
        self.block = then;
    }

    fn require_at_least(&mut self, iterations: Value, least: u32) {
        let least = self.function.constant(Const::Long(least.into()));
        self.require(Cond::Ge, iterations, least);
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

fn unroll(preheader: &mut Preheader, duplicator: &mut Duplicator, copies: u32, end: Value) {
    let shape = preheader.shape;
    let (mut args, mut first) = (preheader.starts.clone(), None);
    for _ in 0..copies {
        let function = &mut *preheader.function;
        let header = duplicator.copy(function, &shape.blocks);
        // The duplicator numbers the copies consecutively, in the order of the original blocks.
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
        function[preheader.block].terminator = Terminator::Jump(header, args);
        preheader.block = copy_of(shape.latch);
        args = Args::from_slice(function[preheader.block].terminator.operands());
        first.get_or_insert(header);
    }
    let again = preheader.jump_block(first.expect("there is a copy"), args.clone());
    let done = preheader.jump_block(shape.blocks[0], args.clone());
    preheader.repeat_until(args[shape.counter], end, again, done);
}
