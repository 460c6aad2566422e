//! What calls between Java and C need of macOS.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rt_core::foreign::{self, Host, THUNKS_SIZE, write_thunks};

use crate::PLATFORM;
use crate::constants::*;
use crate::libsystem::*;

/// Of the word that detaches a thread as it ends.
static END_KEY: AtomicUsize = AtomicUsize::new(0);

/// Gives executable thunks from that number on, or zero. A thread can either write or run a `MAP_JIT` page.
#[unsafe(no_mangle)]
extern "C" fn rt_make_thunks(first_number: u32) -> usize {
    // SAFETY: the mapping is fresh, and the thread runs no such page while it may write.
    unsafe {
        let code = mmap(0, THUNKS_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANON | MAP_JIT, -1, 0);
        if code == -1 {
            return 0;
        }
        pthread_jit_write_protect_np(0);
        write_thunks(core::slice::from_raw_parts_mut(code as *mut u8, THUNKS_SIZE), first_number);
        pthread_jit_write_protect_np(1);
        sys_icache_invalidate(code as usize, THUNKS_SIZE);
        code as usize
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_accept_calls() {
    fn stack_bottom() -> usize {
        // SAFETY: the calling thread exists.
        unsafe { pthread_get_stackaddr_np(pthread_self()) - pthread_get_stacksize_np(pthread_self()) }
    }
    fn at_thread_end(word: usize) {
        // SAFETY: the key is made before calls are accepted.
        unsafe { pthread_setspecific(END_KEY.load(Relaxed), word) };
    }
    let mut key = 0;
    // SAFETY: the destructor gets only what is stored for it.
    assert!(unsafe { pthread_key_create(&mut key, foreign::thread_ends as *const () as usize) } == 0);
    END_KEY.store(key, Relaxed);
    foreign::accept_calls(&PLATFORM, &Host { stack_bottom, at_thread_end });
}

#[unsafe(no_mangle)]
extern "C" fn rt_errno_address() -> *mut i32 {
    __error()
}

/// The address of `dlsym`, through which Java finds the rest.
#[unsafe(no_mangle)]
extern "C" fn rt_symbol_finder() -> usize {
    dlsym as *const () as usize
}
