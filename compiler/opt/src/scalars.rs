//! Dissolves an object that never leaves the function: its fields become SSA values, and it is not allocated.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use rimage_ir::{Args, Const, Function, Op, Terminator, Value};
use rimage_simplify::Variables;
use rimage_universe::FieldId;
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::loads::make_copy;

pub fn run(context: &Context, function: &mut Function) -> bool {
    let mut is_local: Vec<bool> = function.insts.values().map(|inst| matches!(inst.op, Op::New(_))).collect();
    for inst in function.insts.values() {
        let holder = usize::from(matches!(inst.op, Op::GetField(_) | Op::PutField(_)));
        inst.args[holder..].iter().for_each(|arg| is_local[arg.index()] = false);
    }
    for block in function.blocks.values() {
        block.terminator.operands().iter().for_each(|operand| is_local[operand.index()] = false);
    }
    if !is_local.contains(&true) {
        return false;
    }
    let is_local = |value: Value| is_local.get(value.index()) == Some(&true);

    // Each field that is read becomes a variable, named by the zero that it starts with.
    let mut fields: BTreeMap<Value, Vec<(FieldId, Value)>> = BTreeMap::new();
    for value in function.insts.keys() {
        if let Op::GetField(field) = function[value].op
            && is_local(function[value].args[0])
        {
            let read = fields.entry(function[value].args[0]).or_default();
            if read.iter().all(|known| known.0 != field) {
                read.push((field, function.constant(Const::zero(context.universe[field].ty.storage.kind()))));
            }
        }
    }
    let variable = |object: Value, field: FieldId| Some(fields.get(&object)?.iter().find(|known| known.0 == field)?.1);
    let assignments = |function: &Function, value: Value| -> Vec<(Value, Value)> {
        match (function[value].op, function[value].args.as_slice()) {
            (Op::PutField(field), &[object, stored]) => {
                variable(object, field).map(|variable| (variable, stored)).into_iter().collect()
            }
            _ => fields.get(&value).into_iter().flatten().map(|&(_, zero)| (zero, zero)).collect(),
        }
    };

    let mut variables = Variables::new(function);
    for block in variables.blocks() {
        for (variable, assigned) in function[block].insts.iter().flat_map(|&value| assignments(function, value)) {
            variables.define(variable, block, assigned);
        }
    }
    for block in variables.blocks() {
        let mut current: FxHashMap<Value, Value> = FxHashMap::default();
        let insts = std::mem::take(&mut function[block].insts);
        for &value in &insts {
            current.extend(assignments(function, value));
            match (function[value].op, function[value].args.first().copied()) {
                (Op::PutField(_), Some(object)) if is_local(object) => continue,
                (Op::New(_), _) if is_local(value) => continue,
                (Op::GetField(field), Some(object)) => {
                    if let Some(variable) = variable(object, field) {
                        let source = current
                            .get(&variable)
                            .copied()
                            .unwrap_or_else(|| variables.on_entry(function, variable, block));
                        make_copy(function, value, source);
                    }
                }
                _ => {}
            }
            function[block].insts.push(value);
        }
        if let Terminator::Try { normal, .. } = function[block].terminator
            && insts.last().copied().is_some_and(is_local)
        {
            function[block].terminator = Terminator::Jump(normal, Args::new());
        }
    }
    variables.finish(function);
    true
}
