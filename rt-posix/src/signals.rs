//! Crash reports, thread dumps, and the signals that Java code handles.

use core::sync::atomic::{AtomicU64, Ordering};

use rt_core::Stream;
use rt_core::report::Line;
use rt_core::sync::Parker;

use crate::SYSTEM;
use crate::bindings::{
    Int, SA_RESTART, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGTRAP, SIGXFSZ,
    stack_t,
};

const CRASHES: [(Int, &str); 5] =
    [(SIGSEGV, "SIGSEGV"), (SIGBUS, "SIGBUS"), (SIGILL, "SIGILL"), (SIGFPE, "SIGFPE"), (SIGTRAP, "SIGTRAP")];
/// The write that raises one of these also fails with an error, which Java reports. They get a handler that does
/// nothing in place of `SIG_IGN`, which a child process would inherit.
const HARMLESS: [Int; 2] = [SIGPIPE, SIGXFSZ];
/// These end the process. They need a handler for that, because the kernel drops them for a container's first process.
const TERMINATING: [Int; 3] = [SIGHUP, SIGINT, SIGTERM];

/// The actions for a signal, as `jdk.internal.misc.Signal` numbers them. The first two equal `SIG_DFL` and `SIG_IGN`.
const DEFAULT: isize = 0;
const IGNORE: isize = 1;
const RUN_JAVA: isize = 2;
const REFUSED: isize = -1;

/// A handler receives the signal, its `siginfo_t` and the interrupted `ucontext_t`.
pub type Handler = unsafe extern "C" fn(Int, *const usize, *const usize);

/// A bit for each signal that has arrived and has not been dispatched to Java yet.
static PENDING: AtomicU64 = AtomicU64::new(0);
static DISPATCHER: Parker = Parker::new();

/// With `restarts` unset, the signal makes a blocked system call fail with `EINTR`.
pub(crate) fn set_handler(signal: Int, handler: Handler, restarts: bool) {
    SYSTEM.exchange_handler(signal, Some(handler as usize), if restarts { SA_RESTART } else { 0 });
}

/// Whether the parent process left the signal ignored, as `nohup` does, or a shell for a background job.
fn is_ignored(signal: Int) -> bool {
    SYSTEM.exchange_handler(signal, None, 0) == Some(IGNORE as usize)
}

/// Makes the calling thread run its signal handlers on a stack of their own.
///
/// # Safety
/// The thread may use that memory for as long as it runs.
pub unsafe fn use_stack(start: usize, bytes: usize) {
    let stack = stack_t { ss_sp: start as _, ss_flags: 0, ss_size: bytes as _ };
    // SAFETY: the call reads one `stack_t`, and the caller vouches for the memory.
    unsafe { call!(sigaltstack(&raw const stack, 0)) };
}

/// # Safety
/// The runtime has started, and the thread has a stack for handlers.
pub unsafe fn install() {
    CRASHES.iter().for_each(|&(signal, _)| set_handler(signal, crashed, false));
    HARMLESS.iter().for_each(|&signal| set_handler(signal, do_nothing, true));
    TERMINATING.iter().filter(|&&signal| !is_ignored(signal)).for_each(|&signal| set_handler(signal, terminate, false));
    set_handler(SIGQUIT, dump, true);
}

unsafe extern "C" fn crashed(signal: Int, info: *const usize, context: *const usize) {
    // SAFETY: the pointers are this handler's arguments.
    let (address, interruption) = unsafe { SYSTEM.interruption(info, context) };
    // SAFETY: the context is this handler's argument.
    if signal == SIGSEGV && unsafe { SYSTEM.throw_for_fault(context.cast_mut(), interruption.pc) } {
        return;
    }
    let name = CRASHES.iter().find(|crash| crash.0 == signal).map_or("a signal", |crash| crash.1);
    let mut line = Line::new(SYSTEM.platform(), Stream::Error);
    line.text("fatal error: ")
        .text(name)
        .text(" at address 0x")
        .number(address, 16)
        .text(", pc 0x")
        .number(interruption.pc, 16)
        .end();
    // SAFETY: handlers are installed after the runtime has started, and this one does not return.
    unsafe { rt_core::dump::exit_after_crash(interruption) }
}

unsafe extern "C" fn dump(_: Int, info: *const usize, context: *const usize) {
    // SAFETY: handlers are installed after the runtime has started, and the pointers are this one's arguments.
    unsafe { rt_core::dump::dump_threads(SYSTEM.interruption(info, context).1) }
}

extern "C" fn do_nothing(_: Int, _: *const usize, _: *const usize) {}

/// Ends the process as a JVM without shutdown hooks would.
extern "C" fn terminate(signal: Int, _: *const usize, _: *const usize) {
    SYSTEM.platform().exit(128 + signal as u8 as i32)
}

extern "C" fn tell_java(signal: Int, _: *const usize, _: *const usize) {
    PENDING.fetch_or(1 << (signal - 1), Ordering::SeqCst);
    DISPATCHER.unpark(SYSTEM.platform());
}

/// Sets the action for a signal, and returns the previous action.
#[unsafe(no_mangle)]
extern "C" fn rt_signal_handle(signal: Int, action: isize) -> isize {
    if signal == SIGQUIT || CRASHES.iter().any(|crash| crash.0 == signal) {
        return REFUSED;
    }
    if TERMINATING.contains(&signal) && is_ignored(signal) {
        return IGNORE;
    }
    let in_java = tell_java as Handler as usize;
    let handler = if matches!(action, DEFAULT | IGNORE) { action as usize } else { in_java };
    match SYSTEM.exchange_handler(signal, Some(handler), SA_RESTART) {
        None => REFUSED,
        Some(old) if old == in_java => RUN_JAVA,
        Some(old) if old == DEFAULT as usize || old == terminate as Handler as usize => DEFAULT,
        Some(_) => IGNORE,
    }
}

/// Waits for a signal that Java handles, and returns its number. Only one thread calls it.
#[unsafe(no_mangle)]
extern "C" fn rt_signal_wait() -> u32 {
    loop {
        match PENDING.load(Ordering::SeqCst).trailing_zeros() {
            u64::BITS => DISPATCHER.park(SYSTEM.platform(), None),
            bit => {
                PENDING.fetch_and(!(1 << bit), Ordering::SeqCst);
                return bit + 1;
            }
        }
    }
}

imports! {
    fn rt_signal_raise(signal: Int) -> i32 = kill(call!(getpid()), signal);
}

/// Makes the system call in which a thread is blocked fail with `EINTR`.
#[unsafe(no_mangle)]
extern "C" fn rt_wake_thread(thread: u32) -> i32 {
    set_handler(SYSTEM.wake_up_signal(), do_nothing, false);
    // SAFETY: the signal has a handler that does nothing.
    unsafe { SYSTEM.signal_thread(thread, SYSTEM.wake_up_signal()) }
}
