//! Loop peeling: copies the first iteration of a small, warm loop in front of the loop, if the loop has an invariant
//! check or load.
//!
//! The copy dominates the loop, so folding and `loads` then remove the redundant checks and loads from the loop. This
//! has the effect of loop-invariant code motion, but no instruction runs earlier than it did, and so exceptions keep
//! their order.

use cranelift_entity::EntityRef;
use rimage_ir::{Cfg, Function, Loop, Loops, Op};
use rimage_simplify::Duplicator;

use crate::context::Context;
use crate::heat::{BlockHeat, WARM};
use crate::loads::{Written, access};

/// The size of the largest loop that is peeled, in instructions.
const MAX_SIZE: usize = 120;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut loops = Loops::new(function, &cfg).all;
    if loops.is_empty() {
        return false;
    }
    let heat = BlockHeat::new(context, function);
    loops.retain(|cycle| {
        let size: usize = cycle.blocks.iter().map(|&block| function[block].insts.len()).sum();
        let own_heat =
            if heat.has_calls(function, cycle) { heat.within_budget(cycle.header) } else { heat.of(cycle.header) };
        cycle.is_innermost
            && own_heat.is_some_and(|heat| heat >= WARM)
            && size <= MAX_SIZE
            && repeats_work(context, function, &cfg, cycle)
    });
    let mut duplicator = Duplicator::default();
    // Loops are peeled from last to first, so that the exits of a copy lead to the copy of a loop that directly
    // follows.
    for cycle in loops.iter().rev() {
        let first_iteration = duplicator.copy(function, &cycle.blocks);
        let entries = cfg.idom(cycle.header).and_then(|before| function[before].runs);
        if let Some((entries, iterations)) = entries.zip(function[cycle.header].runs).filter(|it| it.0 < it.1) {
            for copy in function.blocks.values_mut().skip(first_iteration.index()) {
                copy.runs = copy.runs.map(|runs| runs * entries / iterations);
            }
        }
        for &from in cfg.predecessors(cycle.header).iter().filter(|&&from| !cycle.contains(&cfg, from)) {
            function[from]
                .terminator
                .map_successors(|target| if target == cycle.header { first_iteration } else { target });
        }
    }
    duplicator.finish(function)
}

fn repeats_work(context: &Context, function: &Function, cfg: &Cfg, cycle: &Loop) -> bool {
    let mut varies = vec![false; function.insts.len()];
    for data in cycle.blocks.iter().map(|&block| &function[block]) {
        data.params.iter().chain(&data.insts).for_each(|value| varies[value.index()] = true);
    }
    let written = Written::within(context, function, &cycle.blocks);
    let latches = || cfg.predecessors(cycle.header).iter().filter(|&&from| cycle.contains(cfg, from));
    let every_iteration = cycle.blocks.iter().filter(|&&block| latches().all(|&latch| cfg.dominates(block, latch)));
    every_iteration.flat_map(|&block| &function[block].insts).map(|&value| &function[value]).any(|inst| {
        let is_repeatable = match access(context, inst.op) {
            Some((location, is_store)) => !is_store && written.preserves(context, location),
            None => matches!(inst.op, Op::Check(_) | Op::Initialize(_) | Op::ArrayLength),
        };
        is_repeatable && !inst.args.iter().any(|arg| varies[arg.index()])
    })
}
