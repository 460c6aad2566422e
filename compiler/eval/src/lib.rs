//! The build-time heap, and the interpreter that runs Java code on it.
//!
//! This crate is mechanism only. Which code may run, what it may touch, when a class is initialized and what a native
//! method does are all decided by the [`Embedder`], which `rimage-snapshot` implements.
//!
//! Invariants:
//! - Objects have the target's layout, so an offset that `Unsafe` returns at build time is valid at run time.
//! - Every store by Java code to state that predates the current transaction is logged, so it can be undone.
//! - There is one Java thread.

mod abort;
mod body;
mod call;
mod heap;
mod interpreter;
mod sites;
mod stack;
mod store;
mod strings;
mod undo;
mod values;
mod vm;

pub use abort::{Abort, Cause, Missing, Outcome, abort, required_class, required_field};
pub use call::Call;
pub use heap::{Heap, Object};
pub use interpreter::{Embedder, run};
pub use sites::{Site, elide_middle, is_shown};
pub use stack::Stack;
pub use store::{Slot, Store};
pub use undo::{Changes, Undo};
pub use values::{ToJava, runtime_method};
pub use vm::{Budget, Vm};
