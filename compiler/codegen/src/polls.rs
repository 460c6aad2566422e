//! Inserts the safepoint polls at which a thread stops: on every cycle of calls, and in every long-running loop.
//!
//! On a cycle of calls, the stack check serves as the poll. A loop that steps through an array needs no poll, because
//! the array's length bounds its time, as it bounds the time of an array copy.

use rimage_abi::foreign::ACCEPT_CALLS;
use rimage_abi::symbol;
use rimage_analysis::Program;
use rimage_ir::{Block, Cfg, Const, Function, Lanes, Loop, Loops, Op, Terminator, Value};
use rimage_universe::{Arith, Universe};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Poll {
    /// A poll at the method's entry, which also checks for stack overflow.
    Entry,
    Loop,
}

pub(crate) fn starts_threads(universe: &Universe, program: &Program) -> bool {
    [symbol::CREATE_THREAD, ACCEPT_CALLS].into_iter().any(|symbol| program.calls_import(universe, symbol))
}

/// Adds a placeholder instruction for each poll, so that the spill planner treats a poll like any other safepoint.
pub(crate) fn insert(function: &mut Function, cfg: &Cfg, loops: &Loops, has_stack_check: bool) -> Vec<(Value, Poll)> {
    let bounded: Vec<_> =
        loops.all.iter().filter(|cycle| walks_an_array(function, cfg, cycle)).map(|cycle| cycle.header).collect();
    // Every cycle has a retreating edge, even if it is not a natural loop.
    let is_reentered = |&&block: &&Block| cfg.retreating(block).next().is_some();
    let headers = cfg.order.iter().filter(is_reentered).filter(|block| !bounded.contains(block));
    let locations =
        headers.map(|&block| (block, Poll::Loop)).chain(has_stack_check.then_some((Function::ENTRY, Poll::Entry)));
    let add = |(block, poll): (Block, Poll)| {
        let first = function[block].insts.first().filter(|_| poll == Poll::Loop);
        let inst = function.create(Op::Fence, &[], None, first.map_or(Function::START, |&first| function[first].pos));
        function[block].insts.insert(0, inst);
        (inst, poll)
    };
    locations.map(add).collect()
}

/// Whether the loop is innermost, has no calls outside cold blocks, and indexes an array in every iteration by a
/// counter that only rises or only falls.
fn walks_an_array(function: &Function, cfg: &Cfg, cycle: &Loop) -> bool {
    let insts = |block: Block| function[block].insts.iter().map(|&inst| &function[inst]);
    let calls = |&block: &Block| !function[block].cold && insts(block).any(|inst| inst.op.is_call());
    let mut entries = cfg.retreating(cycle.header);
    let (Some(latch), None, true) = (entries.next(), entries.next(), cycle.is_innermost) else { return false };
    let Terminator::Jump(_, next) = &function[latch].terminator else { return false };
    let is_counter = |index: Value| {
        function[cycle.header].params.iter().zip(next).any(|(&param, &next)| {
            let step = offset_from(function, param, next);
            step.is_some_and(|step| step != 0 && step.abs() < 1 << 20) && offset_from(function, param, index).is_some()
        })
    };
    let mut on_every_iteration =
        cycle.blocks.iter().filter(|&&block| cfg.dominates(block, latch)).flat_map(|&block| insts(block));
    let indexes =
        |op| matches!(op, Op::ArrayLoad(_) | Op::ArrayStore(_) | Op::Vector(Lanes::Load(_) | Lanes::Store(_), _));
    !cycle.blocks.iter().any(calls) && on_every_iteration.any(|inst| indexes(inst.op) && is_counter(inst.args[1]))
}

/// If `value` is `base` plus a constant, returns that constant.
fn offset_from(function: &Function, base: Value, mut value: Value) -> Option<i64> {
    let mut offset = 0;
    while value != base {
        let inst = &function[value];
        let Some(Const::Int(constant)) = function.as_const(*inst.args.get(1)?) else { return None };
        match inst.op {
            Op::Arith(Arith::Add) => offset += i64::from(constant),
            Op::Arith(Arith::Sub) => offset -= i64::from(constant),
            _ => return None,
        }
        value = inst.args[0];
    }
    Some(offset)
}
