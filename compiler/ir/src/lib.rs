//! The SSA form that the interpreter, the analysis, the optimizer and the code generator all read.
//!
//! Java's semantics are written once, in [`build`]: every check that the JVM makes becomes an instruction. The
//! result depends on no heap and on no class's initialization state.

mod build;
mod cfg;
mod evaluate;
mod fact;
mod function;
mod lane_steps;
mod loops;
mod op;
mod text;
mod tidy;
mod verify;

pub use build::{build, is_intrinsic, is_unimplemented};
pub use cfg::Cfg;
pub use evaluate::evaluate;
pub use fact::{Classes, Fact, Range};
pub use function::*;
pub use lane_steps::*;
pub use loops::{Loop, Loops};
pub use op::*;
pub use text::{display, parse};
pub use tidy::tidy;
pub use verify::verify;
