//! The `libc` crate's constants, structures and names for macOS. Its functions cannot be called here.
#![no_std]
#![allow(warnings, clippy::all)]

include!(concat!(env!("OUT_DIR"), "/libc/lib.rs"));
include!(concat!(env!("OUT_DIR"), "/checks.rs"));
