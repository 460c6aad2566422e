//! One round of inlining, which chooses among the direct calls that the function currently has.
//!
//! The heat of a call sets the largest callee that it may inline. The hottest calls are taken first, until the function
//! reaches its size limit.

use rimage_ir::{Block, BlockData, Const, Function, Inst, Op, Terminator, Value};
use rimage_simplify::{inline, makes_box};
use rimage_universe::{Mark, MethodId};

use crate::context::Context;
use crate::heat::{BlockHeat, HOT, VERY_HOT, WARM};
use crate::{Level, profile, scalars};

/// Once a function has this cost, only callees that are no larger than their call are inlined into it.
const MAX_COST: usize = 900;
const MAX_MEASURED_COST: usize = 2000;
/// The largest callee that is inlined because it has no other caller.
const ONLY_CALL_COST: usize = 250;
const FORCED_COST: usize = 120;
const WARM_COST: usize = 20;
const HOT_COST: usize = 45;
const FOREMOST_COST: usize = 100;
/// A block with at least the first chance is on its function's usual path, and one below the second is not worth much
/// code.
const USUAL: f64 = 0.2;
const RARE: f64 = 0.04;
/// A callee that adds no more than this may exceed the function's limit by half. Later rounds reveal many such calls.
const TINY_GROWTH: usize = 12;
const VERY_HOT_COST: usize = 150;
/// Extra cost that is allowed for a call in a loop, and again if inlining may enable scalar replacement.
const BONUS: usize = 45;

/// Estimates the number of machine instructions in a function.
pub fn cost(function: &Function) -> usize {
    let branches = function.blocks.values().map(|block| match &block.terminator {
        Terminator::Switch { cases, .. } => 4 + cases.len(),
        Terminator::If { .. } | Terminator::Try { .. } | Terminator::Throw(_) => 1,
        _ => 0,
    });
    branches.sum::<usize>() + function.insts.values().map(instruction_cost).sum::<usize>()
}

fn instruction_cost(inst: &Inst) -> usize {
    match inst.op {
        Op::Const(_) | Op::Param | Op::Caught => 0,
        Op::Call(_) | Op::CallVirtual(_) | Op::CallImport(_) | Op::CallEntry(_) => 2 + inst.args.len(),
        Op::Check(_) | Op::InstanceOf(_) | Op::Initialize(_) => 2,
        op if op.allocates() => 6,
        _ => 1,
    }
}

struct Site<'a> {
    block: Block,
    index: usize,
    call: Value,
    callee: &'a Function,
    /// How much inlining the call adds to the function's cost.
    growth: usize,
    heat: i32,
}

/// Whether other passes recognize calls of the method and may remove them, so that inlining it must wait.
fn is_inlined_last(context: &Context, method: MethodId) -> bool {
    makes_box(context.universe, method) || scalars::is_monitor_helper(context.universe, method)
}

pub fn run(context: &Context, function: &mut Function) -> bool {
    inline_calls(context, function, |method| !is_inlined_last(context, method))
}

/// Inlines the calls that [`run`] has postponed.
pub fn run_last(context: &Context, function: &mut Function) -> bool {
    inline_calls(context, function, |method| is_inlined_last(context, method))
}

fn inline_calls(context: &Context, function: &mut Function, is_wanted: impl Fn(MethodId) -> bool) -> bool {
    let is_wanted = |inst: &Inst| matches!(inst.op, Op::Call(method) if is_wanted(method));
    if !function.insts.values().any(is_wanted) {
        return false;
    }
    profile::fill_gaps(function);
    let heat = BlockHeat::new(context, function);
    let mut sites: Vec<Site> = Vec::new();
    for (block, data) in function.blocks.iter() {
        let calls = (0..data.insts.len()).filter(|&index| is_wanted(&function[data.insts[index]]));
        sites.extend(calls.filter_map(|index| consider(context, function, &heat, block, index)));
    }
    let is_foremost = heat.is_measured() || context.heat.is_foremost(function.method);
    let max_cost = if is_foremost { MAX_MEASURED_COST } else { MAX_COST };
    sites.sort_by_key(|site| (-site.heat, (site.growth as f64 / heat.chance(site.block).max(1e-3)) as usize));
    let mut total = cost(function);
    sites.retain(|site| {
        let fits = site.growth == 0
            || total + site.growth <= if site.growth <= TINY_GROWTH { max_cost * 3 / 2 } else { max_cost };
        total += if fits { site.growth } else { 0 };
        fits
    });
    // Later calls are inlined first, so that the earlier ones stay in their blocks.
    sites.sort_by_key(|site| (site.block, std::cmp::Reverse(site.index)));
    for site in &sites {
        // The index is looked up again, because inlining a call removes the first instruction of its landing block.
        let index = function[site.block].insts.iter().position(|&value| value == site.call);
        inline(function, site.block, index.expect("a call stays in its block"), site.callee);
    }
    !sites.is_empty()
}

