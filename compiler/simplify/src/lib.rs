//! Local simplification: folding against the snapshot, and the mechanics of inlining and of copying blocks.
//!
//! [`Simplifier`] runs these before the analysis, which then sees less code and merges the values of fewer callers. The
//! optimizer runs the same passes again, with an [`Oracle`] that knows the closed world.

mod boxing;
mod branches;
mod constant_calls;
mod duplicate;
mod fold;
mod formats;
mod inline;
mod oracle;
mod prepare;
mod variables;

pub use boxing::makes_box;
pub use branches::{make_selects, thread_jumps};
pub use duplicate::Duplicator;
pub use fold::{fold, negated, swapped};
pub use inline::{expand, inline};
pub use oracle::{CallResult, Oracle, constant_field};
pub use prepare::Simplifier;
pub use variables::Variables;
