//! Box elimination: forwards the argument of `valueOf` to the loads that unbox its result, and removes unused boxes.

use cranelift_entity::EntityRef;
use rimage_ir::{Args, Function, Op, Terminator, Value};
use rimage_simplify::makes_box;

use crate::context::Context;
use crate::loads::make_copy;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let universe = context.universe;
    let box_class = |function: &Function, value: Value| match function[value].op {
        Op::Call(method) if makes_box(universe, method) => Some(universe[method].owner),
        _ => None,
    };
    let boxes: Vec<Value> = function.insts.keys().filter(|&value| box_class(function, value).is_some()).collect();
    if boxes.is_empty() {
        return false;
    }
    let mut changed = false;
    for &value in &boxes {
        // A box is never null, but the analysis cannot know that every element of the cache is set.
        changed |= !std::mem::replace(&mut function[value].fact.non_null, true);
    }
    for value in function.insts.keys() {
        if let (Op::GetField(field), &[holder]) = (function[value].op, &function[value].args[..])
            && box_class(function, holder) == Some(universe[field].owner)
        {
            make_copy(function, value, function[holder].args[0]);
            changed = true;
        }
    }
    let mut is_unused = vec![false; function.insts.len()];
    boxes.iter().for_each(|value| is_unused[value.index()] = true);
    let operands = function.blocks.values().flat_map(|block| block.terminator.operands());
    operands.chain(function.insts.values().flat_map(|inst| &inst.args)).for_each(|it| is_unused[it.index()] = false);
    remove_instructions(function, |value| is_unused[value.index()]) || changed
}

/// Removes the chosen instructions, whose results must be unused, with the edges to their handlers. Returns whether
/// there were any.
pub fn remove_instructions(function: &mut Function, is_dead: impl Fn(Value) -> bool) -> bool {
    let size = function.size();
    for block in function.blocks.values_mut() {
        if let Terminator::Try { normal, .. } = block.terminator
            && block.insts.last().is_some_and(|&last| is_dead(last))
        {
            block.terminator = Terminator::Jump(normal, Args::new());
        }
        block.insts.retain(|&value| !is_dead(value));
    }
    function.size() < size
}
