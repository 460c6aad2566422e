//! What calls between Java and C need of macOS.

use libc::{MAP_ANON, MAP_JIT, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE, pthread_jit_write_protect_np};
use rt_core::foreign::{Host, THUNKS_SIZE, write_thunks};
use rt_posix::pthreads::{self, at_thread_end};

use crate::mach::sys_icache_invalidate;
use crate::threads;

/// Returns a page of executable thunks, numbered from `first_number`, or zero. At any moment a thread can either write
/// `MAP_JIT` pages or execute them.
#[unsafe(no_mangle)]
extern "C" fn rt_make_thunks(first_number: u32) -> usize {
    // SAFETY: the mapping is fresh, and the thread runs no such page while it may write.
    unsafe {
        let access = PROT_READ | PROT_WRITE | PROT_EXEC;
        let code = call!(mmap(0, THUNKS_SIZE, access, MAP_PRIVATE | MAP_ANON | MAP_JIT, -1, 0));
        if code < 0 {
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
    pthreads::accept_calls(&Host { stack_bottom: || threads::own_stack().start, at_thread_end });
}

#[unsafe(no_mangle)]
extern "C" fn rt_errno_address() -> *mut i32 {
    // SAFETY: the function has no preconditions.
    unsafe { libc::__error() }
}
