//! The runtime on Linux, with no C library: start-up, memory, signals, clocks and files over raw system calls.
//!
//! The `rt_` functions are imports of the Java half. They give a value, or a negative `errno`.
#![no_std]

#[macro_use]
mod syscall;

#[cfg_attr(target_arch = "x86_64", path = "arch/x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arch/aarch64.rs")]
mod arch;
mod cgroup;
mod clock;
mod files;
mod limits;
mod paths;
mod platform;
mod signals;
mod start;
mod system;
mod threads;

pub use platform::PLATFORM;
