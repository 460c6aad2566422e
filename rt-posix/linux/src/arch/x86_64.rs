//! What differs on x86-64.

use core::arch::{asm, naked_asm};
use core::ffi::CStr;

use linux_raw_sys::general::{__NR_clone, __NR_exit, __NR_munmap, __NR_rt_sigreturn, ARCH_SET_FS};

pub const VDSO_CLOCK_GETTIME: &CStr = c"__vdso_clock_gettime";
/// Word indices into a `ucontext_t`, whose registers start at word 5.
pub const CONTEXT_FP: usize = 5 + 10;
pub const CONTEXT_PC: usize = 5 + 16;
const CONTEXT_STACK: usize = 5 + 15;

/// Makes the interrupted code go on as if it had called `function`.
///
/// # Safety
/// The context is a running handler's, and its stack has room for a call.
pub unsafe fn resume_with_call(context: *mut usize, function: usize, return_address: usize) {
    // SAFETY: the caller vouches for the context and the stack.
    unsafe {
        *context.add(CONTEXT_STACK) -= size_of::<usize>();
        *(*context.add(CONTEXT_STACK) as *mut usize) = return_address;
        *context.add(CONTEXT_PC) = function;
    }
}

#[cfg(not(feature = "glibc"))]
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

/// What a signal handler returns to.
#[unsafe(naked)]
pub unsafe extern "C" fn return_from_signal() {
    naked_asm!("mov eax, {}", "syscall", const __NR_rt_sigreturn)
}

/// The thread pointer, which points at a copy of itself.
pub fn thread_pointer() -> usize {
    let pointer;
    // SAFETY: every thread has set its pointer before it gets here.
    unsafe { asm!("mov {}, fs:[0]", out(reg) pointer, options(nostack, readonly, preserves_flags)) };
    pointer
}

/// # Safety
/// The pointer is that of the calling thread's `Local`.
pub unsafe fn set_thread_pointer(pointer: usize) {
    // SAFETY: nothing else in an image uses the segment register.
    unsafe { syscall!(__NR_arch_prctl, ARCH_SET_FS, pointer) };
}

/// Starts a thread that has `pointer` as its thread pointer and as the top of its stack. Returns the kernel's result.
#[unsafe(naked)]
pub unsafe extern "C" fn clone(flags: usize, pointer: usize, main: unsafe extern "C" fn() -> !) -> isize {
    naked_asm!(
        "mov r9, rdx; mov r8, rsi; mov eax, {}; syscall",
        "test eax, eax; jnz 2f",
        "xor ebp, ebp; call r9",
        "2: ret",
        const __NR_clone,
    )
}

/// Unmaps the calling thread's stack and ends the thread, without touching the stack in between.
#[unsafe(naked)]
pub unsafe extern "C" fn unmap_and_exit(address: usize, bytes: usize) -> ! {
    naked_asm!("mov eax, {}; syscall", "xor edi, edi; mov eax, {}; syscall", const __NR_munmap, const __NR_exit)
}
