//! The runtime on macOS, on top of `rt-posix`. It calls libSystem, because Apple does not keep system calls stable.
//!
//! Each function that it uses is public in macOS 14.4, and must be listed in `libSystem.tbd` for the linker. An import
//! means the same as the one of that name in `rt-linux`.
#![no_std]
#![cfg(all(target_os = "macos", target_arch = "aarch64"))]

extern crate alloc;
#[macro_use]
extern crate rt_posix;

mod directories;
mod events;
mod files;
mod foreign;
mod lookups;
mod mach;
mod paths;
mod platform;
mod process;
mod signals;
mod sockets;
mod start;
mod system;
mod threads;

pub use platform::PLATFORM;
