//! The IR's operations, each with its operands and its effects. A list in brackets gives the operands in order.
//!
//! An operation never checks its operands. A separate [`Check`] before it does.

use cranelift_entity::entity_impl;
use rimage_universe::{Arith, ClassId, Cond, FieldId, Helper, Kind, Literal, MethodId, Storage, StringId};

/// An object in the build-time heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjId(u32);
entity_impl!(ObjId, "obj");

/// A value known at build time. Values narrower than `int` are held as the JVM loads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Const {
    Int(i32),
    Long(i64),
    /// The bits of a `float`.
    Float(u32),
    /// The bits of a `double`.
    Double(u64),
    Null,
    Object(ObjId),
}

impl Const {
    pub fn zero(kind: Kind) -> Const {
        match kind {
            Kind::Int => Const::Int(0),
            Kind::Long => Const::Long(0),
            Kind::Float => Const::Float(0),
            Kind::Double => Const::Double(0),
            Kind::Ref => Const::Null,
            Kind::Vector => unreachable!("a vector is never constant"),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Const::Int(_) => Kind::Int,
            Const::Long(_) => Kind::Long,
            Const::Float(_) => Kind::Float,
            Const::Double(_) => Kind::Double,
            Const::Null | Const::Object(_) => Kind::Ref,
        }
    }

    pub fn is_zero(self) -> bool {
        self == Const::zero(self.kind())
    }

    pub fn object(self) -> Option<ObjId> {
        if let Const::Object(object) = self { Some(object) } else { None }
    }
}

/// A condition that the JVM tests before an operation. If the test fails, a Java helper throws the exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// `[ref]`
    NonNull,
    /// `[index, length]`, compared as unsigned numbers.
    Bounds,
    /// `[divisor]`, an `Int` or a `Long`.
    NonZero,
    /// `[length]`
    NonNegative,
    /// `[array, value]`: the value must be null or fit the array's element type. The array is not null.
    Store,
    /// `[ref, mirror]`: the reference must be null or an instance of the class. The class's mirror is passed to the
    /// helper.
    Cast(ClassId),
    /// `[ref, mirror]`: as `Cast`, for the receiver of an interface call.
    Implements(ClassId),
}

impl Check {
    /// Returns the helper that throws, and the range of the check's operands that it takes.
    pub fn failure(self) -> (Helper, std::ops::Range<usize>) {
        match self {
            Check::NonNull => (Helper::ThrowNullPointer, 0..0),
            Check::Bounds => (Helper::ThrowOutOfBounds, 0..2),
            Check::NonZero => (Helper::ThrowDivisionByZero, 0..0),
            Check::NonNegative => (Helper::ThrowNegativeSize, 0..1),
            Check::Store => (Helper::ThrowArrayStore, 1..2),
            Check::Cast(_) => (Helper::ThrowClassCast, 0..2),
            Check::Implements(_) => (Helper::ThrowNotImplemented, 0..2),
        }
    }
}

/// A pure function of one value. The result has the operand's kind unless stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    /// Java's conversion between numeric kinds.
    Convert(Kind),
    /// Truncates an `Int` to a narrower type, and extends it again. `Boolean` keeps the lowest bit.
    Narrow(Storage),
    /// The same bits as another kind.
    Reinterpret(Kind),
    /// This operation takes only floating-point values, as do `Sqrt`, `Floor`, `Ceil` and `Rint`.
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Rint,
    /// The result is an `Int`, as it is for `LeadingZeros` and `TrailingZeros`.
    BitCount,
    LeadingZeros,
    TrailingZeros,
    ReverseBytes,
}

/// A pure function of two values of one kind, for which bytecode has no instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// As `Math.min`, for every numeric kind.
    Min,
    Max,
    /// The upper half of the product of two `Long`s.
    MulHigh,
    MulHighUnsigned,
}

