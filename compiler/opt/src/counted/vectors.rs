//! Builds a main loop on vectors from a [`Plan`].
//!
//! Each instruction is executed for several iterations before the next instruction, which is valid only if no access
//! depends on a nearby iteration. The preheader tests that where it is not known.

use rimage_ir::{Args, Block, Const, Function, Lanes, Op, Operand, Terminator, Value};
use rimage_universe::{Arith, Cond, Kind};

use super::plan::{Input, Plan, storage_of};
use super::shape::Counted;
use super::{Preheader, copy_param};

/// The number of vectors that one iteration of the main loop processes. Together they are as wide as one of AVX2's.
const COPIES: u32 = 2;

pub struct Vectors {
    plan: Plan,
    /// Whether the back end gets the chance to run all the iterations on wider vectors.
    may_be_wide: bool,
}

/// Splits an index into a base value and a constant offset.
fn split_index(function: &Function, index: Value) -> (Value, i64) {
    match (function[index].op, function[index].args.last().and_then(|&last| function.as_const(last))) {
        (Op::Arith(Arith::Add), Some(Const::Int(offset))) => (function[index].args[0], offset.into()),
        _ => (index, 0),
    }
}

impl Vectors {
    pub fn new(function: &Function, shape: &Counted, has_wide_vectors: bool) -> Option<Vectors> {
        let plan = Plan::new(function, shape)?;
        let counts = plan.body.steps.iter().any(|step| step.lanes == Lanes::Numbers);
        let vectors = Vectors { may_be_wide: has_wide_vectors && plan.direction > 0 && !counts, plan };
        let surely_conflict = |(first, second): (Value, Value)| {
            let [(a, a_offset), (b, b_offset)] = [first, second].map(|it| split_index(function, function[it].args[1]));
            let distance = (b_offset - a_offset) * i64::from(vectors.plan.direction);
            function[first].args[0] == function[second].args[0]
                && a == b
                && (1..vectors.reach().into()).contains(&distance)
        };
        (!vectors.dependences(function).into_iter().any(surely_conflict)).then_some(vectors)
    }

    /// Returns how many iterations of the original loop one iteration of the main loop performs.
    pub fn iterations(&self) -> u32 {
        self.plan.body.count * COPIES
    }

    /// Returns the most iterations whose accesses may be reordered, which are those of one of AVX-512's vectors.
    fn reach(&self) -> u32 {
        self.iterations() << u32::from(self.may_be_wide)
    }

    /// Returns the pairs of accesses, in program order, that may touch the same element and of which at least one is a
    /// store.
    fn dependences(&self, function: &Function) -> Vec<(Value, Value)> {
        let all = &self.plan.accesses;
        let pairs =
            all.iter().enumerate().flat_map(|(at, &first)| all[at + 1..].iter().map(move |&second| (first, second)));
        let may_depend = |&(first, second): &(Value, Value)| {
            let (first, second) = (&function[first], &function[second]);
            storage_of(first.op) == storage_of(second.op)
                && (first.kind.is_none() || second.kind.is_none())
                && first.args[1] != second.args[1]
        };
        pairs.filter(may_depend).collect()
    }

    pub fn build(&self, preheader: &mut Preheader, total: Value) {
        self.check_dependences(preheader);
        let (plan, shape, mut starts) = (&self.plan, preheader.shape, preheader.starts.clone());
        for (&index, reduction) in plan.sums.iter().zip(&plan.body.reductions) {
            // Each lane of a sum or an xor starts at zero, because the initial value is added at the end. The other
            // operations are idempotent, so their lanes can start with the initial value.
            let counts_twice = matches!(reduction.join, Lanes::Arith(Arith::Add | Arith::Xor));
            let zero = Const::zero(reduction.storage.kind());
            let first = if counts_twice { preheader.function.constant(zero) } else { starts[index] };
            starts[index] = preheader.emit(Op::Vector(Lanes::Splat, reduction.storage), &[first], Kind::Vector);
        }
        let [(header, mut params), (done, mut results)] = [(); 2].map(|()| block_with_params(preheader));
        let end = preheader.advanced(&starts, total)[shape.counter];
        if self.may_be_wide {
            self.try_wide_loop(preheader, &starts, total, done);
        }
        preheader.function[header].runs = preheader.function[shape.blocks[0]].runs;
        preheader.function[preheader.block].terminator = Terminator::Jump(header, starts);
        preheader.block = header;
        for _ in 0..COPIES {
            params = self.iteration(preheader, &params);
        }
        let [again, leave] = [header, done].map(|target| preheader.jump_block(target, params.clone()));
        preheader.repeat_until(params[shape.counter], end, again, leave);

        preheader.block = done;
        for (&index, reduction) in plan.sums.iter().zip(&plan.body.reductions) {
            let (kind, join) = (reduction.storage.kind(), reduction.join.scalar().expect("a join is arithmetic"));
            results[index] = (0..plan.body.count as u8).fold(preheader.starts[index], |total, lane| {
                let part = preheader.emit(Op::Vector(Lanes::Extract(lane), reduction.storage), &[results[index]], kind);
                preheader.emit(join, &[total, part], kind)
            });
        }
        preheader.function[done].terminator = Terminator::Jump(shape.blocks[0], results);
    }

