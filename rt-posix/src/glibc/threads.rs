//! Threads over pthreads, so that C code finds its thread-local storage on each.
//!
//! The bottom of a thread's stack serves its signal handlers, so nothing has to be freed when it ends.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rt_core::foreign::{self, Host};
use rt_core::{Platform, ThreadMain, cannot_reserve};

use super::imports::*;
use crate::PLATFORM;

const SIGNAL_STACK: usize = 64 << 10;
/// glibc takes a thread's local storage from its stack.
const LOCAL_STORAGE: usize = 64 << 10;
const NO_KEY: u32 = u32::MAX;

/// Of the thread-local word, and of the one that detaches a thread as it ends.
static KEY: AtomicU32 = AtomicU32::new(NO_KEY);
static END_KEY: AtomicU32 = AtomicU32::new(NO_KEY);

pub fn thread_local() -> usize {
    // SAFETY: glibc gives null for a key that is out of range.
    unsafe { pthread_getspecific(KEY.load(Relaxed)) }
}

pub fn set_thread_local(value: usize) {
    // SAFETY: the key is made before any thread runs Java.
    unsafe { pthread_setspecific(KEY.load(Relaxed), value) };
}

fn make_key(key: &AtomicU32, destructor: Option<unsafe extern "C" fn(usize)>) {
    let mut made = 0;
    // SAFETY: the destructor gets only what is stored for it.
    assert!(unsafe { pthread_key_create(&mut made, destructor) } == 0);
    key.store(made, Relaxed);
}

pub fn prepare() {
    make_key(&KEY, None);
}

/// # Safety
/// The calling thread may use that memory for as long as it runs.
unsafe fn use_signal_stack(start: usize) {
    // SAFETY: that is a `stack_t`, and the caller vouches for its memory.
    unsafe { syscall!(__NR_sigaltstack, [start, 0, SIGNAL_STACK].as_ptr(), 0) };
}

pub fn adopt_main() {
    prepare();
    let stack = PLATFORM.reserve(SIGNAL_STACK).unwrap_or_else(|| cannot_reserve(&PLATFORM, "the stack"));
    // SAFETY: the stack is never freed.
    unsafe { use_signal_stack(stack.as_ptr() as usize) };
}

fn stack_bottom() -> usize {
    let (mut attributes, mut bottom) = (Attributes::default(), 0);
    // SAFETY: the attributes are used only if they were filled in.
    unsafe {
        assert!(pthread_getattr_np(pthread_self(), &mut attributes) == 0);
        pthread_attr_getstack(&attributes, &mut bottom, &mut 0);
        pthread_attr_destroy(&mut attributes);
    }
    bottom
}

/// What a new thread is to run.
type Start = (ThreadMain, usize);

/// # Safety
/// `main` is sound to call on a new thread with `argument`.
pub unsafe fn spawn(stack_size: usize, main: ThreadMain, argument: usize) -> bool {
    let Some(start) = PLATFORM.reserve(size_of::<Start>()) else { return false };
    let mut attributes = Attributes::default();
    // SAFETY: the page is fresh, and passes to the new thread if there is one.
    unsafe {
        start.cast::<Start>().write((main, argument));
        pthread_attr_init(&mut attributes);
        pthread_attr_setdetachstate(&mut attributes, PTHREAD_CREATE_DETACHED);
        let has_started = pthread_attr_setstacksize(&mut attributes, SIGNAL_STACK + stack_size + LOCAL_STORAGE) == 0
            && pthread_create(&mut 0, &attributes, begin, start.as_ptr() as usize) == 0;
        pthread_attr_destroy(&mut attributes);
        if !has_started {
            PLATFORM.unreserve(start, size_of::<Start>());
        }
        has_started
    }
}

unsafe extern "C" fn begin(start: usize) -> usize {
    let bottom = stack_bottom();
    // SAFETY: `spawn` passes its page, and its caller vouched for `main`.
    unsafe {
        let (main, argument) = (start as *const Start).read();
        syscall!(__NR_munmap, start, size_of::<Start>());
        use_signal_stack(bottom);
        main(argument, bottom + SIGNAL_STACK..&raw const bottom as usize);
    }
    // A destructor of C's may still call Java, as a new thread.
    set_thread_local(0);
    0
}

#[unsafe(no_mangle)]
extern "C" fn rt_accept_calls() {
    fn at_thread_end(word: usize) {
        // SAFETY: the key is made before calls are accepted.
        unsafe { pthread_setspecific(END_KEY.load(Relaxed), word) };
    }
    make_key(&END_KEY, Some(foreign::thread_ends));
    foreign::accept_calls(&PLATFORM, &Host { stack_bottom, at_thread_end });
}
