//! Every layout that the compiler and the runtime share.
#![no_std]

pub mod board;
pub mod cpu;
pub mod foreign;
pub mod image;
pub mod monitoring;
pub mod object;
pub mod open;
pub mod sites;
pub mod symbol;
pub mod thread;
pub mod varint;
