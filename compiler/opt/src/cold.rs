//! Finds the blocks that seldom run, which are those that handle an exception or can only end in one.

use cranelift_entity::EntityRef;
use rimage_ir::{Block, Cfg, Function, Op, Terminator, Value};
use rimage_rules::Meaning;

use crate::context::Context;
use crate::heat::{BlockHeat, WARM};
use crate::profile;

/// Returns whether each block is cold. A backward sweep marks the blocks whose successors are all cold, and a forward
/// sweep marks those whose forward predecessors are all cold.
pub fn cold_blocks(function: &Function, cfg: &Cfg) -> Vec<bool> {
    let mut cold = vec![false; function.blocks.len()];
    // A loop's latch is visited before its header, so an endless loop is not cold merely because it never returns.
    for &block in cfg.order.iter().rev() {
        let data = &function[block];
        cold[block.index()] = data.cold
            || data.insts.first().is_some_and(|&first| function[first].op == Op::Caught)
            || match &data.terminator {
                Terminator::Return(_) => false,
                other => other.successors().iter().all(|successor| cold[successor.index()]),
            };
    }
    for &block in &cfg.order[1..] {
        cold[block.index()] |= cfg.advancing(block).all(|from| cold[from.index()]);
    }
    cold
}

/// Marks as cold each side of a branch that starts with a call of one of the library's slow paths, unless both sides
/// do.
pub fn mark_slow_paths(context: &Context, function: &mut Function) -> bool {
    let is_seldom = |&value: &Value| match function[value].op {
        Op::Call(method) => context.universe.about_method(method).iter().any(|it| matches!(it, Meaning::Seldom)),
        _ => false,
    };
    let slow = Vec::from_iter(function.blocks.keys().filter(|&block| function[block].insts.iter().any(is_seldom)));
    if slow.is_empty() {
        return false;
    }
    let cfg = Cfg::new(function);
    let cold = cold_blocks(function, &cfg);
    // Branches that lead to one block do so through empty ones.
    let is_edge = |block: Block| function[block].insts.is_empty() && cfg.predecessors(block).len() == 1;
    let target = |side: Block| match function[side].terminator {
        Terminator::Jump(target, _) if is_edge(side) => target,
        _ => side,
    };
    let has_usual_side = |&from: &Block| {
        let from = if target(from) == from { from } else { cfg.predecessors(from)[0] };
        let is_usual = |side: Block| !cold[side.index()] && !slow.contains(&target(side));
        matches!(function[from].terminator, Terminator::If { then, otherwise, .. } if is_usual(then) || is_usual(otherwise))
    };
    let is_side = |block: &&Block| **block != Function::ENTRY && cfg.predecessors(**block).iter().all(has_usual_side);
    for block in Vec::from_iter(slow.iter().filter(is_side)) {
        function[*block].cold = true;
    }
    true
}

/// Records for the back end which blocks to lay out separately, and whether to optimize the function for size.
pub fn run(context: &Context, function: &mut Function) -> bool {
    let heat = BlockHeat::new(context, function);
    function.optimizes_for_size =
        function.blocks.keys().all(|block| heat.within_budget(block).is_none_or(|heat| heat < WARM));
    let cfg = Cfg::new(function);
    profile::arrange_branches(function, &cfg);
    let cold = cold_blocks(function, &cfg);
    if !cold[Function::ENTRY.index()] {
        function.blocks.values_mut().zip(cold).for_each(|(block, cold)| block.cold = cold);
    }
    false
}
