//! What `rt-posix` needs of Linux, most of which concerns signals.

use linux_raw_sys::general::{_NSIG, RLIMIT_NOFILE, SA_ONSTACK, SA_RESTORER, SA_SIGINFO, rlimit64};
use rt_core::Platform;
use rt_core::dump::{Interruption, thrower_for_fault};
use rt_posix::System;

use crate::platform::Linux;
use crate::{PLATFORM, arch, system};

#[unsafe(no_mangle)]
static RT_POSIX_SYSTEM: &dyn System = &Linux;

impl System for Linux {
    fn platform(&self) -> &'static dyn Platform {
        &PLATFORM
    }

    #[inline(never)]
    fn exchange_handler(&self, signal: u32, handler: Option<usize>, flags: u32) -> Option<usize> {
        // The kernel's `sigaction` holds the handler, the flags, the handler's return address, and a mask.
        let flags = (flags | SA_SIGINFO | SA_ONSTACK | SA_RESTORER) as usize;
        let action = handler.map(|handler| [handler, flags, arch::return_from_signal as *const () as usize, 0]);
        let (new, mut old) = (action.as_ref().map_or(core::ptr::null(), core::ptr::from_ref), [0usize; 4]);
        // SAFETY: both structures are complete, and callers pass a `Handler`, `SIG_DFL` or `SIG_IGN`.
        (unsafe { syscall!(__NR_rt_sigaction, signal, new, old.as_mut_ptr(), 8) } == 0).then_some(old[0])
    }

    unsafe fn interruption(&self, info: *const usize, context: *const usize) -> (usize, Interruption) {
        // SAFETY: the third word of a `siginfo_t` is the address, and the context holds both registers.
        unsafe {
            let (pc, frame_pointer) = (*context.add(arch::CONTEXT_PC), *context.add(arch::CONTEXT_FP));
            (*info.add(2), Interruption { pc, frame_pointer })
        }
    }

    unsafe fn throw_for_fault(&self, context: *mut usize, pc: usize) -> bool {
        // SAFETY: handlers are installed after the runtime has started. The context is a running handler's, and Java
        // code keeps nothing below its stack pointer.
        unsafe { thrower_for_fault(pc).map(|thrower| arch::resume_with_call(context, thrower, pc + 1)).is_some() }
    }

    unsafe fn signal_thread(&self, thread: u32, signal: u32) -> i32 {
        // SAFETY: neither call touches memory.
        unsafe { syscall!(__NR_tgkill, syscall!(__NR_getpid), thread, signal) as i32 }
    }

    /// This is `SIGRTMAX - 2`.
    fn wake_up_signal(&self) -> u32 {
        _NSIG - 2
    }

    #[cfg(feature = "glibc")]
    fn library(&self) -> (rt_core::runtime::Image, *const *const core::ffi::c_char) {
        // SAFETY: glibc defines `environ`.
        (crate::start::image(), unsafe {
            core::ptr::read(rt_posix::bindings::dlsym(0, c"environ".as_ptr()) as *const _)
        })
    }

    fn raise_descriptor_limit(&self) -> u64 {
        let hard = system::limit(RLIMIT_NOFILE).rlim_max;
        let raised = rlimit64 { rlim_cur: hard, rlim_max: hard };
        // SAFETY: the call reads one `rlimit64`.
        unsafe { syscall!(__NR_prlimit64, 0, RLIMIT_NOFILE, &raw const raised, 0) };
        hard
    }
}
