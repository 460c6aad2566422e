//! Class initialization (JVMS 5.5) at build time: its state and its rules. The evaluator runs the initializers.

pub mod build_only;
pub mod choices;
pub mod classes;
pub mod report;
pub mod speculation;
