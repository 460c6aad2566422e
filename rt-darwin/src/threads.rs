//! The stacks and signal masks of threads.

use core::arch::naked_asm;
use core::ops::Range;
use core::ptr::null_mut;

use libc::*;
use rt_core::ThreadMain;
use rt_posix::bindings::keeping_errno;
use rt_posix::pthreads;

use crate::system::PAGE;

/// The signal set that holds only the signal for a thread dump.
const DUMP_MASK: u32 = 1 << (SIGQUIT - 1);

/// Changes the calling thread's set of blocked signals, and returns the previous set.
fn change_mask(how: i32, set: u32) -> u32 {
    let mut old = 0;
    // SAFETY: the call reads one set and stores one.
    unsafe { pthread_sigmask(how, &set, &mut old) };
    old
}

/// Wraps a call that locks libSystem's list of threads. The handler for a thread dump starts a thread, so it would
/// deadlock if it interrupted such a call.
pub fn deferring_dumps<T>(work: impl FnOnce() -> T) -> T {
    let old = change_mask(SIG_BLOCK, DUMP_MASK);
    let result = work();
    change_mask(SIG_SETMASK, old);
    result
}

pub fn own_stack() -> Range<usize> {
    // SAFETY: the calling thread exists.
    unsafe {
        let top = pthread_get_stackaddr_np(pthread_self()) as usize;
        top - pthread_get_stacksize_np(pthread_self())..top
    }
}

/// # Safety
/// `main` is sound to call on a new thread with `argument`.
pub unsafe fn spawn(stack_size: usize, main: ThreadMain, argument: usize) -> bool {
    extern "C" fn entry(start: *mut c_void) -> *mut c_void {
        // The thread has inherited the mask that `deferring_dumps` set.
        let stack = own_stack();
        change_mask(SIG_UNBLOCK, DUMP_MASK);
        // SAFETY: the argument comes from `pthreads::spawn`, and the stack is this thread's.
        unsafe { pthreads::run(start, stack, SIGSTKSZ) };
        change_mask(SIG_BLOCK, u32::MAX);
        null_mut()
    }
    let stack_size = (SIGSTKSZ + stack_size).next_multiple_of(PAGE);
    // SAFETY: the caller vouches for `main`.
    keeping_errno(|| deferring_dumps(|| unsafe { pthreads::spawn(stack_size, entry, (main, argument)) }))
}

type Work<'a> = &'a mut dyn FnMut() -> i32;

/// # Safety
/// `top` is the aligned end of an unused stack.
pub unsafe fn on_stack(top: usize, mut work: Work) -> i32 {
    extern "C" fn run(work: &mut Work) -> i32 {
        work()
    }

    #[unsafe(naked)]
    unsafe extern "C" fn switch(work: &mut Work, top: usize) -> i32 {
        naked_asm!(
            "stp x29, x30, [sp, -16]!",
            "mov x29, sp",
            "mov sp, x1",
            "bl {}",
            "mov sp, x29",
            "ldp x29, x30, [sp], 16",
            "ret",
            sym run,
        )
    }

    // SAFETY: the caller vouches for the stack, and the old one stays intact.
    unsafe { switch(&mut work, top) }
}

/// The calling thread's Mach port.
#[unsafe(no_mangle)]
pub extern "C" fn rt_kernel_thread_id() -> u32 {
    // SAFETY: the calling thread exists.
    unsafe { pthread_mach_thread_np(pthread_self()) }
}
