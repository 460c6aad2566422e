//! Scalar replacement. The fields of an object that does not escape the function become SSA values, and the object is
//! neither allocated nor locked. A short array is treated alike if all its indices are constants.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use rimage_ir::{Const, Function, Inst, Lanes, Op, Value};
use rimage_simplify::Variables;
use rimage_universe::{FieldId, Helper, Kind, MethodId, Storage, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::boxes::remove_instructions;
use crate::context::Context;
use crate::loads::make_copy;

const MAX_LENGTH: i32 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Field(FieldId),
    Element(i32),
    /// The vector at this offset of an array.
    Lanes(i64),
}

/// A use of an instruction's first operand that does not let that object escape.
#[derive(Clone, Copy)]
enum Use {
    Read(Slot),
    Write(Slot, Value),
    Lock,
}

pub fn is_monitor_helper(universe: &Universe, method: MethodId) -> bool {
    method == universe.helper(Helper::MonitorEnter) || method == universe.helper(Helper::MonitorExit)
}

fn short_length(function: &Function, array: Value) -> Option<i32> {
    let Op::NewArray(_) = function[array].op else { return None };
    if let Const::Int(length @ 0..=MAX_LENGTH) = function.as_const(function[array].args[0])? {
        Some(length)
    } else {
        None
    }
}

fn use_of(universe: &Universe, function: &Function, inst: &Inst) -> Option<Use> {
    // Elements narrower than `int` are excluded, because a store would truncate the value.
    let element = |storage: Storage| match function.as_const(inst.args[1])? {
        Const::Int(index) if storage.size() >= 4 && (0..short_length(function, inst.args[0])?).contains(&index) => {
            Some(Slot::Element(index))
        }
        _ => None,
    };
    match inst.op {
        Op::GetField(field) => Some(Use::Read(Slot::Field(field))),
        Op::PutField(field) => Some(Use::Write(Slot::Field(field), inst.args[1])),
        Op::ArrayLoad(storage) => element(storage).map(Use::Read),
        Op::ArrayStore(storage) => element(storage).map(|slot| Use::Write(slot, inst.args[2])),
        Op::Vector(Lanes::Frozen(offset), _) => Some(Use::Read(Slot::Lanes(offset.into()))),
        Op::Vector(Lanes::RawStore, _) if let Some(Const::Long(offset)) = function.as_const(inst.args[1]) => {
            Some(Use::Write(Slot::Lanes(offset), inst.args[2]))
        }
        Op::Call(method) if is_monitor_helper(universe, method) => Some(Use::Lock),
        _ => None,
    }
}

/// Makes a zero that no other variable has. A vector is never constant, so its zero is made at the function's start.
fn zero(function: &mut Function, kind: Kind) -> Value {
    if kind != Kind::Vector {
        return function.constant(Const::zero(kind));
    }
    let args = [function.constant(Const::Int(0))];
    let splat = function.create(Op::Vector(Lanes::Splat, Storage::Int), &args, Some(kind), Function::START);
    function[Function::ENTRY].insts.insert(0, splat);
    splat
}

pub fn run(context: &Context, function: &mut Function) -> bool {
    let is_candidate =
        |value: Value| matches!(function[value].op, Op::New(_)) || short_length(function, value).is_some();
    let mut is_local: Vec<bool> = function.insts.keys().map(is_candidate).collect();
    if !is_local.contains(&true) {
        return false;
    }
    let uses: Vec<Option<Use>> = function.insts.values().map(|inst| use_of(context.universe, function, inst)).collect();
    for (inst, usage) in function.insts.values().zip(&uses) {
        inst.args[usize::from(usage.is_some())..].iter().for_each(|arg| is_local[arg.index()] = false);
    }
    for block in function.blocks.values() {
        block.terminator.operands().iter().for_each(|operand| is_local[operand.index()] = false);
    }
    // Elements and vectors would overlap.
    let objects_with = |is_wanted: fn(Slot) -> bool| {
        let has_slot =
            |usage: &Option<Use>| matches!(*usage, Some(Use::Read(slot) | Use::Write(slot, _)) if is_wanted(slot));
        FxHashSet::from_iter(function.insts.values().zip(&uses).filter(|it| has_slot(it.1)).map(|it| it.0.args[0]))
    };
    let (of_lanes, of_elements) =
        (objects_with(|it| matches!(it, Slot::Lanes(_))), objects_with(|it| matches!(it, Slot::Element(_))));
    of_lanes.intersection(&of_elements).for_each(|array| is_local[array.index()] = false);
    if !is_local.contains(&true) {
        return false;
    }
    let local_uses: FxHashMap<Value, (Value, Use)> = (function.insts.iter().zip(uses))
        .filter_map(|((value, inst), usage)| Some((value, (*inst.args.first()?, usage?))))
        .filter(|(_, (object, _))| is_local[object.index()])
        .collect();

    // Each slot that is read becomes a variable, which is identified by the zero constant that is its initial value.
    let mut slots: BTreeMap<Value, Vec<(Slot, Value)>> = BTreeMap::new();
    for value in function.insts.keys() {
        if let Some(&(object, Use::Read(slot))) = local_uses.get(&value) {
            let read = slots.entry(object).or_default();
            if read.iter().all(|known| known.0 != slot) {
                read.push((slot, zero(function, function.kind(value))));
            }
        }
    }
    let variable = |object: Value, slot: Slot| Some(slots.get(&object)?.iter().find(|known| known.0 == slot)?.1);
    let assignments = |value: Value| -> Vec<(Value, Value)> {
        match local_uses.get(&value) {
            Some(&(object, Use::Write(slot, stored))) => Vec::from_iter(variable(object, slot).zip(Some(stored))),
            _ => slots.get(&value).into_iter().flatten().map(|&(_, zero)| (zero, zero)).collect(),
        }
    };

    let mut variables = Variables::new(function);
    for block in variables.blocks() {
        for (variable, assigned) in function[block].insts.iter().flat_map(|&value| assignments(value)) {
            variables.define(variable, block, assigned);
        }
    }
    for block in variables.blocks() {
        let mut current: FxHashMap<Value, Value> = FxHashMap::default();
        for value in function[block].insts.clone() {
            current.extend(assignments(value));
            if let Some(&(object, Use::Read(slot))) = local_uses.get(&value) {
                let variable = variable(object, slot).expect("a slot that is read has a variable");
                let source = current.get(&variable).copied();
                let source = source.unwrap_or_else(|| variables.on_entry(function, variable, block));
                make_copy(function, value, source);
            }
        }
    }
    variables.finish(function);
    remove_instructions(function, |value| {
        is_local.get(value.index()) == Some(&true)
            || matches!(local_uses.get(&value), Some((_, Use::Write(..) | Use::Lock)))
    })
}
