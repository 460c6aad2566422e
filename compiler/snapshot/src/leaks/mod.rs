//! Finds what chosen initializers have left behind that an image must not contain: resources of the build process,
//! secrets of the build machine, seeded generators, the number of processors, and objects of classes that are
//! initialized again at run time.

mod fault;
pub mod hazards;
pub mod processors;
mod secrets;
pub mod seeds;
pub mod survivors;
