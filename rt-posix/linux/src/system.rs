//! Facts about the machine.

use core::mem::MaybeUninit;

use linux_raw_sys::auxvec::AT_PAGESZ;
use linux_raw_sys::ctypes::c_char;
use linux_raw_sys::general::rlimit64;
use linux_raw_sys::system::new_utsname;

use crate::start::auxiliary;
use rt_posix::uninterrupted;

/// Fills a buffer with random bytes, and returns zero.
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
pub extern "C" fn rt_page_size() -> i32 {
    auxiliary(AT_PAGESZ).unwrap_or(4096) as i32
}

/// Returns a call's result, and the structure that it has filled in.
///
/// # Safety
/// The structure holds only integers.
pub unsafe fn filled_by<T>(call: impl Fn(*mut T) -> isize) -> (i32, T) {
    let mut structure = MaybeUninit::<T>::zeroed();
    let result = uninterrupted(|| call(structure.as_mut_ptr()));
    // SAFETY: zeros are valid for it, and so is whatever the call has stored.
    (result as i32, unsafe { structure.assume_init() })
}

fn names() -> new_utsname {
    // SAFETY: the call stores one `new_utsname`, which holds only characters.
    unsafe { filled_by(|names| syscall!(__NR_uname, names)).1 }
}

/// Stores a C string.
#[unsafe(no_mangle)]
extern "C" fn rt_kernel_release(out: &mut MaybeUninit<[c_char; 65]>) {
    out.write(names().release);
}

/// Stores a C string.
#[unsafe(no_mangle)]
extern "C" fn rt_host_name(out: &mut MaybeUninit<[c_char; 65]>) {
    out.write(names().nodename);
}

/// Returns one of the process's resource limits, or no limit if the kernel refuses to tell.
pub fn limit(resource: u32) -> rlimit64 {
    let mut limit = rlimit64 { rlim_cur: u64::MAX, rlim_max: u64::MAX };
    // SAFETY: the call stores one `rlimit64`.
    unsafe { syscall!(__NR_prlimit64, 0, resource, 0, &raw mut limit) };
    limit
}
