//! The runtime on Linux, with no C library: start-up, threads, files, sockets and processes, by system calls.
//!
//! The `rt_` functions are imports of the Java half. They give a value, or a negative `errno`.
#![no_std]
// glibc takes over the start of the process and of its threads.
#![cfg_attr(feature = "glibc", allow(dead_code))]

#[macro_use]
mod syscall;

mod accounts;
#[cfg_attr(target_arch = "x86_64", path = "arch/x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arch/aarch64.rs")]
mod arch;
mod cgroup;
mod clock;
mod events;
mod files;
mod foreign;
#[cfg(feature = "glibc")]
mod glibc;
mod limits;
mod mapping;
mod os;
mod paths;
mod platform;
mod process;
mod shared;
mod sockets;
mod start;
mod system;
mod terminal;
mod threads;
mod vdso;

pub use platform::PLATFORM;
