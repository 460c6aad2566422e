//! The universe's descriptions of linked classes, methods and fields.

use std::sync::Arc;

use cranelift_entity::entity_impl;

/// A class, interface, array type or primitive type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(u32);
entity_impl!(ClassId, "class");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(u32);
entity_impl!(MethodId, "method");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(u32);
entity_impl!(FieldId, "field");

/// A string literal. Equal literals have equal ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StringId(u32);
entity_impl!(StringId, "string");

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
pub enum Shape {
    Instance,
    Interface,
    Array {
        component: ClassId,
        element: Storage,
    },
    /// A primitive type, where `None` is `void`.
    Primitive(Option<Storage>),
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

impl std::ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

/// An annotation without values that directs the compiler, from the JDK or from `rimage.rt.annotate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// On a field: once it is not zero it never changes.
    Stable,
    /// On a field: its value is known only at run time. It is never folded, even if final, and the analysis assumes any
    /// value.
    RunDependent,
    /// On a field: the image holds zero, whatever was stored at build time.
    Reset,
    ForceInline,
    DontInline,
    /// On a method: stack traces leave it out.
    Hidden,
    CallerSensitive,
    /// On a method: it has no stack overflow check, so it must use little stack.
    NoStackCheck,
    /// On a field or method: a library's substitution makes it differ between the builder and the image.
    Patched,
    /// On a field: a feature computes its value in the image.
    Transformed,
    /// On a method: it is static but stands for an instance method, so a call checks its first argument for null.
    TakesReceiver,
    /// On a method: its class file declares it native, and a substitution has given it a body.
    WasNative,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks(u16);

impl Marks {
    pub fn has(self, mark: Mark) -> bool {
        self.0 & 1 << mark as u16 != 0
    }

    pub fn add(&mut self, mark: Mark) {
        self.0 |= 1 << mark as u16;
    }

    pub fn remove(&mut self, mark: Mark) {
        self.0 &= !(1 << mark as u16);
    }
}

/// Where a class came from. A synthetic class has its host's origin, and an array type its element's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Jdk {
        module: Name,
    },
    /// The Java half of the runtime.
    Runtime,
    Application,
}

/// A nested class's entry in its own `InnerClasses` attribute.
#[derive(Clone, Debug)]
pub struct Nesting {
    /// The declaring class of a member class.
    pub outer: Option<Name>,
    /// The enclosing class of a local or anonymous class.
    pub enclosing: Option<Name>,
    /// `None` for an anonymous class.
    pub simple_name: Option<Name>,
    pub flags: Flags,
}

#[derive(Clone, Debug)]
pub struct Class {
    /// The internal name: `java/lang/String`, `[Ljava/lang/String;` or `int`.
    pub name: Name,
    pub shape: Shape,
    pub flags: Flags,
    pub origin: Origin,
    /// `Object` for interfaces and arrays; `None` for `Object` and primitives.
    pub superclass: Option<ClassId>,
    /// Direct superinterfaces, in declaration order.
    pub interfaces: Vec<ClassId>,
    /// The declared fields, including static ones.
    pub fields: Vec<FieldId>,
    pub methods: Vec<MethodId>,
    /// The size with the header, rounded up to the object alignment. Zero unless the shape is `Instance`.
    pub instance_size: u32,
    pub source_file: Option<Name>,
    pub nesting: Option<Nesting>,
    pub nest_host: Option<Name>,
    pub is_record: bool,
    /// Whether this is a hidden class, such as a lambda's.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Int(i32),
    Long(i64),
    /// The bits of a `float`.
    Float(u32),
    /// The bits of a `double`.
    Double(u64),
    Null,
    String(StringId),
    Class(ClassId),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub owner: ClassId,
    pub name: Name,
    pub ty: Type,
    pub flags: Flags,
    pub marks: Marks,
    /// The offset from the start of the object. Zero for a static field.
    pub offset: u32,
    /// A static field's `ConstantValue`.
    pub constant: Option<Literal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutability {
    Constant,
    /// Constant once it is not zero.
    Stable,
    /// Final, but reflection, JNI and `Unsafe` may set the field. Only the analysis can tell whether they reach it.
    Reflective,
    Mutable,
}

impl Mutability {
    /// Whether the declaration alone allows the field's value to be constant-folded.
    pub fn may_fold(self) -> bool {
        matches!(self, Mutability::Constant | Mutability::Stable)
    }

    /// Whether the declaration alone says that the field will always hold the value that it has now.
    pub fn keeps(self, is_zero: bool) -> bool {
        self == Mutability::Constant || self == Mutability::Stable && !is_zero
    }
}

/// How compiled code calls a function of the Rust runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallKind {
    /// The function never collects garbage. A reference argument arrives as the object's address.
    Leaf,
    /// The function may block or collect garbage, so it takes only primitives.
    Transition,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub symbol: Name,
    pub kind: CallKind,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub owner: ClassId,
    pub name: Name,
    pub descriptor: Name,
    /// The parameter types, without the receiver.
    pub params: Vec<Type>,
    pub result: Option<Type>,
    pub flags: Flags,
    pub marks: Marks,
    /// Set for a native method that the Rust runtime implements.
    pub import: Option<Import>,
}

impl Method {
    pub fn is_static(&self) -> bool {
        self.flags.has(Flags::STATIC)
    }

    /// The kinds of the arguments, the receiver first.
    pub fn argument_kinds(&self) -> impl Iterator<Item = Kind> {
        let receiver = (!self.is_static()).then_some(Kind::Ref);
        receiver.into_iter().chain(self.params.iter().map(|param| param.storage.kind()))
    }

    pub fn result_kind(&self) -> Option<Kind> {
        self.result.as_ref().map(|result| result.storage.kind())
    }
}
