//! Recognizes a string that one method puts together in a `StringBuilder`, as a concatenation does.

use rimage_ir::{Function, Op, Terminator, Value};
use rimage_universe::well_known::class;
use rimage_universe::{Storage, Universe};

pub enum Piece {
    Text(Value),
    Character(Value),
    /// An `int` or a `long`.
    Number,
}

/// The pieces of a new string, if it copies a builder that is filled without branches and used for nothing else.
///
/// The simplifier has inlined the builder's constructor and its `toString`, so the code touches the builder's fields.
pub fn pieces(universe: &Universe, function: &Function, string: Value) -> Option<Vec<Piece>> {
    let placed = || function.blocks.values().flat_map(|block| &block.insts).copied();
    let is_call = |value: Value, owner: &str, name: &str| match function[value].op {
        Op::Call(callee) => *universe[callee].name == *name && *universe[universe[callee].owner].name == *owner,
        _ => false,
    };
    let copy = placed().find(|&it| is_call(it, class!(String), "<init>") && function[it].args[0] == string)?;
    let builder = *function[copy].args.get(1)?;
    if !matches!(function[builder].op, Op::New(class) if *universe[class].name == *class!(StringBuilder)) {
        return None;
    }
    let is_fill = |it: Value| ["append", "<init>"].iter().any(|name| is_call(it, class!(AbstractStringBuilder), name));
    let before_copy = straight_line(function, builder)?.into_iter().take_while(|&it| it != copy);
    let fills: Vec<Value> = before_copy.filter(|&it| is_fill(it) && function[it].args[0] == builder).collect();

    // `append` returns the builder, so a use of its result is a use of the builder.
    let is_builder = |value: &Value| *value == builder || fills.contains(value);
    let is_harmless = |value: Value| match function[value].op {
        Op::PutField(field) => &*universe[field].name != "count" && !is_builder(&function[value].args[1]),
        Op::GetField(field) => &*universe[field].name == "count",
        _ => value == copy || fills.contains(&value),
    };
    if placed().any(|it| function[it].args.iter().any(is_builder) && !is_harmless(it))
        || function.blocks.values().any(|block| block.terminator.operands().iter().any(is_builder))
    {
        return None;
    }
    let mut pieces = Vec::new();
    for fill in fills {
        let (Op::Call(callee), &[_, argument]) = (function[fill].op, &function[fill].args[..]) else { return None };
        pieces.push(match universe[callee].params[0].storage {
            Storage::Int if &*universe[callee].name == "<init>" => continue,
            Storage::Int | Storage::Long => Piece::Number,
            Storage::Char => Piece::Character(argument),
            Storage::Ref => Piece::Text(argument),
            _ => return None,
        });
    }
    Some(pieces)
}

/// The instructions from this one up to the next branch or merge.
fn straight_line(function: &Function, start: Value) -> Option<Vec<Value>> {
    let mut block = function.blocks.values().find(|block| block.insts.contains(&start))?;
    let mut line: Vec<Value> = block.insts.iter().copied().skip_while(|&it| it != start).collect();
    while let Terminator::Try { normal, .. } = block.terminator {
        if function.blocks.values().filter(|it| it.terminator.successors().contains(&normal)).count() > 1 {
            break;
        }
        block = &function[normal];
        line.extend(&block.insts);
    }
    Some(line)
}