fn consider<'a>(
    context: &Context<'a>,
    function: &Function,
    heat: &BlockHeat,
    block: Block,
    index: usize,
) -> Option<Site<'a>> {
    let call = &function[function[block].insts[index]];
    let Op::Call(method) = call.op else { return None };
    let (callee, marks) = (context.body(method)?, context.universe[method].marks);
    let frames: Vec<MethodId> = function.frames(call.pos).map(|frame| frame.method).collect();
    let repeats = frames.iter().filter(|&&frame| frame == method).count();
    if marks.has(Mark::DontInline) || repeats > 1 || callee.insts.len() > 2 * ONLY_CALL_COST {
        return None;
    }

    let level = context.options.level;
    // Inlining duplicates no code if the callee and every method inlined on the way here have a single call.
    let has_moved = |&frame: &MethodId| context.heat.has_one_call(frame);
    let is_only_call = repeats == 0 && has_moved(&method) && frames[..frames.len() - 1].iter().all(has_moved);
    let is_new = |function: &Function, value: Value| matches!(function[value].op, Op::New(_));
    let takes_new_object = call.args.iter().any(|&arg| is_new(function, arg));
    let takes_constant_object =
        || call.args.first().is_some_and(|&first| matches!(function.as_const(first), Some(Const::Object(_))));
    let returns_new =
        |block: &BlockData| matches!(block.terminator, Terminator::Return(Some(result)) if is_new(callee, result));
    let gives_new_object = || callee.blocks.values().any(returns_new);
    let bonus = BONUS * (usize::from(heat.is_in_loop(block)) + usize::from(takes_new_object || gives_new_object()));
    let for_speed = match heat.within_budget(block).filter(|_| level == Level::Speed) {
        Some(VERY_HOT..) if heat.is_measured() => VERY_HOT_COST + bonus,
        // Most of a constant handle's code folds away.
        Some(HOT..) if marks.has(Mark::ForceInline) && takes_constant_object() => ONLY_CALL_COST,
        Some(HOT..) if marks.has(Mark::ForceInline) => FORCED_COST,
        Some(HOT..) if heat.chance(block) < RARE && !heat.is_measured() => WARM_COST,
        Some(HOT..) if heat.chance(block) >= USUAL && context.heat.is_foremost(function.method) => {
            FOREMOST_COST + bonus
        }
        Some(HOT..) => HOT_COST + bonus,
        Some(WARM..) => WARM_COST + bonus / 3,
        _ => 0,
    };
    // The callee returns several results in one object, which scalar replacement removes once it is inlined.
    let gives_tuple = marks.has(Mark::ForceInline) && gives_new_object();
    // A callee with hot loops keeps its own inlining budget, since a call outside any loop costs next to nothing.
    let stays_apart = || {
        level == Level::Speed && !takes_new_object && !heat.is_in_loop(block) && has_hot_calls_in_loops(context, callee)
    };
    let is_wanted =
        (is_only_call && !stays_apart() || gives_tuple) && level != Level::Quick && heat.of(block).is_some();
    let at_any_heat = if is_wanted { ONLY_CALL_COST } else { 0 };
    let (cost, call_cost) = (context.cost(method)?, instruction_cost(call));
    (cost <= call_cost.max(for_speed).max(at_any_heat)).then(|| Site {
        block,
        index,
        call: function[block].insts[index],
        callee,
        growth: cost.saturating_sub(call_cost),
        heat: heat.of(block).unwrap_or(0),
    })
}

fn has_hot_calls_in_loops(context: &Context, function: &Function) -> bool {
    let heat = BlockHeat::new(context, function);
    function.blocks.iter().any(|(block, data)| {
        heat.is_in_loop(block)
            && heat.within_budget(block) >= Some(HOT)
            && data.insts.iter().any(|&value| matches!(function[value].op, Op::Call(_) | Op::CallVirtual(_)))
    })
}
