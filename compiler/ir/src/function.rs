//! A method's body, as blocks of instructions in SSA form.
//!
//! Only a `Jump` passes arguments, so the target of any other terminator has no parameters. An exception leaves the
//! function unless the instruction that throws it is the last of a block that ends in `Try`.

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};
use rimage_universe::{Kind, MethodId};
use smallvec::{SmallVec, smallvec};

use crate::{Const, Fact, LaneSteps, Op};

/// An instruction, and its result if it has one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

/// An index into [`Function::positions`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pos(u32);
entity_impl!(Pos, "pos");

/// A source position, which is also one frame of a stack trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub method: MethodId,
    /// The line number, or 0 if it is unknown.
    pub line: u16,
    /// For a null check, the byte offset of the bytecode instruction that the exception's message describes.
    pub checked_offset: Option<u16>,
    /// The position of the call at which `method` was inlined. It always has a lower index than this position.
    pub caller: Option<Pos>,
}

pub type Args = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub args: Args,
    /// The kind of the result, or `None` if there is no result.
    pub kind: Option<Kind>,
    pub pos: Pos,
    /// What holds for the result wherever it is used.
    pub fact: Fact,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Terminator {
    Jump(Block, Args),
    /// Goes to `then` if the `Int` is not zero.
    If {
        condition: Value,
        then: Block,
        otherwise: Block,
    },
    Switch {
        key: Value,
        cases: Vec<(i32, Block)>,
        default: Block,
    },
    /// The block's last instruction can throw, and control then goes to `landing`. That block has no other predecessor,
    /// starts with `Caught`, and must not use the instruction's result.
    Try {
        normal: Block,
        landing: Block,
    },
    Return(Option<Value>),
    /// Throws an exception, which is not null, out of the function.
    Throw(Value),
    #[default]
    Unreachable,
}

impl Terminator {
    /// Returns the target of each edge, so a block may appear more than once.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            Terminator::Jump(target, _) => smallvec![*target],
            Terminator::If { then, otherwise, .. } => smallvec![*then, *otherwise],
            Terminator::Switch { cases, default, .. } => cases.iter().map(|case| case.1).chain([*default]).collect(),
            Terminator::Try { normal, landing } => smallvec![*normal, *landing],
            Terminator::Return(_) | Terminator::Throw(_) | Terminator::Unreachable => smallvec![],
        }
    }

    pub fn map_successors(&mut self, mut map: impl FnMut(Block) -> Block) {
        match self {
            Terminator::Jump(target, _) => *target = map(*target),
            Terminator::If { then: first, otherwise: second, .. }
            | Terminator::Try { normal: first, landing: second } => (*first, *second) = (map(*first), map(*second)),
            Terminator::Switch { cases, default, .. } => {
                cases.iter_mut().for_each(|case| case.1 = map(case.1));
                *default = map(*default);
            }
            Terminator::Return(_) | Terminator::Throw(_) | Terminator::Unreachable => {}
        }
    }

    pub fn operands(&self) -> &[Value] {
        match self {
            Terminator::Jump(_, args) => args,
            Terminator::If { condition: value, .. }
            | Terminator::Switch { key: value, .. }
            | Terminator::Return(Some(value))
            | Terminator::Throw(value) => std::slice::from_ref(value),
            Terminator::Try { .. } | Terminator::Return(None) | Terminator::Unreachable => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Terminator::Jump(_, args) => args,
            Terminator::If { condition: value, .. }
            | Terminator::Switch { key: value, .. }
            | Terminator::Return(Some(value))
            | Terminator::Throw(value) => std::slice::from_mut(value),
            Terminator::Try { .. } | Terminator::Return(None) | Terminator::Unreachable => &mut [],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
    /// Whether the block seldom runs. The optimizer's last pass sets this on every such block.
    pub cold: bool,
    /// How often the block runs for each call of the function, if a profile says so.
    pub runs: Option<f32>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub method: MethodId,
    /// This may include instructions that are no longer in any block.
    pub insts: PrimaryMap<Value, Inst>,
    /// This may include unreachable blocks.
    pub blocks: PrimaryMap<Block, BlockData>,
    pub positions: PrimaryMap<Pos, Position>,
    /// Set by the optimizer if the function's size matters more than its speed.
    pub optimizes_for_size: bool,
    /// The bodies that [`Op::WideLoop`] names. A function that has any is not inlined.
    pub wide_loops: Vec<LaneSteps>,
}

impl Function {
    /// The entry block. No edge leads to it.
    pub const ENTRY: Block = Block(0);
    /// The position of the method's first line.
    pub const START: Pos = Pos(0);

    /// A function with an empty entry block.
    pub fn new(method: MethodId, first_line: u16) -> Function {
        let (insts, blocks, positions, wide_loops) = Default::default();
        let mut function = Function { method, insts, blocks, positions, optimizes_for_size: false, wide_loops };
        function.positions.push(Position { method, line: first_line, checked_offset: None, caller: None });
        function.add_block();
        function
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_param(&mut self, block: Block, kind: Kind) -> Value {
        let param = self.create(Op::Param, &[], Some(kind), Function::START);
        self[block].params.push(param);
        param
    }

    /// Creates an instruction without adding it to a block.
    pub fn create(&mut self, op: Op, args: &[Value], kind: Option<Kind>, pos: Pos) -> Value {
        self.insts.push(Inst { op, args: Args::from_slice(args), kind, pos, fact: Fact::default() })
    }

    pub fn append(&mut self, block: Block, op: Op, args: &[Value], kind: Option<Kind>, pos: Pos) -> Value {
        let value = self.create(op, args, kind, pos);
        self[block].insts.push(value);
        value
    }

    pub fn constant(&mut self, constant: Const) -> Value {
        self.create(Op::Const(constant), &[], Some(constant.kind()), Function::START)
    }

    pub fn as_const(&self, value: Value) -> Option<Const> {
        if let Op::Const(constant) = self[value].op { Some(constant) } else { None }
    }

    /// The kind of an instruction that has a result.
    pub fn kind(&self, value: Value) -> Kind {
        self[value].kind.expect("an operand has a kind")
    }

    /// The frames of a stack trace at `pos`, innermost first.
    pub fn frames(&self, pos: Pos) -> impl Iterator<Item = Position> {
        std::iter::successors(Some(self.positions[pos]), |frame| Some(self.positions[frame.caller?]))
    }

    /// The number of instructions in blocks.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.insts.len()).sum()
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    fn index(&self, value: Value) -> &Inst {
        &self.insts[value]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block]
    }
}
