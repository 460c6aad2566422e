//! Guarded devirtualization. Turns a warm virtual call with few targets into class tests and direct calls, which can
//! then be inlined.
//!
//! In a closed world the last target needs no test, and no virtual call remains. In an open one the virtual call stays
//! as a cold path, behind tests for the receivers that a closed world would have.

use rimage_ir::{Function, Inst, Op, Terminator, Value};
use rimage_simplify::expand;
use rimage_universe::{ClassId, Kind, MethodId};

use crate::context::Context;
use crate::heat::{BlockHeat, HOT, WARM};
use crate::snippet::Snippet;

/// Guards pay off only if at least one target has at most this cost, so that it can be inlined.
const SMALL_TARGET: usize = 45;

pub fn run(context: &Context, function: &mut Function) -> bool {
    if !function.insts.values().any(|inst| matches!(inst.op, Op::CallVirtual(_))) {
        return false;
    }
    let heat = BlockHeat::new(context, function);
    let mut changed = false;
    for block in function.blocks.keys() {
        let max_tests = match heat.within_budget(block) {
            Some(HOT..) => 2,
            Some(WARM..) => 1,
            _ => continue,
        };
        for index in (0..function[block].insts.len()).rev() {
            let call = &function[function[block].insts[index]];
            let Op::CallVirtual(method) = call.op else { continue };
            if context.world.open.is_some() {
                let snippet = likely_snippet(context, function, call, method, max_tests + 1);
                changed |= snippet.map(|snippet| expand(function, block, index, &snippet)).is_some();
                continue;
            }
            let mut tested = context.receivers(&function[call.args[0]].fact.classes, method).to_vec();
            let classes_of = |target: MethodId| tested.iter().filter(|receiver| receiver.1 == target).count();
            // The target with the most receiver classes needs no test. If the other classes fit the limit, that
            // target is among the first `max_tests + 1` entries.
            let Some(last) =
                tested.iter().take(max_tests + 1).map(|receiver| receiver.1).max_by_key(|&target| classes_of(target))
            else {
                continue;
            };
            tested.retain(|receiver| receiver.1 != last);
            let is_small = |target: MethodId| context.cost(target).is_some_and(|cost| cost <= SMALL_TARGET);
            if tested.len() <= max_tests && (is_small(last) || tested.iter().any(|receiver| is_small(receiver.1))) {
                let snippet = snippet(function, call, &tested, Op::Call(last), &[]);
                expand(function, block, index, &snippet);
                changed = true;
            }
        }
    }
    changed
}

fn likely_snippet(
    context: &Context,
    function: &Function,
    call: &Inst,
    method: MethodId,
    max_tests: usize,
) -> Option<Function> {
    let classes = &function[call.args[0]].fact.classes;
    let (all, defined) = (context.receivers(classes, method), context.world.open.as_ref()?.defined);
    let likely = context.likely(&context.world.likely, function, call)?;
    let first = context.likely(&context.world.first_receivers, function, call).filter(|first| !first.is_empty());
    let likely = first.filter(|first| likely.len() > max_tests && first.len() <= max_tests).unwrap_or(likely);
    let tested = Vec::from_iter(likely.iter().copied().filter(|receiver| all.contains(receiver)));
    let &(_, first) = tested.first()?;
    let is_only = all.iter().all(|&(class, target)| target == first || class == defined);
    let is_small = |receiver: &(ClassId, MethodId)| context.cost(receiver.1).is_some_and(|cost| cost <= SMALL_TARGET);
    if !(likely.len() <= max_tests || is_only) || !tested.iter().any(is_small) {
        return None;
    }
    let mut snippet = Snippet::new(function, call);
    let (args, mut calls) = (snippet.args.clone(), Vec::new());
    if likely.len() > 1 && is_only {
        let condition = snippet.has_own_type(context, args[0]);
        calls.push((snippet.branch(condition), Op::Call(first)));
    } else {
        for (class, target) in tested {
            let condition = snippet.emit(Op::HasClass(class), &args[..1], Some(Kind::Int));
            calls.push((snippet.branch(condition), Op::Call(target)));
        }
    }
    snippet.function[snippet.block].cold = true;
    for (block, op) in calls.into_iter().chain([(snippet.block, call.op)]) {
        let result = snippet.function.append(block, op, &args, call.kind, Function::START);
        snippet.function[block].terminator = Terminator::Return(call.kind.and(Some(result)));
    }
    Some(snippet.function)
}

/// Builds code that tests for each class and calls its target, and otherwise performs `last`. With a profile, `shares`
/// holds the fraction of the calls that have each class.
pub fn snippet(function: &Function, call: &Inst, tested: &[(ClassId, MethodId)], last: Op, shares: &[f32]) -> Function {
    let mut snippet = Function::new(function.method, 0);
    let args: Vec<Value> =
        call.args.iter().map(|&arg| snippet.add_param(Function::ENTRY, function.kind(arg))).collect();
    let (mut block, mut rest) = (Function::ENTRY, 1.0);
    let mut calls = Vec::new();
    for (index, &(class, target)) in tested.iter().enumerate() {
        let condition = snippet.append(block, Op::HasClass(class), &args[..1], Some(Kind::Int), Function::START);
        let (then, otherwise) = (snippet.add_block(), snippet.add_block());
        snippet[block].terminator = Terminator::If { condition, then, otherwise };
        if let Some(&share) = shares.get(index) {
            rest -= share;
            (snippet[then].runs, snippet[otherwise].runs) = (Some(share), Some(f32::max(rest, 0.0)));
        }
        calls.push((then, Op::Call(target)));
        block = otherwise;
    }
    for (block, op) in calls.into_iter().chain([(block, last)]) {
        let result = snippet.append(block, op, &args, call.kind, Function::START);
        snippet[result].fact = call.fact.clone();
        snippet[block].terminator = Terminator::Return(call.kind.and(Some(result)));
    }
    snippet
}
