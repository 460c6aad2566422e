//! One module for each subcommand.

pub mod agent;
pub mod build;
pub mod configure;
pub mod doctor;
pub mod exec;
pub mod inspect;
pub mod targets;
pub mod test;
