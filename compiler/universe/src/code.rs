//! Linked bytecode: references are ids, `invokedynamic` and subroutines are gone, and the types are checked.

use crate::{ClassId, FieldId, Kind, Literal, MethodId, Storage, StringId};

/// Which of a method's two bodies is meant. They differ only under a run-time-only substitution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Build,
    Run,
}

/// An index into [`Code::insns`].
pub type Label = u32;

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub insns: Vec<Insn>,
    /// The source line of each instruction, 0 where unknown.
    pub lines: Vec<u16>,
    /// The byte offset of each instruction in its class file. Empty for code that HotSpot does not have.
    pub offsets: Vec<u16>,
    /// In order of precedence.
    pub handlers: Vec<Handler>,
    /// In JVM slots: a `long` or `double` takes two.
    pub max_locals: u16,
    /// Whether the body holds the monitor of its receiver or class.
    pub synchronized: bool,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub start: Label,
    /// Exclusive.
    pub end: Label,
    pub target: Label,
    /// `None` catches everything.
    pub class: Option<ClassId>,
}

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
    /// How many slots it takes from the top, and how many beneath those it moves them past.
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

#[derive(Clone, Debug, PartialEq)]
pub enum Insn {
    Nop,
    Const(Literal),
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
    /// `lcmp`, `fcmpl` and their kin; `nan` is the result for unordered operands.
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
    GetField(FieldId),
    PutField(FieldId),
    /// Initializes the field's owner, as do `PutStatic`, `InvokeStatic` and `New` for theirs.
    GetStatic(FieldId),
    PutStatic(FieldId),
    InvokeStatic(MethodId),
    /// A call whose target is known: constructors, private, final and `super` methods.
    InvokeDirect(MethodId),
    InvokeVirtual(MethodId),
    /// The receiver must implement the interface, which the type check does not prove.
    InvokeInterface {
        interface: ClassId,
        method: MethodId,
    },
    /// The call of a method's [`crate::Import`]; only that method's body holds one.
    InvokeImport(MethodId),
    New(ClassId),
    /// Takes the array's class. `multianewarray` becomes a call of a synthetic method.
    NewArray(ClassId),
    ArrayLength,
    /// `Storage::Byte` also stands for `boolean` elements.
    ArrayLoad(Storage),
    ArrayStore(Storage),
    CheckCast(ClassId),
    InstanceOf(ClassId),
    MonitorEnter,
    MonitorExit,
    /// Initializes a class; only synthetic code holds one.
    Initialize(ClassId),
    /// An instruction that failed to link. `thrower` takes the message and throws; control does not continue.
    Fail {
        thrower: MethodId,
        message: StringId,
    },
}

impl Insn {
    /// Visits the targets of a jump or switch.
    pub(crate) fn for_each_label(&mut self, mut visit: impl FnMut(&mut Label)) {
        match self {
            Insn::IfZero(_, _, label) | Insn::If(_, _, label) | Insn::Goto(label) => visit(label),
            Insn::Switch { cases, default } => {
                cases.iter_mut().map(|(_, label)| label).chain([default]).for_each(visit)
            }
            _ => {}
        }
    }
}
