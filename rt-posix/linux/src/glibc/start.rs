//! From the dynamic linker's last instruction to Java's first.

use core::arch::naked_asm;
use core::ffi::c_char;
use core::ops::Range;

use linux_raw_sys::general::PROT_NONE;
use rt_core::Platform;
use rt_core::runtime::{self, Arguments};

use crate::{PLATFORM, arch};
use rt_posix::signals;

unsafe extern "C" {
    fn __libc_start_main();
}

/// Calls `__libc_start_main(main, argc, argv, 0, 0, the dynamic linker's finalizer, the stack's end)`.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn _start() {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "xor ebp, ebp; mov r9, rdx; pop rsi; mov rdx, rsp; and rsp, -16; push rax; push rsp",
        "xor ecx, ecx; xor r8d, r8d; lea rdi, [rip + {}]; call {}",
        sym main,
        sym __libc_start_main,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "mov x29, 0; mov x5, x0; ldr x1, [sp]; add x2, sp, 8; mov x3, 0; mov x4, 0; mov x6, sp",
        "adrp x0, {0}; add x0, x0, :lo12:{0}; bl {1}",
        sym main,
        sym __libc_start_main,
    );
}

/// C code makes no stack checks, so this replaces the stack with one that has guard pages beneath it.
///
/// # Safety
/// The stack is one whole reservation, and unused.
unsafe fn add_guard(stack: &mut Range<usize>) {
    const GUARD: usize = 64 << 10;
    let Some(larger) = PLATFORM.reserve(GUARD + stack.len()) else { return };
    let start = larger.as_ptr() as usize + GUARD;
    // SAFETY: neither range is in use.
    unsafe {
        syscall!(__NR_mprotect, larger.as_ptr(), GUARD, PROT_NONE);
        syscall!(__NR_munmap, stack.start, stack.len());
    }
    *stack = start..start + stack.len();
}

unsafe extern "C" fn main(count: i32, values: *const *const c_char, environment: *const *const c_char) -> ! {
    // SAFETY: glibc calls this once, with the process's arguments, and the main thread's stack is fresh.
    unsafe {
        let mut main = runtime::start(&PLATFORM, &crate::start::image(), Arguments { count, values, environment });
        add_guard(&mut main.stack);
        rt_posix::pthreads::adopt_main(crate::threads::SIGNAL_STACK);
        signals::install();
        arch::run_on_stack(&main, main.stack.end, crate::start::run)
    }
}
