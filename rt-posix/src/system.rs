//! Facts about the machine.

use core::mem::MaybeUninit;

use linux_raw_sys::auxvec::AT_PAGESZ;
use linux_raw_sys::ctypes::c_char;
use linux_raw_sys::general::{RLIMIT_NOFILE, rlimit64};
use linux_raw_sys::system::new_utsname;

use crate::shared::uninterrupted;
use crate::start::auxiliary;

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
pub extern "C" fn rt_page_size() -> i32 {
    auxiliary(AT_PAGESZ).unwrap_or(4096) as i32
}

imports! {
    fn rt_user_id() -> u32 = __NR_getuid();
    fn rt_effective_user_id() -> u32 = __NR_geteuid();
    fn rt_group_id() -> u32 = __NR_getgid();
    fn rt_effective_group_id() -> u32 = __NR_getegid();
}

fn names() -> new_utsname {
    let mut names = MaybeUninit::<new_utsname>::zeroed();
    // SAFETY: the call stores one `new_utsname`, which holds only characters and began as zeros.
    unsafe {
        syscall!(__NR_uname, names.as_mut_ptr());
        names.assume_init()
    }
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

/// The most descriptors that the process may have, once it has asked for them.
#[unsafe(no_mangle)]
extern "C" fn rt_descriptor_limit() -> i32 {
    raise_descriptor_limit().try_into().unwrap_or(i32::MAX)
}

/// One of the process's limits on resources, which is none if the kernel does not say.
pub fn limit(resource: u32) -> rlimit64 {
    let mut limit = rlimit64 { rlim_cur: u64::MAX, rlim_max: u64::MAX };
    // SAFETY: the call stores one `rlimit64`.
    unsafe { syscall!(__NR_prlimit64, 0, resource, 0, &raw mut limit) };
    limit
}

pub fn raise_descriptor_limit() -> u64 {
    let most = limit(RLIMIT_NOFILE).rlim_max;
    let raised = rlimit64 { rlim_cur: most, rlim_max: most };
    // SAFETY: the call reads one `rlimit64`.
    unsafe { syscall!(__NR_prlimit64, 0, RLIMIT_NOFILE, &raw const raised, 0) };
    most
}
