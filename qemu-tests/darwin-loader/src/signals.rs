//! Signals, with Darwin's numbers and structures.

use std::mem::zeroed;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::translate::*;
use crate::{d, l};

#[rustfmt::skip]
pub const SIGNALS: Pairs = pairs![
    SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGEMT = SIGSTKFLT, SIGFPE, SIGKILL, SIGBUS, SIGSEGV, SIGSYS, SIGPIPE,
    SIGALRM, SIGTERM, SIGURG, SIGSTOP, SIGTSTP, SIGCONT, SIGCHLD, SIGTTIN, SIGTTOU, SIGIO, SIGXCPU, SIGXFSZ, SIGVTALRM,
    SIGPROF, SIGWINCH, SIGINFO = SIGPWR, SIGUSR1, SIGUSR2,
];

type Handler = unsafe extern "C" fn(i32, &mut d::siginfo_t, &mut d::ucontext_t);

static HANDLERS: [AtomicUsize; 32] = [const { AtomicUsize::new(0) }; 32];

pub fn linux_signal(signal: i32) -> i32 {
    if signal == 0 { 0 } else { to_linux("signal", signal, SIGNALS) }
}

pub unsafe fn linux_mask(mask: d::sigset_t) -> l::sigset_t {
    let mut own = zeroed();
    SIGNALS.iter().filter(|pair| mask >> (pair.0 - 1) & 1 != 0).for_each(|pair| _ = l::sigaddset(&mut own, pair.1));
    own
}

unsafe extern "C" fn deliver(signal: i32, info: &l::siginfo_t, context: &l::ucontext_t) {
    let (mut darwin_info, mut darwin_context, mut machine): (d::siginfo_t, d::ucontext_t, d::__darwin_mcontext64) =
        zeroed();
    let signal = to_darwin("signal", signal, SIGNALS);
    (darwin_info.si_signo, darwin_info.si_addr) = (signal, info.si_addr());
    let (from, to) = (&context.uc_mcontext, &mut machine.__ss);
    (to.__fp, to.__lr, to.__sp, to.__pc) = (from.regs[29], from.regs[30], from.sp, from.pc);
    darwin_context.uc_mcontext = &mut machine;
    let (handler, errno) = (HANDLERS[signal as usize].load(Ordering::SeqCst), linux_errno());
    std::mem::transmute::<usize, Handler>(handler)(signal, &mut darwin_info, &mut darwin_context);
    *l::__errno_location() = errno;
}

stand_ins! {
    fn sigaction(signal: i32, new: Option<&d::sigaction>, old: &mut d::sigaction) -> i32 {
        let Some(slot) = HANDLERS.get(signal as usize).filter(|_| signal != 0) else { return fail(d::EINVAL) };
        let (mut own, mut previous): (l::sigaction, l::sigaction) = zeroed();
        let previous_handler = slot.load(Ordering::SeqCst);
        if let Some(new) = new {
            own.sa_flags = linux_flags("sigaction", new.sa_flags, pairs![SA_SIGINFO, SA_ONSTACK, SA_RESTART]);
            (own.sa_mask, own.sa_sigaction) = (linux_mask(new.sa_mask), new.sa_sigaction);
            if ![d::SIG_DFL, d::SIG_IGN].contains(&new.sa_sigaction) {
                require("sigaction", new.sa_flags & d::SA_SIGINFO != 0);
                slot.store(new.sa_sigaction, Ordering::SeqCst);
                own.sa_sigaction = deliver as *const () as usize;
            }
        }
        let result = checked(l::sigaction(linux_signal(signal), new.map_or(std::ptr::null(), |_| &own), &mut previous));
        old.sa_sigaction = if previous.sa_sigaction > l::SIG_IGN { previous_handler } else { previous.sa_sigaction };
        result
    }

    fn sigaltstack(new: &d::stack_t, old: usize) -> i32 {
        require("sigaltstack", old == 0 && new.ss_flags == 0 && new.ss_size >= d::MINSIGSTKSZ);
        checked(l::sigaltstack(&l::stack_t { ss_sp: new.ss_sp, ss_flags: 0, ss_size: new.ss_size }, std::ptr::null_mut()))
    }

    fn pthread_sigmask(how: i32, mask: &d::sigset_t, old: Option<&mut d::sigset_t>) -> i32 {
        let (how, mut previous) = (to_linux("change of a mask", how, pairs![SIG_BLOCK, SIG_UNBLOCK, SIG_SETMASK]), zeroed());
        let error = l::pthread_sigmask(how, &linux_mask(*mask), &mut previous);
        if let Some(old) = old {
            *old = SIGNALS.iter().map(|pair| (l::sigismember(&previous, pair.1) as u32) << (pair.0 - 1)).sum();
        }
        darwin_error(error)
    }

    fn kill(process: i32, signal: i32) -> i32 {
        checked(l::kill(process, linux_signal(signal)))
    }
}
