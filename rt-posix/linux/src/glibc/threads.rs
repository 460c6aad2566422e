//! The stacks of threads that glibc starts.

use core::ffi::c_void;
use core::ptr::null_mut;

use rt_core::ThreadMain;
use rt_core::foreign::Host;
use rt_posix::bindings::{Attributes, pthread_attr_destroy};
use rt_posix::pthreads::{self, THREAD_LOCAL, at_thread_end};

use crate::threads::SIGNAL_STACK;

unsafe extern "C" {
    safe fn pthread_self() -> usize;
    fn pthread_getattr_np(thread: usize, attributes: &mut Attributes) -> i32;
    fn pthread_attr_getstack(attributes: &Attributes, bottom: &mut usize, bytes: &mut usize) -> i32;
}

/// Room for a thread's local storage, which glibc takes from its stack.
const LOCAL_STORAGE: usize = 64 << 10;

pub fn thread_local() -> usize {
    THREAD_LOCAL.get()
}

pub fn set_thread_local(value: usize) {
    THREAD_LOCAL.set(value);
}

fn stack_bottom() -> usize {
    let (mut attributes, mut bottom) = (Attributes::default(), 0);
    // SAFETY: the attributes are used only if the first call has filled them in.
    unsafe {
        assert!(pthread_getattr_np(pthread_self(), &mut attributes) == 0);
        pthread_attr_getstack(&attributes, &mut bottom, &mut 0);
        pthread_attr_destroy(&mut attributes);
    }
    bottom
}

/// # Safety
/// `main` is sound to call on a new thread with `argument`.
pub unsafe fn spawn(stack_size: usize, main: ThreadMain, argument: usize) -> bool {
    extern "C" fn entry(start: *mut c_void) -> *mut c_void {
        // SAFETY: the argument comes from `pthreads::spawn`, and the stack below this frame is unused.
        unsafe { pthreads::run(start, stack_bottom()..&raw const start as usize, SIGNAL_STACK) };
        null_mut()
    }
    // SAFETY: the caller vouches for `main`.
    unsafe { pthreads::spawn(SIGNAL_STACK + stack_size + LOCAL_STORAGE, entry, (main, argument)) }
}

#[unsafe(no_mangle)]
extern "C" fn rt_accept_calls() {
    pthreads::accept_calls(&Host { stack_bottom, at_thread_end });
}
