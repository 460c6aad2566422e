//! The runtime on aarch64 with no operating system. Memory comes from one region, and threads share one core.
//!
//! All that it needs of the machine is a [`firmware::Firmware`]. In an executable, [`board`] starts the hardware and
//! supplies that. In a static library the user's firmware does, and the linker drops `board`.
//!
//! The `rt_` functions are the imports of the POSIX layer's Java. They return a value or a negative error number.
#![no_std]
#![cfg(target_os = "none")]

mod absent;
mod board;
mod firmware;
mod free_list;
mod platform;
mod streams;
mod system;
mod threads;

pub use platform::PLATFORM;

/// A static that only the one core uses, and never from an interrupt handler.
struct OneCore<T>(T);

// SAFETY: threads switch only where the runtime says so, so no two accesses overlap.
unsafe impl<T> Sync for OneCore<T> {}

impl<T> core::ops::Deref for OneCore<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
