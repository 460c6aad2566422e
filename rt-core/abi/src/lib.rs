//! Every layout that the compiler and the runtime share.
#![no_std]

pub mod object;
