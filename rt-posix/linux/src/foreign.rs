//! What calls between Java and C need of Linux.

use linux_raw_sys::general::{PROT_EXEC, PROT_READ};
use rt_core::Platform;
use rt_core::foreign::{THUNKS_SIZE, write_thunks};

use crate::PLATFORM;

/// Returns executable thunks, numbered from `first_number`, or zero. Their pages are never writable again.
#[unsafe(no_mangle)]
extern "C" fn rt_make_thunks(first_number: u32) -> usize {
    let Some(code) = PLATFORM.reserve(THUNKS_SIZE) else { return 0 };
    // SAFETY: the mapping is fresh. The kernel updates the instruction cache for a page that becomes executable.
    unsafe {
        write_thunks(core::slice::from_raw_parts_mut(code.as_ptr(), THUNKS_SIZE), first_number);
        if syscall!(__NR_mprotect, code.as_ptr(), THUNKS_SIZE, PROT_READ | PROT_EXEC) != 0 {
            PLATFORM.unreserve(code, THUNKS_SIZE);
            return 0;
        }
    }
    code.as_ptr() as usize
}

/// With no C library there is no `errno`, and no thread but the runtime's.
#[cfg(not(feature = "glibc"))]
mod without_libc {
    #[unsafe(no_mangle)]
    extern "C" fn rt_accept_calls() {}

    #[unsafe(no_mangle)]
    extern "C" fn rt_errno_address() -> usize {
        0
    }
}
