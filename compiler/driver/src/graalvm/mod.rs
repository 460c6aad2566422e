//! What lets rimage stand in for GraalVM: its folder, its command line and its file of statistics.

pub mod home;
pub mod native_image;
pub mod spellings;
pub mod statistics;
