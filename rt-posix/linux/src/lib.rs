//! The runtime on Linux, on top of `rt-posix`: start-up, threads, and the imports that use Linux's own system calls.
//!
//! It needs no C library. With the feature `glibc`, that library starts the process and its threads.
#![no_std]
// glibc takes over the start of the process and of its threads.
#![cfg_attr(feature = "glibc", allow(dead_code))]

#[macro_use]
extern crate rt_posix;

/// Makes a system call by the kernel's name for it, as in `syscall!(__NR_read, descriptor, buffer, length)`.
macro_rules! syscall {
    ($number:ident $(, $argument:expr)*) => { call!($number($($argument),*)) };
}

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
mod paths;
mod platform;
mod process;
mod signals;
mod sockets;
mod start;
mod system;
mod threads;
mod vdso;

pub use platform::PLATFORM;
