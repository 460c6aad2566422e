//! Google's Closure Compiler minifying lodash: the largest application, and one that its makers also build with
//! GraalVM.

use std::path::PathBuf;

use crate::traced::Traced;
use crate::{Outcome, npm, run};

const VERSION: &str = "20260830.0.0";
pub const MAIN_CLASS: &str = "com.google.javascript.jscomp.CommandLineRunner";

/// The arguments that minify lodash.
pub fn arguments() -> [String; 6] {
    ["-O", "SIMPLE", "-W", "QUIET", "--js", npm::lodash().to_str().unwrap()].map(String::from)
}

/// The program with the agent's metadata in its subfolder `metadata`, and what it printed on HotSpot.
pub fn traced() -> (Traced, Outcome) {
    let program = Traced::of(&npm::file(&format!("google-closure-compiler-java@{VERSION}"), "compiler.jar"));
    let expected = run(program.with_agent("config-output-dir=metadata").arg(MAIN_CLASS).args(arguments())).succeeded();
    (program, expected)
}

/// Google's own build of the same version, for x86-64 Linux.
pub fn graalvm_executable() -> PathBuf {
    npm::file(&format!("google-closure-compiler-linux@{VERSION}"), "compiler")
}
