//! Facts about the machine.

use core::mem::MaybeUninit;

use linux_raw_sys::auxvec::AT_PAGESZ;
use linux_raw_sys::ctypes::c_char;
use linux_raw_sys::system::new_utsname;

use crate::start::auxiliary;
use crate::syscall::uninterrupted;

/// Fills a buffer with random bytes, and gives zero.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_random(buffer: *mut u8, bytes: usize) -> i32 {
    let mut filled = 0;
    while filled < bytes {
        // SAFETY: Java passes a buffer of that many bytes.
        match uninterrupted(|| unsafe { syscall!(__NR_getrandom, buffer.add(filled), bytes - filled, 0) }) {
            error @ ..0 => return error as i32,
            count => filled += count as usize,
        }
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn rt_page_size() -> i32 {
    auxiliary(AT_PAGESZ).unwrap_or(4096) as i32
}

#[unsafe(no_mangle)]
extern "C" fn rt_user_id() -> u32 {
    // SAFETY: it touches no memory.
    unsafe { syscall!(__NR_getuid) as u32 }
}

/// Stores a C string.
#[unsafe(no_mangle)]
extern "C" fn rt_kernel_release(out: &mut MaybeUninit<[c_char; 65]>) {
    let mut names = MaybeUninit::<new_utsname>::zeroed();
    // SAFETY: the call stores one `new_utsname`, which holds only characters and began as zeros.
    out.write(unsafe {
        syscall!(__NR_uname, names.as_mut_ptr());
        names.assume_init().release
    });
}