/// An operation on a vector, which does to each lane what the scalar operation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// `[array, index]`: loads so many consecutive elements into the lowest lanes, starting at the index.
    Load(u8),
    /// `[array, index, vector]`
    Store(u8),
    /// `[base, offset]`, as for [`Op::RawLoad`].
    RawLoad,
    /// `[base, offset, vector]`
    RawStore,
    /// `[array]`: loads the vector at this offset of an array that is complete, and never changes again.
    Frozen(u8),
    /// `[scalar]`: puts the value, truncated, into every lane.
    Splat,
    /// A constant vector in which each lane holds its own index.
    Numbers,
    /// `[vector]`: returns one lane of four or eight bytes.
    Extract(u8),
    /// `[a, b]`. The count of a shift is a scalar `Int`.
    Arith(Arith),
    Unary(Unary),
    Binary(Binary),
    FusedMultiplyAdd,
    /// `[a, b]`: sets all the bits of each lane in which the condition holds.
    Compare(Cond),
    /// `[mask, a, b]`: takes the lanes of `a` where the mask has its bits set, and the others from `b`.
    Select,
    /// `[vector]`: makes integer lanes of twice the size from those of the low half.
    SignExtend,
    ZeroExtend,
    /// `[vector]`: makes integer lanes of half the size, in the low half.
    Truncate,
    /// `[vector]`: converts between `int`, `float` and `double`. Lanes of half the size lie in the low half.
    Convert(Kind),
}

impl Lanes {
    /// The size of a vector in bytes.
    pub const SIZE: u32 = 16;

    pub fn accesses_memory(self) -> bool {
        matches!(self, Lanes::Load(_) | Lanes::Store(_) | Lanes::RawLoad | Lanes::RawStore | Lanes::Frozen(_))
    }

    /// The scalar form of arithmetic.
    pub fn scalar(self) -> Option<Op> {
        match self {
            Lanes::Arith(arith) => Some(Op::Arith(arith)),
            Lanes::Binary(binary) => Some(Op::Binary(binary)),
            _ => None,
        }
    }
}

/// The memory ordering of a raw access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Plain,
    /// For stores only. Earlier accesses stay before the store, but a later load may overtake it.
    Release,
    Volatile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A constant belongs to no block, and so is available everywhere.
    Const(Const),
    /// A string literal, which belongs to no block. Simplification turns it into a constant.
    String(StringId),
    /// A class literal, which belongs to no block. Simplification turns it into a constant.
    Mirror(ClassId),
    /// A parameter of a block; those of the entry block are the method's arguments.
    Param,
    /// The exception that was thrown. This is the first instruction of a landing block, and appears nowhere else.
    Caught,

    /// `[a, b]`, as in Java: `MIN / -1` wraps, and a shift count is an `Int` that gets masked.
    Arith(Arith),
    Unary(Unary),
    Binary(Binary),
    /// `[a, b, c]`: `a * b + c`, rounded once.
    FusedMultiplyAdd,
    /// `[a, b]`, both of the same kind. The result is 0 or 1.
    Compare(Cond),
    /// `[a, b]`. The result is -1, 0 or 1, or the value `nan` if the operands are unordered.
    ThreeWay {
        nan: i8,
    },
    /// `[condition, if_not_zero, if_zero]`
    Select,

    Check(Check),
    /// `[ref]`. The result is 0 or 1, and 0 for null.
    InstanceOf(ClassId),
    /// `[object]`: tests whether the object has exactly this class.
    HasClass(ClassId),
    /// `[object]`: returns the mirror of the object's class, which is its `Class` object.
    GetClass,
    /// `[sub, super]`, both mirrors of reference types.
    IsSubtype,

    /// Allocates a zeroed instance.
    New(ClassId),
    /// `[length]`: allocates an array. The class is the array's, and not the element's.
    NewArray(ClassId),
    /// `[mirror, length]`: allocates an array whose class is known only at run time.
    NewArrayOf,
    /// `[mirror]`: allocates an instance whose class is known only at run time.
    NewOf,
    /// `[object]`: a shallow copy of an instance or an array, with a fresh header.
    Clone,

    /// `[object]`. This access and the next three are volatile if the field is.
    GetField(FieldId),
    /// `[object, value]`. The value is already narrowed to the field's type.
    PutField(FieldId),
    GetStatic(FieldId),
    /// `[value]`
    PutStatic(FieldId),
    /// `[array]`
    ArrayLength,
    /// `[array, index]`. `Byte` also stands for `boolean` elements.
    ArrayLoad(Storage),
    /// `[array, index, value]`; truncates the value.
    ArrayStore(Storage),
    /// `[base, offset]`. A null base makes the `Long` offset a native address. A plain access may be unaligned.
    RawLoad(Storage, Order),
    /// `[base, offset, value]`
    RawStore(Storage, Order),
    /// `[base, offset, expected, new]`: a compare-and-exchange of an `Int`, `Long` or `Ref`, which returns the value
    /// that it found.
    RawExchange(Storage),
    /// A vector operation, and the type of its lanes.
    Vector(Lanes, Storage),
    /// `[inputs, reductions, iterations]`: runs one of the function's `wide_loops` on larger vectors, if the CPU
    /// has them and that pays. The result says whether it has.
    WideLoop(u16),
    /// The parts of a reduction of the wide loop that has just run.
    WideSum(u8),
    /// A full memory barrier.
    Fence,
    /// As `Fence`, except that a later load may overtake an earlier store.
    WeakFence,
    /// `[ref]`: keeps the object reachable up to this point.
    KeepAlive,

    /// Initializes the class unless its initialization has begun. The optimizer lowers this to a test and a call.
    Initialize(ClassId),
    /// `[object]`. This operation and `MonitorExit` become calls at the end of the analysis.
    MonitorEnter,
    MonitorExit,

    /// `[arguments]`: a direct call. A receiver comes first.
    Call(MethodId),
    /// `[receiver, arguments]`: calls the implementation that the receiver's class selects for the method.
    CallVirtual(MethodId),
    /// `[arguments]`: calls the function of the Rust runtime that the method imports. It never throws.
    CallImport(MethodId),
    /// `[entry, arguments]`: calls the method that has this entry in an open image. The operands are those of the
    /// method that the operation names.
    CallEntry(MethodId),
}

