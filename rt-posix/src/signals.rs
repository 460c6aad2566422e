//! Crash reports, and the signals that a JVM ignores.

use linux_raw_sys::general::{
    SA_ONSTACK, SA_RESTORER, SA_SIGINFO, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV, SIGTRAP, SIGXFSZ,
};
use rt_core::Platform;
use rt_core::report::Line;

use crate::{PLATFORM, arch};

const CRASHES: [(u32, &str); 5] =
    [(SIGSEGV, "SIGSEGV"), (SIGBUS, "SIGBUS"), (SIGILL, "SIGILL"), (SIGFPE, "SIGFPE"), (SIGTRAP, "SIGTRAP")];
/// The failed write reports these as an error instead.
const IGNORED: [u32; 2] = [SIGPIPE, SIGXFSZ];
const SIG_IGN: usize = 1;
const HANDLER_STACK: usize = 64 << 10;

/// # Safety
/// The runtime has started.
pub unsafe fn install() {
    let set = |signal: u32, handler: usize| {
        // The kernel's `sigaction`. x86-64 insists on a restorer, which a handler that never returns does not use.
        let action = [handler, (SA_SIGINFO | SA_ONSTACK | SA_RESTORER) as usize, 0, 0];
        // SAFETY: the structure is complete, and the handler has the signature that the flags promise.
        unsafe { syscall!(__NR_rt_sigaction, signal, action.as_ptr(), 0, 8) };
    };
    if let Some(stack) = PLATFORM.reserve(HANDLER_STACK) {
        let description = [stack.as_ptr() as usize, 0, HANDLER_STACK];
        // SAFETY: that is a `stack_t` for memory that nothing else uses.
        unsafe { syscall!(__NR_sigaltstack, description.as_ptr(), 0) };
    }
    CRASHES.iter().for_each(|&(signal, _)| set(signal, crashed as *const () as usize));
    IGNORED.iter().for_each(|&signal| set(signal, SIG_IGN));
}

unsafe extern "C" fn crashed(signal: u32, info: *const usize, context: *const usize) -> ! {
    // SAFETY: the kernel passes a `siginfo_t`, whose third word is the address, and a `ucontext_t`.
    let (address, pc, frame) =
        unsafe { (*info.add(2), *context.add(arch::CONTEXT_PC), *context.add(arch::CONTEXT_FP)) };
    let name = CRASHES.iter().find(|crash| crash.0 == signal).map_or("a signal", |crash| crash.1);
    let mut line = Line::new(&PLATFORM);
    line.text("fatal error: ").text(name).text(" at address 0x").number(address as u64, 16);
    line.text(", pc 0x").number(pc as u64, 16).end();
    // SAFETY: handlers are installed after the start, and this one does not return.
    unsafe { rt_core::runtime::exit_after_crash(frame) }
}
