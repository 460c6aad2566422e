//! What differs on aarch64.

use core::arch::{asm, naked_asm};
use core::ffi::CStr;

use linux_raw_sys::general::{__NR_clone, __NR_exit, __NR_munmap, __NR_rt_sigreturn};

pub const VDSO_CLOCK_GETTIME: &CStr = c"__kernel_clock_gettime";
/// Word indices into a `ucontext_t`, which has x0 at word 23, and after x30 the stack pointer.
pub const CONTEXT_FP: usize = 23 + 29;
pub const CONTEXT_PC: usize = 23 + 32;
const CONTEXT_LINK: usize = 23 + 30;

/// Makes the interrupted code go on as if it had called `function`.
///
/// # Safety
/// The context is a running handler's, and its function has saved its own return address.
pub unsafe fn resume_with_call(context: *mut usize, function: usize, return_address: usize) {
    // SAFETY: the caller vouches for the context.
    unsafe { (*context.add(CONTEXT_LINK), *context.add(CONTEXT_PC)) = (return_address, function) };
}

#[cfg(not(feature = "glibc"))]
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

/// What a signal handler returns to.
#[unsafe(naked)]
pub unsafe extern "C" fn return_from_signal() {
    naked_asm!("mov x8, {}", "svc 0", const __NR_rt_sigreturn)
}

pub fn thread_pointer() -> usize {
    let pointer;
    // SAFETY: it reads a register.
    unsafe { asm!("mrs {}, tpidr_el0", out(reg) pointer, options(nostack, preserves_flags)) };
    pointer
}

/// # Safety
/// The pointer is that of the calling thread's `Local`.
pub unsafe fn set_thread_pointer(pointer: usize) {
    // SAFETY: nothing else in an image uses the register.
    unsafe { asm!("msr tpidr_el0, {}", in(reg) pointer, options(nostack, preserves_flags)) };
}

/// Starts a thread that has `pointer` as its thread pointer and as the top of its stack. Returns the kernel's result.
#[unsafe(naked)]
pub unsafe extern "C" fn clone(flags: usize, pointer: usize, main: unsafe extern "C" fn() -> !) -> isize {
    naked_asm!(
        "mov x9, x2",
        "mov x3, x1",
        "mov x8, {}",
        "svc 0",
        "cbnz x0, 2f",
        "mov x29, 0",
        "blr x9",
        "2: ret",
        const __NR_clone,
    )
}

/// Unmaps the calling thread's stack and ends the thread, without touching the stack in between.
#[unsafe(naked)]
pub unsafe extern "C" fn unmap_and_exit(address: usize, bytes: usize) -> ! {
    naked_asm!("mov x8, {}", "svc 0", "mov x0, 0", "mov x8, {}", "svc 0", const __NR_munmap, const __NR_exit)
}
