//! The command line and the other sources of options, and what each group of options means for a build.

pub mod argument_files;
pub mod arguments;
pub mod cli;
pub mod container;
pub mod discover;
pub mod embedded_options;
pub mod hosted_options;
pub mod inputs;
pub mod modules;
pub mod monitoring;
pub mod native_code;
pub mod profiles;
pub mod run_defaults;
pub mod settings;
mod spring_boot;
