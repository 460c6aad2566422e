//! Hosts, users and groups. On macOS only the system's services know them all, and the files in `/etc` are fallbacks.

use core::ffi::c_char;
use core::ptr::{null, null_mut};

use libc::{EAI_MEMORY, ENOMEM, NI_NAMEREQD, SOCK_STREAM, addrinfo, freeaddrinfo, getaddrinfo, passwd, sockaddr_in6};
use rt_core::Platform;

use crate::{PLATFORM, threads};

/// The stack size that macOS gives a new thread, and so the most that its libraries may count on.
const STACK: usize = 512 << 10;
const ADDRESS: usize = size_of::<sockaddr_in6>();
/// Room for a `passwd`, or for a `group`, which is smaller.
const RECORD: usize = size_of::<passwd>();

/// Runs a lookup on a stack of its own, because it may need more stack than Java code leaves to the runtime.
fn on_large_stack(mut work: impl FnMut() -> i32) -> Option<i32> {
    let stack = PLATFORM.reserve(STACK)?;
    // SAFETY: the stack is fresh, and is unused again once the work has returned.
    unsafe {
        let result = threads::on_stack(stack.as_ptr() as usize + STACK, &mut work);
        PLATFORM.unreserve(stack, STACK);
        Some(result)
    }
}

/// Stores up to `most` addresses of a host. Returns their number, or a negative error for [`rt_lookup_error`].
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_host_addresses(name: *const c_char, family: i32, out: *mut [u8; ADDRESS], most: i32) -> i32 {
    // SAFETY: Java passes a C string and that much room. The list is the system's, until it is freed.
    unsafe {
        let hints = addrinfo { ai_family: family, ai_socktype: SOCK_STREAM, ..core::mem::zeroed() };
        let mut list = null_mut();
        if let error @ 1.. = on_large_stack(|| getaddrinfo(name, null(), &hints, &mut list)).unwrap_or(EAI_MEMORY) {
            return -error;
        }
        let mut count = 0;
        for info in core::iter::successors(list.as_ref(), |info| info.ai_next.as_ref()).take(most as usize) {
            out.add(count).cast::<u8>().copy_from(info.ai_addr.cast(), ADDRESS.min(info.ai_addrlen as usize));
            count += 1;
        }
        freeaddrinfo(list);
        count as i32
    }
}

/// Stores the name of an address as a C string. Returns 0, or an error as above.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_host_of_address(address: *mut u8, size: u32, out: *mut c_char, bytes: u32) -> i32 {
    // SAFETY: Java passes a `sockaddr`, whose first byte is `sa_len`, and that much room.
    unsafe {
        address.write(size as u8);
        -on_large_stack(|| libc::getnameinfo(address.cast(), size, out, bytes, null_mut(), 0, NI_NAMEREQD))
            .unwrap_or(EAI_MEMORY)
    }
}

/// Returns a constant C string.
#[unsafe(no_mangle)]
extern "C" fn rt_lookup_error(error: i32) -> *const c_char {
    // SAFETY: the function accepts any number.
    unsafe { libc::gai_strerror(error) }
}

/// Finds an account by name, or by id if the name is null. Stores its `passwd` or `group`, followed by the strings, and
/// returns 1 if the account exists.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_account(is_group: u32, name: *const c_char, id: u32, out: *mut c_char, bytes: usize) -> i32 {
    let mut found = 0usize;
    // SAFETY: Java passes a C string or null, and more room than the record takes.
    let error = on_large_stack(|| unsafe {
        let (strings, room, found) = (out.add(RECORD), bytes - RECORD, &raw mut found);
        match (is_group != 0, name.is_null()) {
            (false, true) => libc::getpwuid_r(id, out.cast(), strings, room, found.cast()),
            (false, false) => libc::getpwnam_r(name, out.cast(), strings, room, found.cast()),
            (true, true) => libc::getgrgid_r(id, out.cast(), strings, room, found.cast()),
            (true, false) => libc::getgrnam_r(name, out.cast(), strings, room, found.cast()),
        }
    });
    if found != 0 { 1 } else { -error.unwrap_or(ENOMEM) }
}
