//! Names, the types of values, and access flags.

use alloc::sync::Arc;

pub type Name = Arc<str>;

/// The type of a value on the operand stack or in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Ref,
    /// Sixteen bytes of array elements. Only the optimizer makes such values.
    Vector,
}

impl Kind {
    /// Whether the JVM gives the value two local variable slots.
    pub fn is_wide(self) -> bool {
        matches!(self, Kind::Long | Kind::Double)
    }
}

/// The type of a value in a field or an array element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Ref,
}

impl Storage {
    pub fn kind(self) -> Kind {
        match self {
            Storage::Boolean | Storage::Byte | Storage::Char | Storage::Short | Storage::Int => Kind::Int,
            Storage::Long => Kind::Long,
            Storage::Float => Kind::Float,
            Storage::Double => Kind::Double,
            Storage::Ref => Kind::Ref,
        }
    }

    pub fn size(self) -> u32 {
        match self {
            Storage::Boolean | Storage::Byte => 1,
            Storage::Char | Storage::Short => 2,
            Storage::Int | Storage::Float => 4,
            Storage::Long | Storage::Double => 8,
            Storage::Ref => rimage_abi::object::REFERENCE_SIZE,
        }
    }
}

/// A declared type, named without being loaded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub storage: Storage,
    /// As in [`Class::name`]: `java/lang/String`, `[I` or `int`.
    pub name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Int(i32),
    Long(i64),
    /// The bits of a `float`.
    Float(u32),
    /// The bits of a `double`.
    Double(u64),
}

impl Number {
    pub fn kind(self) -> Kind {
        match self {
            Number::Int(_) => Kind::Int,
            Number::Long(_) => Kind::Long,
            Number::Float(_) => Kind::Float,
            Number::Double(_) => Kind::Double,
        }
    }
}

/// Access flags, with the class file's bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

impl Flags {
    pub const PUBLIC: Flags = Flags(0x0001);
    pub const PRIVATE: Flags = Flags(0x0002);
    pub const PROTECTED: Flags = Flags(0x0004);
    pub const STATIC: Flags = Flags(0x0008);
    pub const FINAL: Flags = Flags(0x0010);
    pub const SYNCHRONIZED: Flags = Flags(0x0020);
    pub const VOLATILE: Flags = Flags(0x0040);
    pub const VARARGS: Flags = Flags(0x0080);
    pub const TRANSIENT: Flags = Flags(0x0080);
    pub const NATIVE: Flags = Flags(0x0100);
    pub const INTERFACE: Flags = Flags(0x0200);
    pub const ABSTRACT: Flags = Flags(0x0400);
    pub const SYNTHETIC: Flags = Flags(0x1000);
    pub const ANNOTATION: Flags = Flags(0x2000);
    pub const ENUM: Flags = Flags(0x4000);

    /// Whether any of the given flags is set.
    pub fn has(self, flags: Flags) -> bool {
        self.0 & flags.0 != 0
    }
}

impl core::ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}
