//! What `rt-posix` needs of macOS, most of which concerns signals.

use libc::{ESRCH, RLIMIT_NOFILE, SA_ONSTACK, SA_SIGINFO, SIG_IGN, SIGIO, rlimit, sigaction, siginfo_t, ucontext_t};
use rt_core::Platform;
use rt_core::dump::Interruption;
use rt_posix::System;

use crate::platform::Darwin;
use crate::{PLATFORM, system, threads};

#[unsafe(no_mangle)]
static RT_POSIX_SYSTEM: &dyn System = &Darwin;

impl System for Darwin {
    fn platform(&self) -> &'static dyn Platform {
        &PLATFORM
    }

    #[inline(never)]
    fn exchange_handler(&self, signal: i32, handler: Option<usize>, flags: i32) -> Option<usize> {
        let action = |handler| {
            let sa_flags = if handler > SIG_IGN { flags | SA_SIGINFO | SA_ONSTACK } else { 0 };
            sigaction { sa_sigaction: handler, sa_mask: 0, sa_flags }
        };
        let (new, mut old) = (handler.map(action), action(0));
        let new = new.as_ref().map_or(core::ptr::null(), core::ptr::from_ref);
        // SAFETY: callers pass a `Handler`, `SIG_DFL` or `SIG_IGN`.
        (unsafe { sigaction(signal, new, &mut old) } == 0).then_some(old.sa_sigaction)
    }

    unsafe fn interruption(&self, info: *const usize, context: *const usize) -> (usize, Interruption) {
        // SAFETY: a handler's arguments have these types.
        let (address, registers) =
            unsafe { ((*info.cast::<siginfo_t>()).si_addr, &(*(*context.cast::<ucontext_t>()).uc_mcontext).__ss) };
        (address as usize, Interruption { pc: registers.__pc as usize, frame_pointer: registers.__fp as usize })
    }

    unsafe fn signal_thread(&self, port: u32, signal: i32) -> i32 {
        // SAFETY: libSystem checks that the thread is still on its list.
        threads::deferring_dumps(|| unsafe {
            match libc::pthread_from_mach_thread_np(port) {
                0 => -ESRCH,
                thread => -libc::pthread_kill(thread, signal),
            }
        })
    }

    fn wake_up_signal(&self) -> i32 {
        SIGIO
    }

    fn library(&self) -> (rt_core::runtime::Image, *const *const core::ffi::c_char) {
        // SAFETY: the function returns the address of `environ`, which a library cannot name directly.
        (rt_core::runtime::Image::linked(0), unsafe { libc::_NSGetEnviron().read() }.cast_const().cast())
    }

    /// The hard limit is usually infinite, but macOS refuses a soft limit above its maximum for one process.
    fn raise_descriptor_limit(&self) -> u64 {
        const OPEN_MAX: u64 = 10240;
        let mut limit = rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the first call stores one `rlimit`, and the second reads one.
        unsafe {
            libc::getrlimit(RLIMIT_NOFILE, &mut limit);
            let wanted = system::kernel_number(c"kern.maxfilesperproc").unwrap_or(OPEN_MAX).min(limit.rlim_max);
            let raised = rlimit { rlim_cur: wanted, ..limit };
            if wanted > limit.rlim_cur && libc::setrlimit(RLIMIT_NOFILE, &raised) == 0 {
                wanted
            } else {
                limit.rlim_cur
            }
        }
    }
}
