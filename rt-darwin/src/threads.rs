//! Threads over pthreads, and waiting on an address.
//!
//! The bottom of a thread's stack serves its signal handlers, so nothing has to be freed when it ends.

use core::arch::naked_asm;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use rt_core::{Platform, ThreadMain};

use crate::PLATFORM;
use crate::calls::keeping_errno;
use crate::constants::*;
use crate::layouts::{Blank, SignalStack, ThreadAttributes};
use crate::libsystem::*;
use crate::shared::signals;

/// The JDK's choice.
const WAKE_UP: u32 = SIGIO;
const DUMP_MASK: u32 = 1 << (SIGQUIT - 1);
/// A longer wait returns early, so that no deadline overflows.
const LONGEST_WAIT: u64 = 24 * 3600 * 1_000_000_000;

/// Of the thread-local word. The system keeps key zero for itself.
static KEY: AtomicUsize = AtomicUsize::new(0);

pub fn local() -> usize {
    match KEY.load(Ordering::Relaxed) {
        0 => 0,
        // SAFETY: the key has been made, and is never deleted.
        key => unsafe { pthread_getspecific(key) },
    }
}

pub fn set_local(value: usize) {
    // SAFETY: `adopt_main` makes the key before any thread runs Java.
    unsafe { pthread_setspecific(KEY.load(Ordering::Relaxed), value) };
}

/// # Safety
/// The calling thread may use that memory for as long as it runs.
unsafe fn use_signal_stack(start: usize) {
    // SAFETY: the caller's contract.
    unsafe { sigaltstack(&SignalStack { start, size: SIGSTKSZ, flags: 0 }, None) };
}

/// # Safety
/// The caller is the first thread, and has not done this before.
pub unsafe fn adopt_main() {
    let (mut key, stack) = (0, PLATFORM.reserve(SIGSTKSZ).expect("the far larger heap has been reserved"));
    // SAFETY: the key has no destructor, and the stack is never freed.
    unsafe {
        assert!(pthread_key_create(&mut key, 0) == 0);
        use_signal_stack(stack.as_ptr() as usize);
    }
    KEY.store(key, Ordering::Relaxed);
}

/// For a call that takes the lock of libSystem's list of threads. The handler of `SIGQUIT` starts a thread, so it must
/// not interrupt one.
fn holding_dumps<T>(work: impl FnOnce() -> T) -> T {
    let mut old = 0;
    pthread_sigmask(SIG_BLOCK, &DUMP_MASK, Some(&mut old));
    let result = work();
    pthread_sigmask(SIG_SETMASK, &old, None);
    result
}

/// What a new thread is to run. It has a page of its own, since a signal handler may not allocate.
type Start = (ThreadMain, usize);

/// # Safety
/// `main` is sound to call on a new thread with `argument`.
pub unsafe fn spawn(stack_size: usize, main: ThreadMain, argument: usize) -> bool {
    let Some(start) = keeping_errno(|| PLATFORM.reserve(size_of::<Start>())) else { return false };
    let mut attributes = ThreadAttributes::blank();
    // SAFETY: the page is fresh, and passes to the new thread if there is one.
    keeping_errno(|| unsafe {
        start.cast::<Start>().write((main, argument));
        pthread_attr_init(&mut attributes);
        pthread_attr_setdetachstate(&mut attributes, PTHREAD_CREATE_DETACHED);
        let has_started = pthread_attr_setstacksize(&mut attributes, (SIGSTKSZ + stack_size).next_multiple_of(PAGE))
            == 0
            && holding_dumps(|| pthread_create(&mut 0, &attributes, begin, start.as_ptr() as usize)) == 0;
        pthread_attr_destroy(&mut attributes);
        if !has_started {
            PLATFORM.unreserve(start, size_of::<Start>());
        }
        has_started
    })
}

unsafe extern "C" fn begin(start: usize) -> usize {
    // SAFETY: `spawn` passes its page, and its caller vouched for `main`. No handler runs once signals are blocked.
    unsafe {
        let (main, argument) = (start as *const Start).read();
        munmap(start, size_of::<Start>());
        let top = pthread_get_stackaddr_np(pthread_self());
        let bottom = top - pthread_get_stacksize_np(pthread_self());
        use_signal_stack(bottom);
        pthread_sigmask(SIG_UNBLOCK, &DUMP_MASK, None);
        main(argument, bottom + SIGSTKSZ..top);
        pthread_sigmask(SIG_BLOCK, &u32::MAX, None);
        // A destructor of C's may still call Java, as a new thread.
        set_local(0);
    }
    0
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

pub fn wait(word: &AtomicU32, expected: u32, nanoseconds: Option<u64>) {
    let (word, value, size) = (word.as_ptr(), expected.into(), size_of::<u32>());
    // SAFETY: the kernel only reads the word. A timeout of zero would be an error.
    unsafe {
        match nanoseconds.map(|nanos| nanos.clamp(1, LONGEST_WAIT)) {
            None => os_sync_wait_on_address(word, value, size, 0),
            Some(nanos) => {
                os_sync_wait_on_address_with_timeout(word, value, size, 0, OS_CLOCK_MACH_ABSOLUTE_TIME, nanos)
            }
        }
    };
}

pub fn wake(word: &AtomicU32, count: u32) {
    let wake = if count == 1 { os_sync_wake_by_address_any } else { os_sync_wake_by_address_all };
    // SAFETY: it touches no memory.
    keeping_errno(|| unsafe { wake(word.as_ptr(), size_of::<u32>(), 0) });
}

#[unsafe(no_mangle)]
extern "C" fn rt_yield() {
    sched_yield();
}

/// The calling thread's Mach port.
#[unsafe(no_mangle)]
pub extern "C" fn rt_kernel_thread_id() -> u32 {
    // SAFETY: the calling thread exists.
    unsafe { pthread_mach_thread_np(pthread_self()) }
}

#[unsafe(no_mangle)]
extern "C" fn rt_wake_thread(port: u32) -> i32 {
    signals::set_handler(WAKE_UP, signals::do_nothing, false);
    // SAFETY: the signal's handler does nothing.
    unsafe { signal_thread(port, WAKE_UP) }
}

/// # Safety
/// The signal has a handler that may run on any thread.
pub unsafe fn signal_thread(port: u32, signal: u32) -> i32 {
    holding_dumps(|| match pthread_from_mach_thread_np(port) {
        0 => -(ESRCH as i32),
        // SAFETY: libSystem checks that the thread is still on its list.
        thread => -unsafe { pthread_kill(thread, signal) },
    })
}
