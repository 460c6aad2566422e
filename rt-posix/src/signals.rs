//! Crash reports, thread dumps, and the signals that Java code handles.

use core::sync::atomic::{AtomicU64, Ordering};

use linux_raw_sys::general::{
    SA_ONSTACK, SA_RESTART, SA_RESTORER, SA_SIGINFO, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV,
    SIGTERM, SIGTRAP, SIGXFSZ,
};
use rt_core::report::Line;
use rt_core::sync::Parker;
use rt_core::{Platform, Stream};

use crate::{PLATFORM, arch};

const CRASHES: [(u32, &str); 5] =
    [(SIGSEGV, "SIGSEGV"), (SIGBUS, "SIGBUS"), (SIGILL, "SIGILL"), (SIGFPE, "SIGFPE"), (SIGTRAP, "SIGTRAP")];
/// The failed write reports these as an error instead. A child process would inherit their being ignored.
const HARMLESS: [u32; 2] = [SIGPIPE, SIGXFSZ];
/// They need a handler even to end the process, if it is the first of a container.
const TERMINATING: [u32; 3] = [SIGHUP, SIGINT, SIGTERM];

/// What a signal does, as `jdk.internal.misc.Signal` numbers it. The kernel agrees on the first two.
const DEFAULT: isize = 0;
const IGNORE: isize = 1;
const RUN_JAVA: isize = 2;
const REFUSED: isize = -1;

/// Gets the signal, its `siginfo_t` and the interrupted `ucontext_t`.
pub type Handler = unsafe extern "C" fn(u32, *const usize, *const usize);

/// A bit for each signal that Java has yet to hear of.
static PENDING: AtomicU64 = AtomicU64::new(0);
static DISPATCHER: Parker = Parker::new();

/// Gives the earlier handler, or `None` if the kernel refuses. Without a new one it only asks.
#[inline(never)]
fn exchange(signal: u32, handler: Option<usize>, flags: u32) -> Option<usize> {
    // The kernel's `sigaction`: the handler, the flags, what the handler returns to, and a mask.
    let flags = (flags | SA_SIGINFO | SA_ONSTACK | SA_RESTORER) as usize;
    let action = handler.map(|handler| [handler, flags, arch::return_from_signal as *const () as usize, 0]);
    let (new, mut old) = (action.as_ref().map_or(core::ptr::null(), core::ptr::from_ref), [0usize; 4]);
    // SAFETY: both structures are complete, and callers pass a `Handler` or one of the kernel's two constants.
    (unsafe { syscall!(__NR_rt_sigaction, signal, new, old.as_mut_ptr(), 8) } == 0).then_some(old[0])
}

/// With `restarts` unset, the signal makes a blocked system call fail with `EINTR`.
pub fn set_handler(signal: u32, handler: Handler, restarts: bool) {
    exchange(signal, Some(handler as usize), if restarts { SA_RESTART } else { 0 });
}

/// As under `nohup`, or in a background job.
fn is_ignored(signal: u32) -> bool {
    exchange(signal, None, 0) == Some(IGNORE as usize)
}

/// # Safety
/// The runtime has started, and the thread has its `Local`.
pub unsafe fn install() {
    CRASHES.iter().for_each(|&(signal, _)| set_handler(signal, crashed, false));
    HARMLESS.iter().for_each(|&signal| set_handler(signal, do_nothing, true));
    TERMINATING.iter().filter(|&&signal| !is_ignored(signal)).for_each(|&signal| set_handler(signal, terminate, false));
    set_handler(SIGQUIT, dump, true);
}

unsafe extern "C" fn crashed(signal: u32, info: *const usize, context: *const usize) {
    // SAFETY: the third word of a `siginfo_t` is the address, and the context has those registers.
    let [address, pc, frame] =
        unsafe { [*info.add(2), *context.add(arch::CONTEXT_PC), *context.add(arch::CONTEXT_FP)] };
    let name = CRASHES.iter().find(|crash| crash.0 == signal).map_or("a signal", |crash| crash.1);
    let mut line = Line::new(&PLATFORM, Stream::Error);
    line.text("fatal error: ")
        .text(name)
        .text(" at address 0x")
        .number(address, 16)
        .text(", pc 0x")
        .number(pc, 16)
        .end();
    // SAFETY: handlers are installed after the start, and this one does not return.
    unsafe { rt_core::dump::exit_after_crash(frame) }
}

unsafe extern "C" fn dump(_: u32, _: *const usize, context: *const usize) {
    // SAFETY: handlers are installed after the start, and the context has that register.
    unsafe { rt_core::dump::dump_threads(*context.add(arch::CONTEXT_FP)) }
}

pub extern "C" fn do_nothing(_: u32, _: *const usize, _: *const usize) {}

/// What a JVM does when there is no shutdown hook.
extern "C" fn terminate(signal: u32, _: *const usize, _: *const usize) {
    PLATFORM.exit(128 + signal as i32)
}

extern "C" fn tell_java(signal: u32, _: *const usize, _: *const usize) {
    PENDING.fetch_or(1 << (signal - 1), Ordering::SeqCst);
    DISPATCHER.unpark(&PLATFORM);
}

/// Sets what a signal does, and gives what it did. Both are as `jdk.internal.misc.Signal` numbers them.
#[unsafe(no_mangle)]
extern "C" fn rt_signal_handle(signal: u32, action: isize) -> isize {
    if signal == SIGQUIT || CRASHES.iter().any(|crash| crash.0 == signal) {
        return REFUSED;
    }
    if TERMINATING.contains(&signal) && is_ignored(signal) {
        return IGNORE;
    }
    let in_java = tell_java as Handler as usize;
    let handler = if matches!(action, DEFAULT | IGNORE) { action as usize } else { in_java };
    match exchange(signal, Some(handler), SA_RESTART) {
        None => REFUSED,
        Some(old) if old == in_java => RUN_JAVA,
        Some(old) if old == DEFAULT as usize || old == terminate as Handler as usize => DEFAULT,
        Some(_) => IGNORE,
    }
}

/// Waits for a signal that Java handles, and gives its number. One thread calls it.
#[unsafe(no_mangle)]
extern "C" fn rt_signal_wait() -> u32 {
    loop {
        match PENDING.load(Ordering::SeqCst).trailing_zeros() {
            u64::BITS => DISPATCHER.park(&PLATFORM, None),
            bit => {
                PENDING.fetch_and(!(1 << bit), Ordering::SeqCst);
                return bit + 1;
            }
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_signal_raise(signal: u32) {
    // SAFETY: neither call touches memory.
    unsafe { syscall!(__NR_kill, syscall!(__NR_getpid), signal) };
}
