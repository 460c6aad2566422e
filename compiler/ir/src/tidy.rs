//! Puts a function into canonical form after a pass has edited it. In a tidy function:
//!
//! - no block is unreachable, needlessly empty, or mergeable with its predecessor;
//! - no block parameter always receives the same value;
//! - no instruction is dead, and equal constants are one value;
//! - blocks are numbered in reverse postorder.
//!
//! The steps record replaced values in `aliases`, a union-find forest, and `renumber` rewrites all operands at the end.

use cranelift_entity::{EntityRef, PrimaryMap};
use rimage_universe::{Flags, Kind, Universe};
use rustc_hash::FxHashMap;

use crate::cfg::reverse_postorder;
use crate::{Args, Block, BlockData, Function, Inst, Lanes, Op, Pos, Terminator, Value};

pub fn tidy(function: &mut Function, universe: &Universe) {
    let mut aliases: Vec<Value> = function.insts.keys().collect();
    let mut order = reverse_postorder(function);
    drop_needless_tries(function, &mut order);
    share_constants(function, &mut aliases);
    alias_redundant_params(function, &order, &mut aliases);
    remove_dead_values(function, universe, &order, &mut aliases);
    skip_empty_blocks(function, &order);
    join_blocks(function, &mut aliases);
    renumber(function, &mut aliases);
}

fn resolve(aliases: &mut [Value], mut value: Value) -> Value {
    while aliases[value.index()] != value {
        aliases[value.index()] = aliases[aliases[value.index()].index()];
        value = aliases[value.index()];
    }
    value
}

/// Removes each `Try` whose instruction cannot throw, or whose landing block only rethrows the exception.
fn drop_needless_tries(function: &mut Function, order: &mut Vec<Block>) {
    let mut changed = false;
    for &block in order.iter() {
        let Terminator::Try { normal, landing } = function[block].terminator else { continue };
        let can_throw = function[block].insts.last().is_some_and(|&last| function[last].op.can_throw());
        if !can_throw || only_rethrows(function, landing) {
            function[block].terminator = Terminator::Jump(normal, Args::new());
            changed = true;
        }
    }
    if changed {
        *order = reverse_postorder(function);
    }
}

fn only_rethrows(function: &Function, landing: Block) -> bool {
    let &[caught] = function[landing].insts.as_slice() else { return false };
    match &function[landing].terminator {
        Terminator::Throw(thrown) => *thrown == caught,
        Terminator::Jump(target, args) => {
            let mut passed = function[*target].params.iter().zip(args);
            function[*target].insts.is_empty()
                && passed
                    .any(|(&param, &arg)| arg == caught && function[*target].terminator == Terminator::Throw(param))
        }
        _ => false,
    }
}

fn share_constants(function: &Function, aliases: &mut [Value]) {
    let mut first: FxHashMap<Op, Value> = FxHashMap::default();
    for (value, inst) in function.insts.iter().filter(|(_, inst)| inst.op.is_floating()) {
        aliases[value.index()] = *first.entry(inst.op).or_insert(value);
    }
}

/// Returns, for each block, the blocks that jump to it.
fn jumps_into(function: &Function, order: &[Block]) -> Vec<smallvec::SmallVec<[Block; 2]>> {
    let mut sources = vec![smallvec::SmallVec::new(); function.blocks.len()];
    for &block in order {
        if let Terminator::Jump(target, _) = function[block].terminator {
            sources[target.index()].push(block);
        }
    }
    sources
}

fn alias_redundant_params(function: &mut Function, order: &[Block], aliases: &mut [Value]) {
    let sources = jumps_into(function, order);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &order[1..] {
            for (index, &param) in function[block].params.iter().enumerate() {
                if aliases[param.index()] != param {
                    continue;
                }
                let mut incoming = sources[block.index()]
                    .iter()
                    .map(|&source| resolve(aliases, function[source].terminator.operands()[index]))
                    .filter(|&value| value != param);
                if let Some(only) = incoming.next()
                    && incoming.all(|value| value == only)
                {
                    aliases[param.index()] = only;
                    changed = true;
                }
            }
        }
    }
}

/// Whether the instruction must run even if nothing uses its result.
fn has_effect(inst: &Inst, universe: &Universe) -> bool {
    match inst.op {
        Op::GetField(field) | Op::GetStatic(field) => universe[field].flags.has(Flags::VOLATILE),
        Op::New(_) | Op::ArrayLoad(_) | Op::Vector(Lanes::Frozen(_), _) => false,
        op => !op.is_pure(),
    }
}

fn remove_dead_values(function: &mut Function, universe: &Universe, order: &[Block], aliases: &mut [Value]) {
    let sources = jumps_into(function, order);
    let mut param_positions: Vec<Option<(Block, usize)>> = vec![None; function.insts.len()];
    let mut pending: Vec<Value> = function[Function::ENTRY].params.clone();
    for &block in order {
        let data = &function[block];
        for (index, param) in data.params.iter().enumerate() {
            param_positions[param.index()] = Some((block, index));
        }
        pending.extend(data.insts.iter().filter(|&&value| has_effect(&function[value], universe)));
        match data.terminator {
            Terminator::Jump(..) => {}
            Terminator::Try { .. } => pending.extend(data.insts.last()),
            _ => pending.extend(data.terminator.operands()),
        }
    }
    let mut live = vec![false; function.insts.len()];
    while let Some(value) = pending.pop() {
        let value = resolve(aliases, value);
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        pending.extend(&function[value].args);
        if let Some((block, index)) = param_positions[value.index()] {
            pending.extend(sources[block.index()].iter().map(|&source| function[source].terminator.operands()[index]));
        }
    }
    for &block in order {
        function[block].insts.retain(|value| live[value.index()]);
        if function[block].params.iter().all(|param| live[param.index()]) {
            continue;
        }
        let params = std::mem::take(&mut function[block].params);
        for &source in &sources[block.index()] {
            if let Terminator::Jump(_, args) = &mut function[source].terminator {
                let mut params = params.iter();
                args.retain(|_| params.next().is_some_and(|param| live[param.index()]));
            }
        }
        function[block].params = params.into_iter().filter(|param| live[param.index()]).collect();
    }
}

