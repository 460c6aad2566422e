//! Partial evaluation of the runtime's small interpreters, such as that of method handles.
//!
//! A method with the mark `Unfolded` is inlined wherever its first argument is constant. Folding then reads that
//! object's fields, which makes further such calls direct and constant, until only the interpreted program's work
//! remains. The Vector API counts on the same for its `@ForceInline` methods.

use cranelift_entity::EntityRef;
use rimage_ir::{Cfg, Function, Op, Value, tidy};
use rimage_rules::Policy;
use rimage_simplify::{fold, inline};
use rimage_universe::{Mark, MethodId};

use crate::cold::cold_blocks;
use crate::context::Context;
use crate::heat::is_application;

/// Unfolding stops at a function of this many instructions.
const MAX_SIZE: usize = 3000;

pub fn run(mut context: &Context, function: &mut Function) -> bool {
    let mut changed = false;
    while function.size() < MAX_SIZE && unfold_once(context, function) {
        changed = true;
        tidy(function, context.universe);
        fold(function, &mut context);
        tidy(function, context.universe);
        // An offer that is taken makes the code for its refusal dead, before that is inlined too.
        if crate::simd::run(context, function) {
            tidy(function, context.universe);
            fold(function, &mut context);
            tidy(function, context.universe);
        }
    }
    changed
}

fn unfold_once(context: &Context, function: &mut Function) -> bool {
    let universe = context.universe;
    let is_of_unfolded_class = |method: MethodId| universe.has_policy(universe[method].owner, Policy::Unfolded);
    let callee = |function: &Function, call: Value| {
        let Op::Call(method) = function[call].op else { return None };
        let (marks, first) = (universe[method].marks, function[call].args.first());
        if marks.has(Mark::Unfolded) && first.is_some_and(|&first| function.as_const(first).is_some()) {
            return context.body(method);
        }
        let is_forced =
            marks.has(Mark::ForceInline) && is_of_unfolded_class(method) && is_application(context, function.method);
        let repeats = || function.frames(function[call].pos).filter(|frame| frame.method == method).count();
        context.body(method).filter(|_| is_forced && repeats() < 2)
    };
    if function.insts.keys().all(|value| callee(function, value).is_none()) {
        return false;
    }
    let (cold, mut changed) = (cold_blocks(function, &Cfg::new(function)), false);
    for block in function.blocks.keys().filter(|block| !cold[block.index()]) {
        for index in (0..function[block].insts.len()).rev() {
            if let Some(body) = callee(function, function[block].insts[index]) {
                inline(function, block, index, body);
                changed = true;
            }
        }
    }
    changed
}
