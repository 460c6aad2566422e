//! Crash reports, thread dumps, and the signals that Java code handles.

use core::sync::atomic::{AtomicU64, Ordering};

use rt_core::dump::Interruption;
use rt_core::report::Line;
use rt_core::sync::Parker;
use rt_core::{Platform, Stream};

use crate::PLATFORM;
use crate::os::{
    self, SA_RESTART, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGTRAP, SIGXFSZ,
    exchange_handler,
};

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

/// With `restarts` unset, the signal makes a blocked system call fail with `EINTR`.
pub fn set_handler(signal: u32, handler: Handler, restarts: bool) {
    exchange_handler(signal, Some(handler as usize), if restarts { SA_RESTART } else { 0 });
}

/// As under `nohup`, or in a background job.
fn is_ignored(signal: u32) -> bool {
    exchange_handler(signal, None, 0) == Some(IGNORE as usize)
}

/// # Safety
/// The runtime has started, and the thread has a stack for handlers.
pub unsafe fn install() {
    CRASHES.iter().for_each(|&(signal, _)| set_handler(signal, crashed, false));
    HARMLESS.iter().for_each(|&signal| set_handler(signal, do_nothing, true));
    TERMINATING.iter().filter(|&&signal| !is_ignored(signal)).for_each(|&signal| set_handler(signal, terminate, false));
    set_handler(SIGQUIT, dump, true);
}

unsafe extern "C" fn crashed(signal: u32, info: *const usize, context: *const usize) {
    // SAFETY: they are this handler's arguments.
    let [address, pc, frame_pointer] = unsafe { os::interruption(info, context) };
    #[cfg(not(target_vendor = "apple"))]
    // SAFETY: handlers are installed after the start.
    if let (SIGSEGV, Some(thrower)) = (signal, unsafe { rt_core::dump::thrower_for_fault(pc) }) {
        // SAFETY: the context is this handler's, and Java code keeps nothing below its stack pointer.
        return unsafe { os::resume_with_call(context.cast_mut(), thrower, pc + 1) };
    }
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
    unsafe { rt_core::dump::exit_after_crash(Interruption { pc, frame_pointer }) }
}

unsafe extern "C" fn dump(_: u32, info: *const usize, context: *const usize) {
    // SAFETY: handlers are installed after the start, and they are this one's arguments.
    unsafe {
        let [_, pc, frame_pointer] = os::interruption(info, context);
        rt_core::dump::dump_threads(Interruption { pc, frame_pointer });
    }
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
    match exchange_handler(signal, Some(handler), SA_RESTART) {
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
    os::signal_own_process(signal);
}
