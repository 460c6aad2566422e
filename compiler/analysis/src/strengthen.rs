//! Removes from a body the code that its last evaluation found dead, and attaches the states to its values as facts.
//!
//! The result refers to no method, field or object outside the closed world.

use cranelift_entity::EntityRef;
use rimage_ir::{Args, Block, Function, Op, Terminator, Value, tidy};
use rimage_universe::Universe;

use crate::World;
use crate::evaluate::{Evaluation, Verdict};
use crate::flows::Flows;
use crate::reasons::{Call, Callee};

/// Returns the new body, and the calls that it makes, which `rimage why` needs.
pub fn strengthen(
    universe: &Universe,
    flows: &Flows,
    world: &World,
    original: &Function,
    evaluation: Evaluation,
) -> (Function, Vec<Call>) {
    let mut function = original.clone();
    let mut calls = Vec::new();
    let mut replacements: Vec<Value> = function.insts.keys().collect();
    for (value, state) in original.insts.keys().zip(&evaluation.states) {
        match state.constant() {
            Some(constant) if !original[value].op.is_floating() => {
                replacements[value.index()] = function.constant(constant)
            }
            _ => function[value].fact = function[value].fact.intersect(universe, &state.fact()),
        }
    }
    for (block, data) in original.blocks.iter() {
        let verdict = |value: &Value| evaluation.verdicts[value.index()];
        let live = data.insts.iter().take_while(|value| verdict(value) != Verdict::Dead);
        function[block].insts = live.filter(|value| verdict(value) != Verdict::Remove).copied().collect();
        for value in function[block].insts.clone() {
            let inst = &mut function[value];
            inst.args.iter_mut().for_each(|arg| *arg = replacements[arg.index()]);
            let callee = match (inst.op, verdict(&value)) {
                (_, Verdict::Dispatch(index)) => {
                    if let &[only] = flows.dispatches[index].targets.as_slice() {
                        inst.op = Op::Call(only);
                    }
                    Callee::Dispatch(index)
                }
                (Op::Call(method), _) => Callee::Method(method),
                (Op::Initialize(class), _) => Callee::Method(world.initializers[&class]),
                (op, _) => {
                    let Some(helper) = op.helper().map(|helper| universe.helper(helper)) else { continue };
                    if matches!(op, Op::MonitorEnter | Op::MonitorExit) {
                        inst.op = Op::Call(helper);
                    }
                    Callee::Method(helper)
                }
            };
            calls.push(Call { callee, position: original.positions[inst.pos] });
        }
        let mut terminator = live_terminator(&mut function, block, &evaluation);
        terminator.operands_mut().iter_mut().for_each(|operand| *operand = replacements[operand.index()]);
        function[block].terminator = terminator;
    }
    tidy(&mut function, universe);
    (function, calls)
}

fn live_terminator(function: &mut Function, block: Block, evaluation: &Evaluation) -> Terminator {
    let terminator = std::mem::take(&mut function[block].terminator);
    match (&terminator, evaluation.completes[block.index()], evaluation.exits[block.index()].as_slice()) {
        (Terminator::Try { .. }, false, &[landing]) => Terminator::Try { normal: function.add_block(), landing },
        (_, false, _) => Terminator::Unreachable,
        (Terminator::Try { .. } | Terminator::If { .. } | Terminator::Switch { .. }, true, &[only]) => {
            Terminator::Jump(only, Args::new())
        }
        _ => terminator,
    }
}
