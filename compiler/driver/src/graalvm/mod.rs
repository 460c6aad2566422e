//! The parts that let rimage stand in for GraalVM: its folder layout, its command line and its statistics file.

pub mod home;
pub mod native_image;
pub mod spellings;
pub mod statistics;
