//! Where new objects meet at a block's parameter and only their immutable parts are read, merges those parts instead.
//!
//! Each read moves to the ends of the predecessors. Scalar replacement can then remove the objects, such as that of an
//! accumulator which each iteration of a loop makes anew.

use cranelift_entity::EntityRef;
use rimage_ir::{Block, Cfg, Function, Lanes, Op, Terminator, Value};

use crate::context::Context;
use crate::loads::{is_final, make_copy};

pub fn run(context: &Context, function: &mut Function) -> bool {
    let mut candidates = Vec::new();
    for block in function.blocks.values() {
        if let Terminator::Jump(merge, args) = &block.terminator {
            let fresh =
                args.iter().enumerate().filter(|&(_, &arg)| matches!(function[arg].op, Op::New(_) | Op::NewArray(_)));
            candidates.extend(fresh.map(|(index, _)| (*merge, index)));
        }
    }
    if candidates.is_empty() {
        return false;
    }
    candidates.sort_unstable();
    candidates.dedup();
    let (cfg, mut users) = (Cfg::new(function), vec![Vec::new(); function.insts.len()]);
    for (block, data) in function.blocks.iter() {
        for &inst in &data.insts {
            function[inst].args.iter().for_each(|arg| users[arg.index()].push((block, Some(inst))));
        }
        data.terminator.operands().iter().for_each(|operand| users[operand.index()].push((block, None)));
    }
    candidates.retain(|&(merge, index)| can_split(context, function, &cfg, &users, merge, index));
    for &(merge, index) in &candidates {
        let param = function[merge].params[index];
        for read in users[param.index()].iter().filter_map(|user| user.1) {
            let inst = function[read].clone();
            let part = function.add_param(merge, function.kind(read));
            for &from in cfg.predecessors(merge) {
                let object = function[from].terminator.operands()[index];
                let early = function.append(from, inst.op, &[object], inst.kind, inst.pos);
                if let Terminator::Jump(_, args) = &mut function[from].terminator {
                    args.push(early);
                }
            }
            function[part].fact = inst.fact;
            function[part].fact.non_null = false;
            make_copy(function, read, part);
        }
    }
    !candidates.is_empty()
}

/// For each value, the blocks that use it, each with the instruction or with `None` for the terminator.
type Users = [Vec<(Block, Option<Value>)>];

fn can_split(context: &Context, function: &Function, cfg: &Cfg, users: &Users, merge: Block, index: usize) -> bool {
    let incoming =
        Vec::from_iter(cfg.predecessors(merge).iter().map(|&from| function[from].terminator.operands()[index]));
    let is_readable = |op: Op| match op {
        Op::GetField(field) => {
            let fits = |&object: &Value| {
                let fact = &function[object].fact;
                fact.non_null && fact.classes.all_within(context.universe, context.universe[field].owner)
            };
            is_final(context, field) && incoming.iter().all(fits)
        }
        // Such a read is the only use, so no path has made a test of the array.
        Op::Vector(Lanes::Frozen(_), _) => true,
        _ => false,
    };
    // An object that is used again behind the merge may still be under construction.
    let is_complete = |&object: &Value| {
        let is_made_later =
            cfg.order.iter().any(|&it| cfg.dominates(merge, it) && function[it].insts.contains(&object));
        function[object].op.is_floating()
            || is_made_later
            || users[object.index()].iter().all(|user| !cfg.dominates(merge, user.0))
    };
    let uses = &users[function[merge].params[index].index()];
    uses.iter().all(|user| user.1.is_some_and(|read| is_readable(function[read].op)))
        && &*context.universe[function.method].name != "<init>"
        && incoming.iter().all(is_complete)
}
