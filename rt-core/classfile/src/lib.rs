//! Parses class files and verifies their code (JVMS 4). It loads no class, and needs no operating system, so the
//! compiler and an open image accept the same files.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod annotation;
mod bytecode;
pub mod declaration;
mod descriptor;
mod file;
mod format;
mod instruction;
pub mod layout;
mod null_messages;
mod pool;
mod stack_map;
mod subroutines;
mod types;
pub mod verify;

pub use annotation::Annotations;
pub use bytecode::Bytecode;
pub use descriptor::{Malformed, PRIMITIVES, Primitive, Signature, package_of};
pub use file::{Bootstrap, Catch, ClassFile, CodeAttribute, Fault, Member, NEWEST_VERSION, Nesting};
pub use instruction::{Arith, Cond, Label, Op, Plain, Shuffle};
pub use null_messages::{NullMessage, NullMessages, Phrase};
pub use pool::{Behavior, Constant, Dynamic, FieldAccess, Invoke, MemberRef, Pool};
pub use types::{Flags, Kind, Name, Number, Storage, Type};

/// What `std` would bring into scope.
mod prelude {
    pub use alloc::boxed::Box;
    pub use alloc::string::{String, ToString};
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};
}

const OBJECT: &str = "java/lang/Object";
const STRING: &str = "java/lang/String";
const THROWABLE: &str = "java/lang/Throwable";
