//! Gives a hot loop a second version, in which something is known that otherwise each iteration tests.

use rimage_ir::{Args, Block, Cfg, Classes, Const, Fact, Function, Loop, Loops, Op, Terminator, Value};
use rimage_rules::Policy;
use rimage_simplify::Duplicator;
use rimage_universe::{ClassId, Cond, Kind};
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::heat::{BlockHeat, HOT, is_application};

/// The size of the largest loop that is unswitched, in instructions.
const MAX_SIZE: usize = 300;

/// Loop unswitching: moves a branch on an invariant condition in front of a loop, which gets a version for each side.
pub fn unswitch(context: &Context, function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let mut loops = Loops::new(function, &cfg).all;
    loops.retain(|cycle| {
        cycle.is_innermost && cycle.blocks.iter().map(|&it| function[it].insts.len()).sum::<usize>() <= MAX_SIZE
    });
    if loops.is_empty() {
        return false;
    }
    let (heat, mut duplicator) = (BlockHeat::new(context, function), Duplicator::default());
    loops.retain(|cycle| {
        heat.within_budget(cycle.header) >= Some(HOT)
            && (is_application(context, function.method) || !heat.has_calls(function, cycle))
    });
    let chosen = Vec::from_iter(
        loops.iter().filter_map(|cycle| Some((cycle, invariant_condition(function, &cfg, &heat, cycle)?))),
    );
    // As in peeling, a copy's exits must lead to the new entry of a loop that directly follows.
    for &(cycle, (condition, is_inside)) in chosen.iter().rev() {
        let copies = copy_loop(function, &mut duplicator, cycle);
        for (&block, &copy) in cycle.blocks.iter().zip(&copies) {
            function[copy].terminator.map_successors(|target| if target == cycle.header { copies[0] } else { target });
            if let Terminator::If { condition: tested, otherwise, .. } = function[block].terminator
                && let Terminator::If { then, .. } = function[copy].terminator
                && tested == condition
            {
                function[block].terminator = Terminator::Jump(otherwise, Args::new());
                function[copy].terminator = Terminator::Jump(then, Args::new());
            }
        }
        let (mut block, args) = new_entry(function, &cfg, cycle);
        let [then, otherwise] = [copies[0], cycle.header].map(|header| jump_block(function, header, &args));
        let mut condition = condition;
        if is_inside {
            let inst = function[condition].clone();
            if let Op::HasClass(_) = inst.op {
                // The loop throws for null before it comes to the test.
                let (operands, otherwise) =
                    ([inst.args[0], function.constant(Const::Null)], jump_block(function, cycle.header, &args));
                let (condition, then) = (
                    function.append(block, Op::Compare(Cond::Ne), &operands, inst.kind, inst.pos),
                    function.add_block(),
                );
                function[std::mem::replace(&mut block, then)].terminator =
                    Terminator::If { condition, then, otherwise };
            }
            condition = function.append(block, inst.op, &inst.args, inst.kind, inst.pos);
        }
        function[block].terminator = Terminator::If { condition, then, otherwise };
    }
    duplicator.finish(function)
}

/// Finds the first condition of a branch with two usual sides in the loop, and says whether the loop computes it.
fn invariant_condition(function: &Function, cfg: &Cfg, heat: &BlockHeat, cycle: &Loop) -> Option<(Value, bool)> {
    let values = |block: &Block| function[*block].params.iter().chain(&function[*block].insts).copied();
    let inside: FxHashSet<Value> = cycle.blocks.iter().flat_map(values).collect();
    cycle.blocks.iter().find_map(|&block| {
        let Terminator::If { condition, then, otherwise } = function[block].terminator else { return None };
        let is_usual = |side: Block| cycle.contains(cfg, side) && heat.of(side).is_some();
        let can_move = matches!(function[condition].op, Op::HasClass(_) | Op::Compare(_))
            && !function[condition].args.iter().any(|arg| inside.contains(arg));
        let is_inside = inside.contains(&condition);
        (is_usual(then) && is_usual(otherwise) && (can_move || !is_inside)).then_some((condition, is_inside))
    })
}