    fn try_wide_loop(&self, preheader: &mut Preheader, starts: &[Value], total: Value, done: Block) {
        let sums = self.plan.sums.iter().map(|&index| starts[index]);
        let args = Vec::from_iter(self.inputs(preheader, starts).into_iter().chain(sums).chain([total]));
        let number = preheader.function.wide_loops.len() as u16;
        preheader.function.wide_loops.push(self.plan.body.clone());
        let condition = preheader.emit(Op::WideLoop(number), &args, Kind::Int);
        let (then, otherwise) = (preheader.function.add_block(), preheader.function.add_block());
        preheader.function[preheader.block].terminator = Terminator::If { condition, then, otherwise };
        preheader.block = then;
        let mut results = preheader.advanced(starts, total);
        for (sum, &index) in (0..).zip(&self.plan.sums) {
            results[index] = preheader.emit(Op::WideSum(sum), &[], Kind::Vector);
        }
        preheader.function[then].terminator = Terminator::Jump(done, results);
        preheader.block = otherwise;
    }

    /// Emits tests that lead to the post loop if vectorizing would reorder dependent accesses. That happens if both use
    /// the same array, and the later access in the body is ahead of the earlier one by fewer elements than the reach.
    fn check_dependences(&self, preheader: &mut Preheader) {
        for (first, second) in self.dependences(preheader.function) {
            let [first, second] = [first, second].map(|access| preheader.function[access].args.clone());
            let (a, b) = (preheader.at_start(first[1]), preheader.at_start(second[1]));
            let distance = if self.plan.direction > 0 {
                preheader.arith(Arith::Sub, b, a)
            } else {
                preheader.arith(Arith::Sub, a, b)
            };
            let (zero, lanes) = (preheader.int(0), preheader.int(self.reach() as i32));
            let tests =
                [(Cond::Eq, [first[0], second[0]]), (Cond::Gt, [distance, zero]), (Cond::Lt, [distance, lanes])];
            let [same, ahead_of, near] = tests.map(|(cond, args)| preheader.emit(Op::Compare(cond), &args, Kind::Int));
            let overlaps = preheader.arith(Arith::And, ahead_of, near);
            let conflicts = preheader.arith(Arith::And, same, overlaps);
            preheader.require(Cond::Eq, conflicts, zero);
        }
    }

    /// Computes the plan's inputs for the iterations of one vector, which start at `params`.
    fn inputs(&self, preheader: &mut Preheader, params: &[Value]) -> Vec<Value> {
        let scalar = |&input: &Input| match input {
            Input::Const(constant) => preheader.function.constant(constant),
            Input::Lowest(value) if self.plan.direction < 0 => {
                let first = preheader.with_params(value, params);
                let offset = preheader.number_like(first, 1 - i64::from(self.plan.body.count));
                preheader.arith(Arith::Add, first, offset)
            }
            Input::Invariant(value) | Input::Lowest(value) => preheader.with_params(value, params),
        };
        self.plan.inputs.iter().map(scalar).collect()
    }

    /// Emits the code for one vector's worth of iterations, and returns the advanced parameters.
    fn iteration(&self, preheader: &mut Preheader, params: &[Value]) -> Args {
        let (plan, inputs, mut results) = (&self.plan, self.inputs(preheader, params), Vec::new());
        let value = |operand: Operand, results: &[Value]| match operand {
            Operand::Step(index) => results[index],
            Operand::Input(index) => inputs[index],
            Operand::Sum(index) => params[plan.sums[index]],
        };
        for step in &plan.body.steps {
            let args: Args = step.args.iter().map(|&arg| value(arg, &results)).collect();
            let kind = (!matches!(step.lanes, Lanes::Store(_))).then_some(Kind::Vector);
            let op = Op::Vector(step.lanes, step.storage);
            results.push(preheader.function.append(preheader.block, op, &args, kind, preheader.pos));
        }
        let count = preheader.int(plan.body.count as i32);
        let mut next = preheader.advanced(params, count);
        for (&index, reduction) in plan.sums.iter().zip(&plan.body.reductions) {
            next[index] = value(reduction.updated, &results);
        }
        next
    }
}

/// Adds a block with the parameters of the loop's header, where a vector stands for each reduction.
fn block_with_params(preheader: &mut Preheader) -> (Block, Args) {
    let (shape, block) = (preheader.shape, preheader.function.add_block());
    let param = |original: Value| match shape.step(original) {
        Some(_) => copy_param(preheader.function, block, original),
        None => preheader.function.add_param(block, Kind::Vector),
    };
    let originals = preheader.originals.clone();
    (block, originals.into_iter().map(param).collect())
}
