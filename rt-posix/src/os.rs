//! What [`crate::shared`] needs of Linux.

pub use linux_raw_sys::errno::{EACCES, EINTR, ELOOP, EMFILE, ENODEV, ENOENT, ENOEXEC, ENOTDIR, ESTALE, ETIMEDOUT};
use linux_raw_sys::general::{SA_ONSTACK, SA_RESTORER, SA_SIGINFO};
pub use linux_raw_sys::general::{
    SA_RESTART, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGPROF, SIGQUIT, SIGSEGV, SIGTERM, SIGTRAP, SIGXFSZ,
};

use crate::arch;
pub use crate::system::raise_descriptor_limit;

/// Gives the earlier handler, or `None` if the kernel refuses. Without a new one it only asks.
#[inline(never)]
pub fn exchange_handler(signal: u32, handler: Option<usize>, flags: u32) -> Option<usize> {
    // The kernel's `sigaction`: the handler, the flags, what the handler returns to, and a mask.
    let flags = (flags | SA_SIGINFO | SA_ONSTACK | SA_RESTORER) as usize;
    let action = handler.map(|handler| [handler, flags, arch::return_from_signal as *const () as usize, 0]);
    let (new, mut old) = (action.as_ref().map_or(core::ptr::null(), core::ptr::from_ref), [0usize; 4]);
    // SAFETY: both structures are complete, and callers pass a `Handler` or one of the kernel's two constants.
    (unsafe { syscall!(__NR_rt_sigaction, signal, new, old.as_mut_ptr(), 8) } == 0).then_some(old[0])
}

/// The address of a fault, and the interrupted program counter and frame pointer.
///
/// # Safety
/// The arguments are those of a running handler.
pub unsafe fn interruption(info: *const usize, context: *const usize) -> [usize; 3] {
    // SAFETY: the third word of a `siginfo_t` is the address, and the context has those registers.
    unsafe { [*info.add(2), *context.add(arch::CONTEXT_PC), *context.add(arch::CONTEXT_FP)] }
}

pub use arch::resume_with_call;

pub fn signal_own_process(signal: u32) {
    // SAFETY: neither call touches memory.
    unsafe { syscall!(__NR_kill, syscall!(__NR_getpid), signal) };
}

/// # Safety
/// The signal has a handler that may run on any thread.
pub unsafe fn signal_thread(thread: u32, signal: u32) -> i32 {
    // SAFETY: neither call touches memory.
    unsafe { syscall!(__NR_tgkill, syscall!(__NR_getpid), thread, signal) as i32 }
}
