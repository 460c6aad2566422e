//! Recognizes a counted loop, and finds by how much its values change from one iteration to the next.

use rimage_ir::{Block, Cfg, Check, Const, Function, Loop, Op, Terminator, Unary, Value};
use rimage_simplify::{negated, swapped};
use rimage_universe::{Arith, Cond, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_STEP: i32 = 1 << 16;

/// A test that every iteration makes of an induction variable. The loop is left unless `tested cond bound` holds.
pub struct Guard {
    pub block: Block,
    /// The block's successor within the loop.
    pub staying: Block,
    pub tested: Value,
    pub cond: Cond,
    pub bound: Value,
    pub step: i32,
}

impl Guard {
    fn new(
        function: &Function,
        block: Block,
        contains: impl Fn(Block) -> bool,
        step: impl Fn(Value) -> Option<i32>,
    ) -> Option<Guard> {
        let Terminator::If { condition, then, otherwise } = function[block].terminator else { return None };
        let (Op::Compare(cond), args, stays) = (function[condition].op, &function[condition].args, contains(then))
        else {
            return None;
        };
        let (cond, staying) = if stays { (cond, then) } else { (negated(cond), otherwise) };
        let (cond, tested, bound) =
            if step(args[1])? == 0 { (cond, args[0], args[1]) } else { (swapped(cond), args[1], args[0]) };
        let is_predictable = stays != contains(otherwise)
            && matches!(function.kind(tested), Kind::Int | Kind::Long)
            && step(bound)? == 0
            && (step(tested)? == 0 || !matches!(cond, Cond::Eq | Cond::Ne));
        is_predictable.then_some(Guard { block, staying, tested, cond, bound, step: step(tested)? })
    }

    /// Whether the variable moves towards the bound.
    pub fn is_nearing(&self) -> bool {
        matches!((self.cond, self.step), (Cond::Lt | Cond::Le, 1..) | (Cond::Gt | Cond::Ge, ..0))
    }
}

pub struct Counted {
    /// The loop's blocks in reverse postorder, starting with the header.
    pub blocks: Vec<Block>,
    /// The blocks outside the loop that jump to the header.
    pub entries: Vec<Block>,
    /// The header's successor within the loop.
    pub body: Block,
    pub latch: Block,
    /// The first is the header's, which is nearing its bound.
    pub guards: Vec<Guard>,
    /// The `Int` induction variables that are widened. The steps of the results hold only while these do not wrap.
    pub widened: Vec<Value>,
    /// The index of a header parameter that is an induction variable.
    pub counter: usize,
    /// How much each induction variable changes in one iteration, wrapping around. A step of zero marks a
    /// loop-invariant value of any kind, which can be computed before the loop.
    pub steps: FxHashMap<Value, i32>,
    /// The range checks that run in every iteration, with an induction variable as the index and an invariant length.
    pub checks: Vec<Value>,
    inside: FxHashSet<Value>,
}

impl Counted {
    pub fn new(function: &Function, cfg: &Cfg, cycle: &Loop) -> Option<Counted> {
        let header = &function[cycle.header];
        let (latches, entries): (Vec<Block>, Vec<Block>) =
            cfg.predecessors(cycle.header).iter().partition(|&&from| cycle.contains(cfg, from));
        let &[latch] = &latches[..] else { return None };
        let values = |block: &Block| function[*block].params.iter().chain(&function[*block].insts).copied();
        let inside: FxHashSet<Value> = cycle.blocks.iter().flat_map(values).collect();

        let mut steps = FxHashMap::default();
        for (&param, &update) in header.params.iter().zip(function[latch].terminator.operands()) {
            if let (Op::Arith(Arith::Add), &[base, step]) = (function[update].op, &function[update].args[..])
                && let Some(step) = small_constant(function, step)
                && base == param
                && (1..=MAX_STEP.unsigned_abs()).contains(&step.unsigned_abs())
            {
                steps.insert(param, step);
            }
        }
        let counter = header.params.iter().position(|param| steps.contains_key(param))?;
        for &value in cycle.blocks.iter().flat_map(|&block| &function[block].insts) {
            let step =
                step_of(function, value, |arg| if inside.contains(&arg) { steps.get(&arg).copied() } else { Some(0) });
            steps.extend(step.filter(|step| (-MAX_STEP..=MAX_STEP).contains(step)).map(|step| (value, step)));
        }
        let step = |value: Value| if inside.contains(&value) { steps.get(&value).copied() } else { Some(0) };

        let every_iteration = cycle.blocks.iter().filter(|&&block| cfg.dominates(block, latch));
        let guard = |&block: &Block| Guard::new(function, block, |it| cycle.contains(cfg, it), step);
        let guards = Vec::from_iter(every_iteration.clone().filter_map(guard));
        let body = guards.first().filter(|it| it.block == cycle.header && it.is_nearing())?.staying;
        let is_widening = |&value: &Value| {
            function[value].op == Op::Unary(Unary::Convert(Kind::Long)) && step(value).is_some_and(|it| it != 0)
        };
        let insts = cycle.blocks.iter().flat_map(|&block| &function[block].insts).copied();
        let widened = insts.filter(is_widening).map(|value| function[value].args[0]).collect();
        let is_predictable = |&value: &Value| {
            let args = &function[value].args;
            function[value].op == Op::Check(Check::Bounds)
                && step(args[0]).is_some_and(|step| step != 0)
                && step(args[1]) == Some(0)
        };
        let checks =
            every_iteration.flat_map(|&block| &function[block].insts).copied().filter(is_predictable).collect();
        Some(Counted {
            blocks: cycle.blocks.clone(),
            entries,
            body,
            latch,
            guards,
            widened,
            counter,
            steps,
            checks,
            inside,
        })
    }

    pub fn is_inside(&self, value: Value) -> bool {
        self.inside.contains(&value)
    }

    pub fn step(&self, value: Value) -> Option<i32> {
        if self.is_inside(value) { self.steps.get(&value).copied() } else { Some(0) }
    }
}

fn small_constant(function: &Function, value: Value) -> Option<i32> {
    match function.as_const(value)? {
        Const::Int(number) => Some(number),
        Const::Long(number) => number.try_into().ok(),
        _ => None,
    }
}

fn step_of(function: &Function, value: Value, step: impl Fn(Value) -> Option<i32>) -> Option<i32> {
    let inst = &function[value];
    let can_run_early = match inst.op {
        Op::Arith(Arith::Div | Arith::Rem) => matches!(function.kind(value), Kind::Float | Kind::Double),
        op => matches!(op, Op::Arith(_) | Op::Unary(_) | Op::Binary(_)),
    };
    if can_run_early && inst.args.iter().all(|&arg| step(arg) == Some(0)) {
        return Some(0);
    }
    let constant = inst.args.get(1).and_then(|&arg| small_constant(function, arg));
    let changed = match (inst.op, constant) {
        (Op::Arith(Arith::Add), _) => step(inst.args[0])? + step(inst.args[1])?,
        (Op::Arith(Arith::Sub), _) => step(inst.args[0])? - step(inst.args[1])?,
        (Op::Arith(Arith::Mul), Some(factor)) => step(inst.args[0])?.checked_mul(factor)?,
        (Op::Arith(Arith::Shl), Some(count @ 0..14)) => step(inst.args[0])? << count,
        (Op::Unary(Unary::Convert(Kind::Int | Kind::Long)), _) => step(inst.args[0])?,
        // A test of alignment: the step does not reach the bits that the mask keeps.
        (Op::Arith(Arith::And), Some(mask @ 0..))
            if mask.checked_shr(step(inst.args[0])?.trailing_zeros()) == Some(0) =>
        {
            0
        }
        (Op::Unary(Unary::Negate), _) => -step(inst.args[0])?,
        _ => return None,
    };
    Some(changed)
}
