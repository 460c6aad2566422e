//! Classes, methods and fields by id: parsing, substitution, linking, field offsets and synthetic code.
//!
//! Invariants:
//! - Substitutions apply while a class loads, so no later stage sees the class without them.
//! - Ids follow the order of `&mut` calls and nothing else. Names of synthetic classes do not depend on that order.
//! - [`Universe::code`] never fails: what cannot be linked becomes an instruction that throws where it stands.

mod access;
mod c_interface;
mod classfile;
mod code;
mod declarations;
mod error;
mod field_layout;
mod finalizers;
mod helper;
mod link;
mod load;
mod model;
mod names;
mod open;
mod options;
mod patches;
mod resolve;
mod select;
mod substitution;
mod synthetic;
mod universe;
mod verify;

pub use c_interface::{CCompiler, CInterface, Directives, Query};
pub use classfile::TopLevelClass;
pub use code::*;
pub use declarations::outermost;
pub use error::{Error, Failure, LinkError};
pub use helper::Helper;
pub use model::*;
pub use options::{Charsets, Convention, NativeAccess, Options, Reflection};
pub use patches::{Conditions, Patches, Recomputation};
pub use rimage_classfile::declaration::{AnnotationConstant, Attribute, Attributes, Declaration, DeclaredMember};
pub use rimage_classfile::{NullMessage, NullMessages, Phrase};
pub use rimage_classpath::ClassPath;
pub use rimage_rules::Part;
pub use synthetic::entry_points::EntryPoint;
pub use synthetic::{CALL_ENTRY, INVOKER, Invocation, segment_accessors};
pub use universe::{Known, Universe};

/// The names of the JDK's classes and members.
pub mod well_known {
    pub use rimage_jdk::well_known::reflective;
    pub use rimage_jdk::{class, descriptor, member};
}