/// Returns the copies of the loop's blocks. Their back edges still lead to the original.
fn copy_loop(function: &mut Function, duplicator: &mut Duplicator, cycle: &Loop) -> Vec<Block> {
    let first = function.blocks.len();
    duplicator.copy(function, &cycle.blocks);
    function.blocks.keys().skip(first).take(cycle.blocks.len()).collect()
}

fn jump_block(function: &mut Function, target: Block, args: &[Value]) -> Block {
    let block = function.add_block();
    function[block].terminator = Terminator::Jump(target, args.into());
    block
}

/// Leads the loop's entries to a new block without a terminator, and returns that with its parameters.
fn new_entry(function: &mut Function, cfg: &Cfg, cycle: &Loop) -> (Block, Args) {
    let block = function.add_block();
    let params = function[cycle.header]
        .params
        .clone()
        .into_iter()
        .map(|it| function.add_param(block, function.kind(it)))
        .collect();
    for &from in cfg.predecessors(cycle.header).iter().filter(|&&from| !cycle.contains(cfg, from)) {
        function[from].terminator.map_successors(|target| if target == cycle.header { block } else { target });
    }
    (block, params)
}

/// Makes a version of a loop in which the variables that start with an instance of an unfolded class keep their
/// classes. An iteration that ends with another class goes on in the original, which inlining usually shows to be dead.
pub fn keep_classes(context: &Context, function: &mut Function) -> bool {
    let is_unfolded = |class: &ClassId| context.universe.has_policy(*class, Policy::Unfolded);
    let mut passed = function.blocks.values().flat_map(|block| block.terminator.operands());
    if !passed.any(|&value| function[value].fact.classes.exact().is_some_and(|class| is_unfolded(&class))) {
        return false;
    }
    let cfg = Cfg::new(function);
    let assumptions = |cycle: &Loop| {
        let entries =
            Vec::from_iter(cfg.predecessors(cycle.header).iter().filter(|&&from| !cycle.contains(&cfg, from)));
        let assumption = |(index, &param): (usize, &Value)| {
            let first = &function[*function[*entries[0]].terminator.operands().get(index)?].fact;
            let is_open = entries.len() == 1 && first.non_null && function[param].fact.classes.exact().is_none();
            first.classes.exact().filter(|class| is_open && is_unfolded(class)).map(|class| (index, class))
        };
        Vec::from_iter(function[cycle.header].params.iter().enumerate().filter_map(assumption))
    };
    let loops = Loops::new(function, &cfg).all;
    let Some((cycle, assumed)) = loops.iter().map(|it| (it, assumptions(it))).find(|it| !it.1.is_empty()) else {
        return false;
    };
    let mut duplicator = Duplicator::default();
    let copies = copy_loop(function, &mut duplicator, cycle);
    for &latch in &copies {
        let Terminator::Jump(target, args) = function[latch].terminator.clone() else { continue };
        if target != cycle.header {
            continue;
        }
        let (mut block, fail) = (latch, |function: &mut Function| jump_block(function, target, &args));
        for &(index, class) in &assumed {
            for op in [Op::InstanceOf(class), Op::HasClass(class)] {
                let (condition, then) = (
                    function.append(block, op, &[args[index]], Some(Kind::Int), Function::START),
                    function.add_block(),
                );
                function[std::mem::replace(&mut block, then)].terminator =
                    Terminator::If { condition, then, otherwise: fail(function) };
            }
        }
        function[block].terminator = Terminator::Jump(copies[0], args);
    }
    for (index, class) in assumed {
        let param = function[copies[0]].params[index];
        function[param].fact = Fact::object(Classes::only(class));
    }
    let (entry, args) = new_entry(function, &cfg, cycle);
    function[entry].terminator = Terminator::Jump(copies[0], args);
    duplicator.finish(function)
}
