//! The ways in which build-time execution fails.

use std::sync::Arc;

use rimage_ir::ObjId;
use rimage_universe::{ClassId, FieldId, Universe};

/// Why Java code cannot continue at build time. The transaction that runs the code must be rolled back.
#[derive(Clone, Debug, PartialEq)]
pub struct Abort {
    pub cause: Cause,
    /// A clause for the user, such as "it allocates too much". Code branches on `cause`, never on this text.
    pub reason: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The code asked for something that only a running image can provide.
    NeedsRunTime,
    /// An exception is propagating. The outermost `frames` frames have not yet been searched for a handler.
    Threw {
        exception: ObjId,
        frames: u32,
    },
    /// The embedder refused a read of this field.
    Field(FieldId),
    /// The embedder refused to initialize this class.
    Class(ClassId),
    Other,
}

pub type Outcome<T> = Result<T, Abort>;

impl Cause {
    #[cold]
    pub fn abort<T>(self, reason: impl std::fmt::Display) -> Outcome<T> {
        let suffix = if self == Cause::NeedsRunTime { ", which needs the run" } else { "" };
        Err(Abort { cause: self, reason: format!("{reason}{suffix}").into() })
    }
}

/// Aborts for a cause that no caller needs to tell from others.
pub fn abort<T>(reason: impl std::fmt::Display) -> Outcome<T> {
    Cause::Other.abort(reason)
}

/// The class library lacks a class or field that the compiler depends on.
#[derive(Debug, thiserror::Error)]
#[error("this JDK has no {0}; rimage needs a class library of OpenJDK 25")]
pub struct Missing(String);

pub fn required_class(universe: &mut Universe, name: &str) -> Result<ClassId, Missing> {
    universe.load(name).map_err(|error| Missing(format!("usable class {name} ({error})")))
}

pub fn required_field(universe: &mut Universe, class: &str, name: &str) -> Result<FieldId, Missing> {
    let owner = required_class(universe, class)?;
    universe.declared_field(owner, name).ok_or_else(|| Missing(format!("field {class}.{name}")))
}
