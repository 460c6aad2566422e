//! The universe's descriptions of linked classes, methods and fields.

use cranelift_entity::entity_impl;
pub use rimage_classfile::{Flags, Kind, Name, Nesting, Number, Storage, Type};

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
    /// On a method: it is inlined wherever its first argument is constant.
    Unfolded,
    /// On an import: it writes only what a plain store through `Unsafe` could, and orders no access.
    Kernel,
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

impl From<Number> for Literal {
    fn from(number: Number) -> Literal {
        match number {
            Number::Int(value) => Literal::Int(value),
            Number::Long(value) => Literal::Long(value),
            Number::Float(bits) => Literal::Float(bits),
            Number::Double(bits) => Literal::Double(bits),
        }
    }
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
