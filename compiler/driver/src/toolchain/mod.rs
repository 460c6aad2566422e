//! What a build needs besides the program: the runtime, and the target's class library.

pub mod c_compiler;
pub mod runtime;
pub mod target_jdk;
