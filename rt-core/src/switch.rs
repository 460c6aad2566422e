//! The context switch between stacks.

use core::arch::naked_asm;

pub type Begin = unsafe extern "C" fn() -> !;
/// Receives the stack pointer that the switch has just saved.
pub type Between = unsafe extern "C" fn(usize);

#[cfg(feature = "unpaged")]
const NEUTRAL_STACK_SIZE: usize = 8 << 10;
#[cfg(feature = "unpaged")]
static mut NEUTRAL_STACK: [u128; NEUTRAL_STACK_SIZE / 16] = [0; _];

/// Pushes the registers that a callee must keep, saves the stack pointer, and sets it to `to`. Then calls `begin` if
/// there is one, and otherwise pops the registers that were pushed there and returns.
///
/// An unpaged platform may pass `between`. That runs on a third, neutral stack, and so may move the contents of the
/// other two.
///
/// # Safety
/// `saved` is writable. `to` is what an earlier switch saved, or with `begin` the aligned top of an unused stack.
#[unsafe(naked)]
pub unsafe extern "C" fn switch(saved: *mut usize, to: usize, begin: Option<Begin>, between: Option<Between>) {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "push rbp; push rbx; push r12; push r13; push r14; push r15",
        "mov [rdi], rsp; mov rsp, rsi",
        "test rdx, rdx; jz 2f",
        "xor ebp, ebp; call rdx",
        "2: pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp",
        "ret",
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "stp x29, x30, [sp, -160]!",
        "stp x19, x20, [sp, 16]",
        "stp x21, x22, [sp, 32]",
        "stp x23, x24, [sp, 48]",
        "stp x25, x26, [sp, 64]",
        "stp x27, x28, [sp, 80]",
        "stp d8, d9, [sp, 96]",
        "stp d10, d11, [sp, 112]",
        "stp d12, d13, [sp, 128]",
        "stp d14, d15, [sp, 144]",
        "mov x4, sp",
        "str x4, [x0]",
        "mov x19, x1",
        "mov x20, x2",
        #[cfg(feature = "unpaged")]
        "cbz x3, 3f
         adrp x0, {neutral} + {neutral_size}
         add sp, x0, :lo12:{neutral} + {neutral_size}
         mov x0, x4
         blr x3
         3:",
        "mov sp, x19",
        "cbz x20, 2f",
        "mov x29, 0",
        "blr x20",
        "2:",
        "ldp x19, x20, [sp, 16]",
        "ldp x21, x22, [sp, 32]",
        "ldp x23, x24, [sp, 48]",
        "ldp x25, x26, [sp, 64]",
        "ldp x27, x28, [sp, 80]",
        "ldp d8, d9, [sp, 96]",
        "ldp d10, d11, [sp, 112]",
        "ldp d12, d13, [sp, 128]",
        "ldp d14, d15, [sp, 144]",
        "ldp x29, x30, [sp], 160",
        "ret",
        #[cfg(feature = "unpaged")]
        neutral = sym NEUTRAL_STACK,
        #[cfg(feature = "unpaged")]
        neutral_size = const NEUTRAL_STACK_SIZE,
    );
}