impl From<Literal> for Op {
    fn from(literal: Literal) -> Op {
        match literal {
            Literal::Int(value) => Op::Const(Const::Int(value)),
            Literal::Long(value) => Op::Const(Const::Long(value)),
            Literal::Float(bits) => Op::Const(Const::Float(bits)),
            Literal::Double(bits) => Op::Const(Const::Double(bits)),
            Literal::Null => Op::Const(Const::Null),
            Literal::String(string) => Op::String(string),
            Literal::Class(class) => Op::Mirror(class),
        }
    }
}

/// A pattern for the operations whose result depends only on their operands' bits. Unlike a predicate, it keeps a
/// `match` exhaustive.
#[macro_export]
macro_rules! arithmetic {
    () => {
        $crate::Op::Arith(_)
            | $crate::Op::Unary(_)
            | $crate::Op::Binary(_)
            | $crate::Op::Compare(_)
            | $crate::Op::ThreeWay { .. }
            | $crate::Op::Select
            | $crate::Op::FusedMultiplyAdd
    };
}

impl Op {
    /// Whether the operation is a constant or a literal, which belongs to no block.
    pub fn is_floating(self) -> bool {
        matches!(self, Op::Const(_) | Op::String(_) | Op::Mirror(_))
    }

    /// Whether the result depends only on the operands, and the operation has no side effect.
    pub fn is_pure(self) -> bool {
        use Op::*;
        if let Vector(lanes, _) = self {
            return !lanes.accesses_memory();
        }
        matches!(
            self,
            Arith(_)
                | Unary(_)
                | Binary(_)
                | FusedMultiplyAdd
                | Compare(_)
                | ThreeWay { .. }
                | Select
                | InstanceOf(_)
                | HasClass(_)
                | GetClass
                | IsSubtype
                | ArrayLength
        )
    }

    pub fn is_call(self) -> bool {
        matches!(self, Op::Call(_) | Op::CallVirtual(_) | Op::CallImport(_) | Op::CallEntry(_))
    }

    pub fn allocates(self) -> bool {
        matches!(self, Op::New(_) | Op::NewArray(_) | Op::NewArrayOf | Op::NewOf | Op::Clone)
    }

    pub fn can_throw(self) -> bool {
        use Op::*;
        self.allocates()
            || matches!(
                self,
                Check(_) | Initialize(_) | MonitorEnter | MonitorExit | Call(_) | CallVirtual(_) | CallEntry(_)
            )
    }

    /// The Java helper that the operation may call.
    pub fn helper(self) -> Option<Helper> {
        match self {
            Op::Check(check) => Some(check.failure().0),
            Op::MonitorEnter => Some(Helper::MonitorEnter),
            Op::MonitorExit => Some(Helper::MonitorExit),
            _ if self.allocates() => Some(Helper::ThrowOutOfMemory),
            _ => None,
        }
    }
}
