//! What differs on x86-64.

use core::arch::{asm, global_asm, naked_asm};
use core::ffi::CStr;

pub const VDSO_CLOCK_GETTIME: &CStr = c"__vdso_clock_gettime";
/// Word indices into a `ucontext_t`, whose registers start at word 5.
pub const CONTEXT_FP: usize = 5 + 10;
pub const CONTEXT_PC: usize = 5 + 16;

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn _start() {
    naked_asm!("xor ebp, ebp", "mov rdi, rsp", "call {}", sym crate::start::start)
}

/// # Safety
/// `top` is the aligned end of an unused stack, and `function` is safe to call with `argument`.
pub unsafe fn run_on_stack<T>(argument: &T, top: usize, function: unsafe extern "C" fn(&T) -> !) -> ! {
    // SAFETY: the old stack stays intact, and nothing returns to it.
    unsafe { asm!("mov rsp, {}", "call {}", in(reg) top, in(reg) function, in("rdi") argument, options(noreturn)) }
}

/// # Safety
/// The call must be sound with these arguments.
#[inline(always)]
pub unsafe fn syscall(number: u32, arguments: [usize; 6]) -> isize {
    let [a, b, c, d, e, f] = arguments;
    let result;
    // SAFETY: the kernel changes only the registers named here.
    unsafe {
        asm!("syscall", inlateout("rax") number as isize => result, in("rdi") a, in("rsi") b, in("rdx") c,
            in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack));
    }
    result
}

global_asm!(include_str!("x86_64.s"), options(raw));
