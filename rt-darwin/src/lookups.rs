//! Hosts, users and groups. Only the system's services know them all: its files are mere fallbacks.

use core::ptr::{null, null_mut};

use rt_core::Platform;

use crate::constants::{ENOMEM, NI_NAMEREQD, SOCK_STREAM};
use crate::layouts::{AddressInfo, Blank};
use crate::libsystem::*;
use crate::{PLATFORM, threads};

/// What macOS gives a new thread, and so what its libraries may count on.
const STACK: usize = 512 << 10;
const EAI_MEMORY: i32 = 6;
/// The size of a `sockaddr_in6`.
const ADDRESS: usize = 28;
/// Room for a `passwd` or a `group`.
const RECORD: usize = 72;

/// These calls may need more stack than Java leaves to the runtime.
fn on_large_stack(mut work: impl FnMut() -> i32) -> Option<i32> {
    let stack = PLATFORM.reserve(STACK)?;
    // SAFETY: the stack is fresh, and is unused again once the work has returned.
    unsafe {
        let result = threads::on_stack(stack.as_ptr() as usize + STACK, &mut work);
        PLATFORM.unreserve(stack, STACK);
        Some(result)
    }
}

/// Stores up to `most` addresses of a host. Gives their number, or a negative error for [`rt_lookup_error`].
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_host_addresses(name: *const u8, family: i32, out: *mut [u8; ADDRESS], most: i32) -> i32 {
    let (hints, mut list) = (AddressInfo { family, kind: SOCK_STREAM, ..Blank::blank() }, null());
    // SAFETY: Java passes a C string and that much room. The list is the system's, until it is freed.
    unsafe {
        if let error @ 1.. = on_large_stack(|| getaddrinfo(name, null(), &hints, &mut list)).unwrap_or(EAI_MEMORY) {
            return -error;
        }
        let mut count = 0;
        for info in core::iter::successors(list.as_ref(), |info| info.next.as_ref()).take(most as usize) {
            out.add(count).cast::<u8>().copy_from(info.address, ADDRESS.min(info.size as usize));
            count += 1;
        }
        freeaddrinfo(list);
        count as i32
    }
}

/// Stores the name of an address as a C string. Gives 0, or an error as above.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_host_of_address(address: *mut u8, size: u32, out: *mut u8, bytes: u32) -> i32 {
    // SAFETY: Java passes a `sockaddr`, whose first byte is `sa_len`, and that much room.
    unsafe {
        address.write(size as u8);
        -on_large_stack(|| getnameinfo(address, size, out, bytes, null_mut(), 0, NI_NAMEREQD)).unwrap_or(EAI_MEMORY)
    }
}

/// Gives a constant C string.
#[unsafe(no_mangle)]
extern "C" fn rt_lookup_error(error: i32) -> *const u8 {
    gai_strerror(error)
}

/// Stores a `passwd` or a `group` and then its strings, found by name, or by id if that is null. Gives 1 if there is one.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_account(is_group: u32, name: *const u8, id: u32, out: *mut u8, bytes: usize) -> i32 {
    let mut found = 0;
    // SAFETY: Java passes a C string or null, and more room than the record takes.
    let error = on_large_stack(|| unsafe {
        let (strings, room) = (out.add(RECORD), bytes - RECORD);
        match (is_group != 0, name.is_null()) {
            (false, true) => getpwuid_r(id, out, strings, room, &mut found),
            (false, false) => getpwnam_r(name, out, strings, room, &mut found),
            (true, true) => getgrgid_r(id, out, strings, room, &mut found),
            (true, false) => getgrnam_r(name, out, strings, room, &mut found),
        }
    });
    if found != 0 { 1 } else { -error.unwrap_or(ENOMEM as i32) }
}
