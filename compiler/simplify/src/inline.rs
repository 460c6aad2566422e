//! The mechanics of inlining. The callers of this module decide which calls to inline.

use cranelift_entity::EntityRef;
use rimage_ir::{Args, Block, BlockData, Function, Inst, Op, Pos, Position, Terminator, Value};
use rimage_universe::Kind;

/// Moves everything after the instruction at `index` to a new block, and leaves `block` without a terminator.
fn split_after(function: &mut Function, block: Block, index: usize) -> Block {
    let data = &mut function[block];
    let rest = BlockData {
        params: Vec::new(),
        insts: data.insts.split_off(index + 1),
        terminator: std::mem::take(&mut data.terminator),
        cold: data.cold,
        runs: data.runs,
    };
    function.blocks.push(rest)
}

/// Replaces the call at `index` by the body of `callee`, which must be tidy. Earlier instructions keep their indices.
pub fn inline(function: &mut Function, block: Block, index: usize, callee: &Function) {
    let after = split_after(function, block, index);
    let call = function[block].insts.remove(index);
    let mut handler = None;
    if let Terminator::Try { normal, landing } = function[after].terminator
        && function[after].insts.is_empty()
    {
        function[after].terminator = Terminator::Jump(normal, Args::new());
        make_handler(function, landing);
        handler = Some(landing);
    }
    let (args, call_pos) = (std::mem::take(&mut function[call].args), function[call].pos);
    if function[call].kind.is_some() {
        function[call].op = Op::Param;
        function[after].params.push(call);
    }

    let (first_value, first_block, first_pos) = (function.insts.len(), function.blocks.len(), function.positions.len());
    let value = |old: &Value| Value::new(first_value + old.index());
    let pos = |old: Pos| Pos::new(first_pos + old.index());
    for position in callee.positions.values() {
        function.positions.push(Position { caller: Some(position.caller.map_or(call_pos, pos)), ..*position });
    }
    for inst in callee.insts.values() {
        function.insts.push(Inst { args: inst.args.iter().map(value).collect(), pos: pos(inst.pos), ..inst.clone() });
    }
    for data in callee.blocks.values() {
        let mut terminator = data.terminator.clone();
        terminator.operands_mut().iter_mut().for_each(|operand| *operand = value(operand));
        terminator.map_successors(|old| Block::new(first_block + old.index()));
        let terminator = match (terminator, handler) {
            (Terminator::Return(result), _) => Terminator::Jump(after, result.into_iter().collect()),
            (Terminator::Throw(exception), Some(handler)) => Terminator::Jump(handler, Args::from_slice(&[exception])),
            (other, _) => other,
        };
        let (params, insts) = (data.params.iter().map(value).collect(), data.insts.iter().map(value).collect());
        let runs = data.runs.zip(function[block].runs).map(|(own, of_call)| own * of_call);
        function.blocks.push(BlockData { params, insts, terminator, cold: data.cold, runs });
    }
    function[block].terminator = Terminator::Jump(Block::new(first_block), args);
    if let Some(handler) = handler {
        for copied in (first_block..function.blocks.len()).map(Block::new) {
            route_exceptions(function, copied, handler);
        }
    }
}

/// Replaces any instruction by a snippet, as [`inline`] does for a call. The snippet gets no frame of its own in stack
/// traces.
pub fn expand(function: &mut Function, block: Block, index: usize, snippet: &Function) {
    let (pos, first) = (function[function[block].insts[index]].pos, function.insts.len());
    inline(function, block, index, snippet);
    function.insts.values_mut().skip(first).for_each(|inst| inst.pos = pos);
}

/// Gives each instruction of the block that could throw out of the function an edge to `handler`, which takes the
/// exception as its parameter.
fn route_exceptions(function: &mut Function, block: Block, handler: Block) {
    let has_own_handler = matches!(function[block].terminator, Terminator::Try { .. });
    for index in (0..function[block].insts.len() - usize::from(has_own_handler)).rev() {
        if function[function[block].insts[index]].op.can_throw() {
            let normal = split_after(function, block, index);
            function[block].terminator = Terminator::Try { normal, landing: add_landing(function, handler) };
        }
    }
}

/// Turns a landing block into one that takes the exception as a parameter, so that several edges can lead to it.
pub(crate) fn make_handler(function: &mut Function, landing: Block) {
    let exception = function[landing].insts.remove(0);
    function[exception].op = Op::Param;
    function[landing].params.push(exception);
}

pub(crate) fn add_landing(function: &mut Function, handler: Block) -> Block {
    let landing = function.add_block();
    let exception = function.append(landing, Op::Caught, &[], Some(Kind::Ref), Function::START);
    function[landing].terminator = Terminator::Jump(handler, Args::from_slice(&[exception]));
    landing
}
