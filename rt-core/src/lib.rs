//! The part of the runtime that needs no operating system: the collector, threads, stacks and unwinding.
//!
//! A platform crate implements [`Platform`] and calls [`runtime::start`]. `docs/reference/runtime.md` says what code
//! here may not do.
#![no_std]

mod command_line;
mod continuations;
pub mod cpu;
pub mod dump;
pub mod elements;
pub mod foreign;
pub mod heap;
mod hotspot_flags;
mod kernels;
pub mod memory;
pub mod monitoring;
pub mod native_memory;
mod natives;
pub mod options;
mod platform;
pub mod report;
pub mod runtime;
mod space;
mod stack;
pub mod switch;
pub mod sync;
mod threads;
pub mod unpaged;

pub use platform::{Platform, Stream, ThreadMain};
pub use space::cannot_reserve;
