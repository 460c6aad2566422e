//! What differs on aarch64.

use core::arch::{asm, global_asm, naked_asm};
use core::ffi::CStr;

pub const VDSO_CLOCK_GETTIME: &CStr = c"__kernel_clock_gettime";
/// Word indices into a `ucontext_t`, which has x0 at word 23, and after x30 the stack pointer.
pub const CONTEXT_FP: usize = 23 + 29;
pub const CONTEXT_PC: usize = 23 + 32;

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn _start() {
    naked_asm!("mov x29, 0", "mov x0, sp", "bl {}", sym crate::start::start)
}

/// # Safety
/// `top` is the aligned end of an unused stack, and `function` is safe to call with `argument`.
pub unsafe fn run_on_stack<T>(argument: &T, top: usize, function: unsafe extern "C" fn(&T) -> !) -> ! {
    // SAFETY: the old stack stays intact, and nothing returns to it.
    unsafe { asm!("mov sp, {}", "blr {}", in(reg) top, in(reg) function, in("x0") argument, options(noreturn)) }
}

/// # Safety
/// The call must be sound with these arguments.
#[inline(always)]
pub unsafe fn syscall(number: u32, arguments: [usize; 6]) -> isize {
    let [a, b, c, d, e, f] = arguments;
    let result;
    // SAFETY: the kernel changes only the result register.
    unsafe {
        asm!("svc 0", in("x8") number as usize, inlateout("x0") a => result, in("x1") b, in("x2") c, in("x3") d,
            in("x4") e, in("x5") f, options(nostack));
    }
    result
}

global_asm!(include_str!("aarch64.s"), options(raw));
