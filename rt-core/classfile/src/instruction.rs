//! The JVM's instructions, with their references still symbolic.

use crate::prelude::*;
use crate::{Dynamic, FieldAccess, Invoke, Kind, MemberRef, Name, Number, Storage, Type};

/// The index of an instruction in its method.
pub type Label = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
}

/// A comparison. With a NaN operand only `Ne` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

/// The operand stack instructions, which count a `long` or `double` as two entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

impl Shuffle {
    /// Returns how many slots the instruction takes from the top of the stack, and how many slots it moves them past.
    pub fn slots(self) -> (usize, usize) {
        match self {
            Shuffle::Pop | Shuffle::Dup => (1, 0),
            Shuffle::Pop2 | Shuffle::Dup2 => (2, 0),
            Shuffle::DupX1 | Shuffle::Swap => (1, 1),
            Shuffle::DupX2 => (1, 2),
            Shuffle::Dup2X1 => (2, 1),
            Shuffle::Dup2X2 => (2, 2),
        }
    }
}

/// An instruction that needs no linking.
#[derive(Clone, Debug, PartialEq)]
pub enum Plain {
    Nop,
    Null,
    Number(Number),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i32),
    Shuffle(Shuffle),
    Arith(Kind, Arith),
    Negate(Kind),
    Convert {
        from: Kind,
        to: Kind,
    },
    /// `i2b`, `i2c` and `i2s`.
    Narrow(Storage),
    /// `lcmp`, `fcmpl`, `fcmpg`, `dcmpl` and `dcmpg`. `nan` is the result for unordered operands.
    ThreeWay {
        kind: Kind,
        nan: i8,
    },
    /// Compares one `Int` with zero, or one `Ref` with null.
    IfZero(Kind, Cond, Label),
    /// Compares two values of kind `Int` or `Ref`.
    If(Kind, Cond, Label),
    Goto(Label),
    Switch {
        cases: Box<[(i32, Label)]>,
        default: Label,
    },
    Return(Option<Kind>),
    Throw,
    ArrayLength,
    /// `Storage::Byte` also stands for `boolean` elements.
    ArrayLoad(Storage),
    ArrayStore(Storage),
    MonitorEnter,
    MonitorExit,
}

#[derive(Clone, Debug)]
pub enum Op {
    Plain(Plain),
    /// The pool index of a constant, and its type.
    Ldc(u16, Type),
    Field(FieldAccess, MemberRef),
    Invoke(Invoke, MemberRef),
    InvokeDynamic(Dynamic),
    New(Name),
    /// The array's type, and how many of its dimensions get a length.
    NewArray(Type, u8),
    CheckCast(Name),
    InstanceOf(Name),
    Jsr(Label),
    Ret(u16),
}

impl Op {
    pub fn for_each_label(&mut self, mut visit: impl FnMut(&mut Label)) {
        match self {
            Op::Jsr(label) | Op::Plain(Plain::IfZero(_, _, label) | Plain::If(_, _, label) | Plain::Goto(label)) => {
                visit(label)
            }
            Op::Plain(Plain::Switch { cases, default }) => {
                cases.iter_mut().map(|(_, label)| label).chain([default]).for_each(visit)
            }
            _ => {}
        }
    }

    /// The targets of a jump or switch.
    pub fn targets(&self) -> Vec<Label> {
        let mut targets = Vec::new();
        if matches!(self, Op::Plain(_) | Op::Jsr(_)) {
            self.clone().for_each_label(|label| targets.push(*label));
        }
        targets
    }

    /// Whether control may pass to the next instruction. A subroutine call returns there.
    pub fn falls_through(&self) -> bool {
        !matches!(self, Op::Ret(_) | Op::Plain(Plain::Goto(_) | Plain::Switch { .. } | Plain::Return(_) | Plain::Throw))
    }
}
