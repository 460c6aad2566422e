//! What [`crate::shared`] needs of macOS.

pub use crate::constants::*;
use crate::layouts::{Action, Blank, Context, SignalInfo};
use crate::libsystem::{getpid, kill, sigaction};
pub use crate::system::raise_descriptor_limit;
pub use crate::threads::signal_thread;

/// Gives the earlier handler, or `None` if the kernel refuses. Without a new one it only asks.
#[inline(never)]
pub fn exchange_handler(signal: u32, handler: Option<usize>, flags: u32) -> Option<usize> {
    const LAST_CONSTANT: usize = 1;
    let flags = |handler| if handler > LAST_CONSTANT { flags | SA_SIGINFO | SA_ONSTACK } else { 0 };
    let (new, mut old) = (handler.map(|handler| Action { handler, mask: 0, flags: flags(handler) }), Action::blank());
    // SAFETY: callers pass a `Handler`, `SIG_DFL` or `SIG_IGN`.
    (unsafe { sigaction(signal, new.as_ref(), &mut old) } == 0).then_some(old.handler)
}

/// The address of a fault, and the interrupted program counter and frame pointer.
///
/// # Safety
/// The arguments are those of a running handler.
pub unsafe fn interruption(info: *const usize, context: *const usize) -> [usize; 3] {
    // SAFETY: the caller's contract.
    unsafe {
        let machine = &*(*context.cast::<Context>()).machine;
        [(*info.cast::<SignalInfo>()).address, machine.pc, machine.fp]
    }
}

pub fn signal_own_process(signal: u32) {
    // SAFETY: neither call touches memory.
    unsafe { kill(getpid(), signal as i32) };
}
