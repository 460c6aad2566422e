//! Jump threading and if-conversion, which remove branches that only compute a value for a later use. Both passes take
//! a tidy function.

use rimage_ir::{Args, Block, Cfg, Const, Function, Op, Terminator, Value};
use rimage_universe::Kind;

use crate::Duplicator;

/// Jump threading. If a merge block only tests a value that its predecessors pass, each predecessor that determines the
/// test's outcome gets its own copy of the block. Folding then removes the test from each copy.
pub fn thread_jumps(function: &mut Function) -> bool {
    let merges: Vec<(Block, usize)> =
        function.blocks.keys().skip(1).filter_map(|block| Some((block, tested_param(function, block)?))).collect();
    if merges.is_empty() {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut duplicator = Duplicator::default();
    for (merge, index) in merges {
        if cfg.retreating(merge).next().is_some() {
            continue;
        }
        let tests_reference = function.kind(function[merge].params[index]) == Kind::Ref;
        for &from in cfg.predecessors(merge) {
            let Terminator::Jump(_, args) = function[from].terminator.clone() else { continue };
            let arg = &function[args[index]];
            let decides = match arg.op {
                Op::Const(_) => true,
                Op::Compare(_) | Op::InstanceOf(_) | Op::HasClass(_) => function[merge].insts.is_empty(),
                op => tests_reference && op.allocates(),
            };
            if decides {
                function[from].terminator = Terminator::Jump(duplicator.copy(function, &[merge]), args);
            }
        }
    }
    duplicator.finish(function)
}

/// Returns the index of the parameter that the block branches on, if the block does nothing else.
fn tested_param(function: &Function, block: Block) -> Option<usize> {
    let data = &function[block];
    let Terminator::If { condition, .. } = data.terminator else { return None };
    let tested = match (data.insts.as_slice(), function[condition].op, function[condition].args.as_slice()) {
        ([], ..) => condition,
        (&[only], Op::Compare(_), &[tested, other]) if only == condition && function.as_const(other).is_some() => {
            tested
        }
        (&[only], Op::InstanceOf(_) | Op::HasClass(_), &[tested]) if only == condition => tested,
        _ => return None,
    };
    data.params.iter().position(|&param| param == tested)
}

/// If-conversion. Turns a branch that only chooses between two integers into a `Select`. With `booleans_only`, both
/// integers must be 0 or 1.
pub fn make_selects(function: &mut Function, booleans_only: bool) -> bool {
    let mut changed = false;
    for block in function.blocks.keys() {
        let Terminator::If { condition, then, otherwise } = function[block].terminator else { continue };
        let (Some((merge, first)), Some((other_merge, second))) =
            (bare_jump(function, then), bare_jump(function, otherwise))
        else {
            continue;
        };
        let differing: Vec<usize> =
            (0..first.len()).filter(|&index| second.get(index) != Some(&first[index])).collect();
        let &[index] = differing.as_slice() else { continue };
        let is_wanted = |value: Value| match booleans_only {
            true => matches!(function.as_const(value), Some(Const::Int(0 | 1))),
            false => matches!(function.kind(value), Kind::Int | Kind::Long),
        };
        if merge == other_merge && is_wanted(first[index]) && is_wanted(second[index]) {
            let (operands, mut args) = ([condition, first[index], second[index]], first.clone());
            let kind = function[args[index]].kind;
            args[index] = function.append(block, Op::Select, &operands, kind, Function::START);
            function[block].terminator = Terminator::Jump(merge, args);
            changed = true;
        }
    }
    changed
}

fn bare_jump(function: &Function, block: Block) -> Option<(Block, &Args)> {
    match &function[block].terminator {
        Terminator::Jump(target, args) if function[block].insts.is_empty() => Some((*target, args)),
        _ => None,
    }
}
