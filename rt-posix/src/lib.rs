//! The part of the runtime that POSIX systems share.
//!
//! A system's crate depends on this one, implements [`System`] and `rt_core::Platform`, and adds the imports for which
//! POSIX has no call. An import is an `rt_` function that the runtime's Java calls. It returns a value, or a negative
//! `errno`. A path is the address of a C string, and a buffer is native memory.
#![no_std]
#![allow(clippy::macro_metavars_in_unsafe, reason = "the exported macros exist to wrap the calls of other crates")]

#[cfg_attr(any(target_os = "linux", target_os = "none"), path = "bindings/kernel.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "none")), path = "bindings/c_library.rs")]
#[macro_use]
pub mod bindings;
#[macro_use]
mod calls;

pub mod files;
#[cfg(feature = "pthreads")]
mod library;
mod mapping;
mod monitoring;
pub mod process;
#[cfg(feature = "pthreads")]
pub mod pthreads;
pub mod signals;
mod sockets;
mod terminal;

use bindings::Int;
pub use calls::{error_or, opening, uninterrupted};
use rt_core::Platform;
use rt_core::dump::Interruption;

/// What this crate needs of a system, beyond the calls that POSIX defines.
pub trait System: Sync {
    fn platform(&self) -> &'static dyn Platform;

    /// Installs a [`signals::Handler`], `SIG_DFL` or `SIG_IGN`, or with `None` changes nothing. Returns the previous
    /// handler, or `None` if the kernel refuses.
    fn exchange_handler(&self, signal: Int, handler: Option<usize>, flags: Int) -> Option<usize>;

    /// Returns the faulting address, and where the signal interrupted the thread.
    ///
    /// # Safety
    /// The pointers are the arguments of a running handler.
    unsafe fn interruption(&self, info: *const usize, context: *const usize) -> (usize, Interruption);

    /// If a fault at `pc` is an implicit null check of Java code, makes the thread throw once the handler returns.
    ///
    /// # Safety
    /// The context is the argument of a running handler for `SIGSEGV`.
    unsafe fn throw_for_fault(&self, _context: *mut usize, _pc: usize) -> bool {
        false
    }

    /// Sends a signal to the thread that has this result of `rt_kernel_thread_id`.
    ///
    /// # Safety
    /// The signal has a handler that may run on any thread.
    unsafe fn signal_thread(&self, thread: u32, signal: Int) -> i32;

    /// The signal with which the JDK interrupts a blocked system call on this system.
    fn wake_up_signal(&self) -> Int;

    /// Returns what a shared library needs in order to start: its image, and the process's environment or null.
    #[cfg(feature = "pthreads")]
    fn library(&self) -> (rt_core::runtime::Image, *const *const core::ffi::c_char);

    /// Raises the soft limit on open descriptors as far as the system allows, and returns it.
    fn raise_descriptor_limit(&self) -> u64;
}

unsafe extern "Rust" {
    /// The system's crate defines this static. Link-time optimization turns calls through it into direct ones.
    #[link_name = "RT_POSIX_SYSTEM"]
    safe static SYSTEM: &'static dyn System;
}
