//! Recognizes a counted loop, and finds by how much its values change from one iteration to the next.

use rimage_ir::{Block, Cfg, Check, Const, Function, Loop, Op, Terminator, Unary, Value};
use rimage_simplify::{negated, swapped};
use rimage_universe::{Arith, Cond, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_STEP: i32 = 1 << 16;

/// The header's exit test. The loop continues until `tested` reaches `bound` or, if `is_inclusive`, passes it.
pub struct Limit {
    pub tested: Value,
    pub bound: Value,
    pub step: i32,
    pub is_inclusive: bool,
}

pub struct Counted {
    /// The loop's blocks in reverse postorder, starting with the header.
    pub blocks: Vec<Block>,
    /// The blocks outside the loop that jump to the header.
    pub entries: Vec<Block>,
    /// The header's successor within the loop.
    pub body: Block,
    pub latch: Block,
    pub limit: Limit,
    /// The index of a header parameter that is an induction variable.
    pub counter: usize,
    /// How much each induction variable changes in one iteration, modulo 2³². A step of zero marks a loop-invariant
    /// value of any kind, which can be computed before the loop.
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
        let (&[latch], &Terminator::If { condition, then, otherwise }) = (&latches[..], &header.terminator) else {
            return None;
        };
        let stays = cycle.contains(cfg, then);
        let (Op::Compare(cond), true) = (function[condition].op, stays != cycle.contains(cfg, otherwise)) else {
            return None;
        };
        let values = |block: &Block| function[*block].params.iter().chain(&function[*block].insts).copied();
        let inside: FxHashSet<Value> = cycle.blocks.iter().flat_map(values).collect();

        let mut steps = FxHashMap::default();
        for (&param, &update) in header.params.iter().zip(function[latch].terminator.operands()) {
            if let (Op::Arith(Arith::Add), &[base, step]) = (function[update].op, &function[update].args[..])
                && let Some(Const::Int(step)) = function.as_const(step)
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

        let (cond, args) = (if stays { cond } else { negated(cond) }, &function[condition].args);
        let (cond, tested, bound) =
            if step(args[0])? != 0 { (cond, args[0], args[1]) } else { (swapped(cond), args[1], args[0]) };
        let limit = match (cond, step(tested)?, step(bound)?) {
            (Cond::Lt | Cond::Le, step @ 1.., 0) | (Cond::Gt | Cond::Ge, step @ ..0, 0) => {
                Limit { tested, bound, step, is_inclusive: matches!(cond, Cond::Le | Cond::Ge) }
            }
            _ => return None,
        };
        let is_predictable = |&value: &Value| {
            let args = &function[value].args;
            function[value].op == Op::Check(Check::Bounds)
                && step(args[0]).is_some_and(|step| step != 0)
                && step(args[1]) == Some(0)
        };
        let every_iteration = cycle.blocks.iter().filter(|&&block| cfg.dominates(block, latch));
        let checks =
            every_iteration.flat_map(|&block| &function[block].insts).copied().filter(is_predictable).collect();
        let (blocks, body) = (cycle.blocks.clone(), if stays { then } else { otherwise });
        Some(Counted { blocks, entries, body, latch, limit, counter, steps, checks, inside })
    }

    pub fn is_inside(&self, value: Value) -> bool {
        self.inside.contains(&value)
    }

    pub fn step(&self, value: Value) -> Option<i32> {
        if self.is_inside(value) { self.steps.get(&value).copied() } else { Some(0) }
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
    let constant = inst.args.get(1).and_then(|&arg| function.as_const(arg));
    let changed = match (inst.op, constant) {
        (Op::Arith(Arith::Add), _) => step(inst.args[0])? + step(inst.args[1])?,
        (Op::Arith(Arith::Sub), _) => step(inst.args[0])? - step(inst.args[1])?,
        (Op::Arith(Arith::Mul), Some(Const::Int(factor))) => step(inst.args[0])?.checked_mul(factor)?,
        (Op::Arith(Arith::Shl), Some(Const::Int(count @ 0..14))) => step(inst.args[0])? << count,
        (Op::Unary(Unary::Negate), _) => -step(inst.args[0])?,
        _ => return None,
    };
    Some(changed)
}
