//! The objects of `java.lang.Class`, `java.lang.Module` and `rimage.rt.reflect` that describe the program to itself.

mod assertions;
pub mod members;
pub mod mirrors;
pub mod natives;
mod packages;
mod packed;
pub mod resources;
mod serial_id;
pub mod services;
