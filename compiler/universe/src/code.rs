//! Linked bytecode: references are ids, `invokedynamic` and subroutines are gone, and the types are checked.

use rimage_classfile::Plain;
pub use rimage_classfile::{Arith, Cond, Label, Shuffle};

use crate::{ClassId, FieldId, Kind, Literal, MethodId, Storage, StringId};

/// Selects one of a method's two bodies. They differ only if a substitution applies to just one phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Build,
    Run,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub insns: Vec<Insn>,
    /// The source line of each instruction, 0 where unknown.
    pub lines: Vec<u16>,
    /// The byte offset of each instruction in its class file. Empty for code that HotSpot does not have.
    pub offsets: Vec<u16>,
    /// The exception handlers, in order of precedence.
    pub handlers: Vec<Handler>,
    /// The number of local variable slots. A `long` or `double` takes two.
    pub max_locals: u16,
    /// Whether the body holds the monitor of its receiver or class.
    pub synchronized: bool,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub start: Label,
    /// The first instruction that the handler does not cover.
    pub end: Label,
    pub target: Label,
    /// `None` catches everything.
    pub class: Option<ClassId>,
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
    GetField(FieldId),
    PutField(FieldId),
    /// Initializes the field's class. `PutStatic`, `InvokeStatic` and `New` likewise initialize their classes.
    GetStatic(FieldId),
    PutStatic(FieldId),
    InvokeStatic(MethodId),
    /// A call whose target is known: constructors, private, final and `super` methods.
    InvokeDirect(MethodId),
    InvokeVirtual(MethodId),
    /// An interface call. It must check that the receiver implements the interface, which the verifier does not prove.
    InvokeInterface {
        interface: ClassId,
        method: MethodId,
    },
    /// Calls a method's [`crate::Import`]. It occurs only in that method's own body.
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
    /// Initializes a class. It occurs only in synthetic code.
    Initialize(ClassId),
    /// An instruction that failed to link. `thrower` takes the message and throws; control does not continue.
    Fail {
        thrower: MethodId,
        message: StringId,
    },
}

impl From<Plain> for Insn {
    fn from(plain: Plain) -> Insn {
        match plain {
            Plain::Nop => Insn::Nop,
            Plain::Null => Insn::Const(Literal::Null),
            Plain::Number(number) => Insn::Const(number.into()),
            Plain::Load(kind, slot) => Insn::Load(kind, slot),
            Plain::Store(kind, slot) => Insn::Store(kind, slot),
            Plain::Increment(slot, step) => Insn::Increment(slot, step),
            Plain::Shuffle(shuffle) => Insn::Shuffle(shuffle),
            Plain::Arith(kind, arith) => Insn::Arith(kind, arith),
            Plain::Negate(kind) => Insn::Negate(kind),
            Plain::Convert { from, to } => Insn::Convert { from, to },
            Plain::Narrow(storage) => Insn::Narrow(storage),
            Plain::ThreeWay { kind, nan } => Insn::ThreeWay { kind, nan },
            Plain::IfZero(kind, cond, label) => Insn::IfZero(kind, cond, label),
            Plain::If(kind, cond, label) => Insn::If(kind, cond, label),
            Plain::Goto(label) => Insn::Goto(label),
            Plain::Switch { cases, default } => Insn::Switch { cases, default },
            Plain::Return(kind) => Insn::Return(kind),
            Plain::Throw => Insn::Throw,
            Plain::ArrayLength => Insn::ArrayLength,
            Plain::ArrayLoad(storage) => Insn::ArrayLoad(storage),
            Plain::ArrayStore(storage) => Insn::ArrayStore(storage),
            Plain::MonitorEnter => Insn::MonitorEnter,
            Plain::MonitorExit => Insn::MonitorExit,
        }
    }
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
