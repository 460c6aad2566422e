//! Runs a crate that parses users' files. It needs more stack than the runtime may take of a Java thread's, and its
//! panic or lack of memory must become an exception.
#![no_std]

extern crate alloc;

use alloc::alloc::{Layout, alloc};
use core::arch::naked_asm;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr};

const STACK_SIZE: usize = 1 << 20;

#[repr(C, align(16))]
struct Stack {
    frames: MaybeUninit<[u8; STACK_SIZE]>,
    /// The caller's stack pointer. The frames grow down from this field.
    caller: usize,
    is_taken: AtomicBool,
    next: *mut Stack,
}

/// Stacks are reused and never freed, so there are as many as there have been calls at one time.
static STACKS: AtomicPtr<Stack> = AtomicPtr::new(null_mut());

fn stacks() -> impl Iterator<Item = *mut Stack> {
    let present = |stack: *mut Stack| (!stack.is_null()).then_some(stack);
    // SAFETY: a listed stack is never freed, and its link never changes.
    core::iter::successors(present(STACKS.load(Acquire)), move |&stack| present(unsafe { (*stack).next }))
}

fn take_stack() -> Option<*mut Stack> {
    // SAFETY: a listed stack is never freed. A new one is this thread's alone until it is listed.
    unsafe {
        if let Some(free) = stacks().find(|&stack| !(*stack).is_taken.swap(true, Acquire)) {
            return Some(free);
        }
        let stack = alloc(Layout::new::<Stack>()).cast::<Stack>();
        if stack.is_null() {
            return None;
        }
        (&raw mut (*stack).is_taken).write(AtomicBool::new(true));
        loop {
            let first = STACKS.load(Acquire);
            (&raw mut (*stack).next).write(first);
            if STACKS.compare_exchange(first, stack, Release, Relaxed).is_ok() {
                return Some(stack);
            }
        }
    }
}

/// Runs `work` on a stack of 1 MiB. Returns `None` if it panics or runs out of memory. All that it owns is then
/// leaked, and what it was changing is left half done. So it takes no lock, and calls no Java.
pub fn isolated<T, F: FnOnce() -> T>(work: F) -> Option<T> {
    struct Call<T, F> {
        work: ManuallyDrop<F>,
        result: Option<T>,
    }
    unsafe extern "C" fn run<T, F: FnOnce() -> T>(call: *mut u8, caller: *mut usize) -> ! {
        // SAFETY: `isolated` passes its call once, and waits in `enter`.
        unsafe {
            let call = &mut *call.cast::<Call<T, F>>();
            call.result = Some(ManuallyDrop::take(&mut call.work)());
            leave(caller)
        }
    }
    let (stack, mut call) = (take_stack()?, Call { work: ManuallyDrop::new(work), result: None });
    // SAFETY: the stack is this call's until it is given back, and `run` leaves it.
    unsafe {
        enter((&raw mut call).cast(), &raw mut (*stack).caller, run::<T, F>);
        (*stack).is_taken.store(false, Release);
    }
    call.result
}

/// For the panic handler: ends the [`isolated`] call that this thread is in. Returns if it is in none.
pub fn abandon_isolated_call() {
    let marker = 0u8;
    let here = (&raw const marker).addr();
    if let Some(stack) = stacks().find(|stack| (stack.addr()..stack.addr() + STACK_SIZE).contains(&here)) {
        // SAFETY: this thread runs on that stack, so it waits in `enter`.
        unsafe { leave(&raw mut (*stack).caller) }
    }
}

type Entry = unsafe extern "C" fn(*mut u8, *mut usize) -> !;

/// Saves the registers that C preserves, stores the stack pointer at `caller`, and calls `entry` on the stack below it.
#[unsafe(naked)]
unsafe extern "C" fn enter(argument: *mut u8, caller: *mut usize, entry: Entry) {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "push rbp; mov rbp, rsp; push rbx; push r12; push r13; push r14; push r15",
        "mov [rsi], rsp; mov rsp, rsi; call rdx"
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "stp x29, x30, [sp, #-160]!",
        "mov x29, sp",
        "stp x19, x20, [sp, #16]",
        "stp x21, x22, [sp, #32]",
        "stp x23, x24, [sp, #48]",
        "stp x25, x26, [sp, #64]",
        "stp x27, x28, [sp, #80]",
        "stp d8, d9, [sp, #96]",
        "stp d10, d11, [sp, #112]",
        "stp d12, d13, [sp, #128]",
        "stp d14, d15, [sp, #144]",
        "str x29, [x1]",
        "mov sp, x1",
        "blr x2"
    );
}

/// Returns from the call of `enter` that wrote `caller`.
#[unsafe(naked)]
unsafe extern "C" fn leave(caller: *mut usize) -> ! {
    #[cfg(target_arch = "x86_64")]
    naked_asm!("mov rsp, [rdi]; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp; ret");
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "ldr x0, [x0]",
        "mov sp, x0",
        "ldp x19, x20, [sp, #16]",
        "ldp x21, x22, [sp, #32]",
        "ldp x23, x24, [sp, #48]",
        "ldp x25, x26, [sp, #64]",
        "ldp x27, x28, [sp, #80]",
        "ldp d8, d9, [sp, #96]",
        "ldp d10, d11, [sp, #112]",
        "ldp d12, d13, [sp, #128]",
        "ldp d14, d15, [sp, #144]",
        "ldp x29, x30, [sp], #160",
        "ret"
    );
}

#[cfg(test)]
mod tests {
    use core::hint::black_box;

    use super::*;

    #[test]
    fn a_call_has_a_large_stack_and_can_be_abandoned() {
        assert_eq!(isolated(|| black_box(&[7u8; 200_000]).len()), Some(200_000));
        assert_eq!(isolated(|| (isolated(abandon_isolated_call), 5)), Some((None, 5)));
        abandon_isolated_call();
    }
}