fn is_dead_end(block: &BlockData) -> bool {
    block.insts.is_empty() && block.terminator == Terminator::Unreachable
}

fn skip_empty_blocks(function: &mut Function, order: &[Block]) {
    // Successors are visited first, so a single step skips a whole chain of empty blocks.
    for &block in order.iter().rev() {
        let forwarding = |through: Block| match &function[through] {
            BlockData { params, insts, terminator: Terminator::Jump(target, args), cold: false, .. }
                if params.is_empty() && insts.is_empty() =>
            {
                Some((*target, args))
            }
            _ => None,
        };
        let terminator = match &function[block].terminator {
            Terminator::Jump(target, _) => match forwarding(*target) {
                Some((target, args)) => Terminator::Jump(target, args.clone()),
                None => continue,
            },
            branch @ (Terminator::If { .. } | Terminator::Switch { .. }) => {
                let mut branch = branch.clone();
                branch.map_successors(|target| match forwarding(target) {
                    Some((beyond, args)) if args.is_empty() => beyond,
                    _ => target,
                });
                if let Terminator::Switch { cases, default, .. } = &mut branch {
                    cases.retain(|case| case.1 != *default);
                }
                let mut successors = branch.successors();
                successors.retain(|&mut target| !is_dead_end(&function[target]));
                let Some(&first) = successors.first() else { continue };
                let is_decided = successors.iter().all(|&target| target == first);
                if is_decided { Terminator::Jump(first, Args::new()) } else { branch }
            }
            _ => continue,
        };
        function[block].terminator = terminator;
    }
}

fn join_blocks(function: &mut Function, aliases: &mut [Value]) {
    let order = reverse_postorder(function);
    let mut edges = vec![0u32; function.blocks.len()];
    for &block in &order {
        for successor in function[block].terminator.successors() {
            edges[successor.index()] += 1;
        }
    }
    for block in order {
        while let Terminator::Jump(target, args) = &function[block].terminator
            && edges[target.index()] == 1
        {
            let target = *target;
            for (param, &arg) in function[target].params.iter().zip(args) {
                aliases[param.index()] = arg;
            }
            let absorbed = std::mem::take(&mut function[target]);
            function[block].insts.extend(absorbed.insts);
            function[block].terminator = absorbed.terminator;
            function[block].runs = function[block].runs.or(absorbed.runs);
            function[block].cold |= absorbed.cold && block != Function::ENTRY;
        }
    }
}

/// Drops unused blocks, values and positions, and numbers the rest in order.
fn renumber(function: &mut Function, aliases: &mut [Value]) {
    let order = reverse_postorder(function);
    let mut new_blocks = vec![Function::ENTRY; function.blocks.len()];
    for (index, block) in order.iter().enumerate() {
        new_blocks[block.index()] = Block::new(index);
    }
    let vacant = || Inst {
        op: Op::Param,
        args: Args::new(),
        kind: Some(Kind::Int),
        pos: Function::START,
        fact: Default::default(),
    };
    let mut insts: PrimaryMap<Value, Inst> = PrimaryMap::with_capacity(function.insts.len());
    let mut new_values: Vec<Option<Value>> = vec![None; function.insts.len()];
    let mut blocks: PrimaryMap<Block, BlockData> = PrimaryMap::with_capacity(order.len());
    for &block in &order {
        let mut data = std::mem::take(&mut function[block]);
        for value in data.params.iter_mut().chain(&mut data.insts) {
            let moved = insts.push(std::mem::replace(&mut function[*value], vacant()));
            new_values[value.index()] = Some(moved);
            *value = moved;
        }
        data.terminator.map_successors(|target| new_blocks[target.index()]);
        blocks.push(data);
    }
    let placed = insts.len();
    let mut constants: Vec<Inst> = Vec::new();
    let mut rename = |operand: &mut Value| {
        let old = resolve(aliases, *operand);
        *operand = *new_values[old.index()].get_or_insert_with(|| {
            assert!(function[old].op.is_floating(), "{old} is used, but is in no block");
            constants.push(function[old].clone());
            Value::new(placed + constants.len() - 1)
        });
    };
    insts.values_mut().flat_map(|inst| &mut inst.args).for_each(&mut rename);
    blocks.values_mut().flat_map(|data| data.terminator.operands_mut()).for_each(&mut rename);
    for constant in constants {
        insts.push(Inst { pos: Function::START, ..constant });
    }
    (function.insts, function.blocks) = (insts, blocks);
    drop_unused_positions(function);
}

fn drop_unused_positions(function: &mut Function) {
    let mut used = vec![false; function.positions.len()];
    used[Function::START.index()] = true;
    function.insts.values().for_each(|inst| used[inst.pos.index()] = true);
    for (pos, position) in function.positions.iter().rev() {
        if let Some(caller) = position.caller {
            used[caller.index()] |= used[pos.index()];
        }
    }
    let mut renamed: Vec<Pos> = vec![Function::START; used.len()];
    for (pos, mut position) in std::mem::take(&mut function.positions) {
        if used[pos.index()] {
            position.caller = position.caller.map(|caller| renamed[caller.index()]);
            renamed[pos.index()] = function.positions.push(position);
        }
    }
    function.insts.values_mut().for_each(|inst| inst.pos = renamed[inst.pos.index()]);
}
