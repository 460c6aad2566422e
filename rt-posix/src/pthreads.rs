//! Threads over pthreads, for a process in which C code must find its thread-local storage on every thread.
//!
//! The bottom of a thread's stack serves its signal handlers, so nothing has to be freed when the thread ends.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr::NonNull;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rt_core::{ThreadMain, cannot_reserve, foreign};

use crate::bindings::{
    PTHREAD_CREATE_DETACHED, dlsym, pthread_attr_destroy, pthread_attr_init, pthread_attr_setdetachstate,
    pthread_attr_setstacksize, pthread_create, pthread_getspecific, pthread_key_create, pthread_setspecific,
};
use crate::{SYSTEM, signals};

/// A key for thread-specific data. Until it is created, its value is zero on every thread.
pub struct Key(AtomicUsize);

/// Holds the word of `Platform::thread_local`.
pub static THREAD_LOCAL: Key = Key(AtomicUsize::new(Key::NONE));
/// Its destructor detaches a thread of C code from the runtime when that thread ends.
static THREAD_END: Key = Key(AtomicUsize::new(Key::NONE));

impl Key {
    const NONE: usize = usize::MAX;

    pub fn create(&self, destructor: Option<unsafe extern "C" fn(*mut c_void)>) {
        let mut key = 0;
        // SAFETY: the destructor receives only values that were stored under its key.
        assert!(unsafe { pthread_key_create(&mut key, destructor) } == 0);
        self.0.store(key as usize, Relaxed);
    }

    pub fn get(&self) -> usize {
        match self.0.load(Relaxed) {
            Key::NONE => 0,
            // SAFETY: the key has been created, and is never deleted.
            key => unsafe { pthread_getspecific(key as _) as usize },
        }
    }

    pub fn set(&self, value: usize) {
        // SAFETY: each key is created before any thread stores a value under it.
        unsafe { pthread_setspecific(self.0.load(Relaxed) as _, value as _) };
    }
}

/// Prepares the process's first thread, which the C library has started.
pub fn adopt_main(signal_stack: usize) {
    THREAD_LOCAL.create(None);
    let platform = SYSTEM.platform();
    let stack = platform.reserve(signal_stack).unwrap_or_else(|| cannot_reserve(platform, "the stack"));
    // SAFETY: the stack is never freed.
    unsafe { signals::use_stack(stack.as_ptr() as usize, signal_stack) };
}

/// What a new thread is to run. It is passed in a page of its own, because a signal handler may not allocate.
type Start = (ThreadMain, usize);

/// Starts a detached thread at `entry`, which must pass its argument on to [`run`].
///
/// # Safety
/// The function in `start` is sound to call on a new thread with its argument.
pub unsafe fn spawn(stack_size: usize, entry: extern "C" fn(*mut c_void) -> *mut c_void, start: Start) -> bool {
    let Some(page) = SYSTEM.platform().reserve(size_of::<Start>()) else { return false };
    let mut attributes = MaybeUninit::uninit();
    let attributes = attributes.as_mut_ptr();
    // SAFETY: the page is fresh, and belongs to the new thread if there is one.
    unsafe {
        page.cast::<Start>().write(start);
        pthread_attr_init(attributes);
        pthread_attr_setdetachstate(attributes, PTHREAD_CREATE_DETACHED);
        let has_started = pthread_attr_setstacksize(attributes, stack_size) == 0
            && pthread_create(&mut 0, attributes, entry, page.as_ptr().cast()) == 0;
        pthread_attr_destroy(attributes);
        if !has_started {
            SYSTEM.platform().unreserve(page, size_of::<Start>());
        }
        has_started
    }
}

/// Runs a new thread's function. The lowest `signal_stack` bytes of its stack go to signal handlers.
///
/// # Safety
/// `page` is the argument that [`spawn`] passed to this thread, and `stack` is this thread's stack.
pub unsafe fn run(page: *mut c_void, stack: Range<usize>, signal_stack: usize) {
    // SAFETY: `spawn` has filled the page, and its caller vouched for the function.
    unsafe {
        let (main, argument) = page.cast::<Start>().read();
        SYSTEM.platform().unreserve(NonNull::new_unchecked(page.cast()), size_of::<Start>());
        signals::use_stack(stack.start, signal_stack);
        main(argument, stack.start + signal_stack..stack.end);
    }
    // A destructor of C's thread-specific data may still call Java, and must then attach as a new thread.
    THREAD_LOCAL.set(0);
}

/// Implements `foreign::Host::at_thread_end`.
pub fn at_thread_end(word: usize) {
    THREAD_END.set(word);
}

/// Lets the threads of C code call Java.
pub fn accept_calls(host: &'static foreign::Host) {
    unsafe extern "C" fn detach(word: *mut c_void) {
        // SAFETY: the word is the one that `at_thread_end` stored for this thread, which is ending.
        unsafe { foreign::thread_ends(word as usize) }
    }
    THREAD_END.create(Some(detach));
    foreign::accept_calls(SYSTEM.platform(), host);
}

/// Returns the address of `dlsym`, through which Java finds every other function of C.
#[unsafe(no_mangle)]
extern "C" fn rt_symbol_finder() -> usize {
    dlsym as *const () as usize
}
