//! The runtime on macOS. It makes no system call itself, since only libSystem's are stable.
//!
//! The `rt_` functions are imports of the Java half. They give a value, or a negative `errno`, and mean what those of
//! `rt-posix` with the same names do.
#![no_std]
#![cfg(all(target_os = "macos", target_arch = "aarch64"))]

extern crate alloc;

#[macro_use]
mod calls;

mod constants;
mod directories;
mod events;
mod files;
mod foreign;
mod layouts;
mod libsystem;
mod lookups;
mod mapping;
mod os;
mod paths;
mod platform;
mod process;
#[path = "../../rt-posix/src/shared/mod.rs"]
mod shared;
mod sockets;
mod start;
mod system;
mod threads;

pub use platform::PLATFORM;
