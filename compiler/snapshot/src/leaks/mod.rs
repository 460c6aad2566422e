//! Finds what chosen initializers have left behind that an image must not contain: resources of the build process,
//! secrets of the build machine, seeded generators, and objects of classes that are initialized again at run time.

pub mod borrowed;
mod fault;
pub mod hazards;
mod secrets;
pub mod seeds;
pub mod survivors;
