//! What differs when glibc starts the process and its threads. The runtime still makes its own system calls.
//!
//! Each function of glibc that the runtime uses must be listed in `glibc.txt`, from which the linker gets a stand-in.

mod start;
pub mod threads;

use linux_raw_sys::general::{MAP_ANONYMOUS, MAP_FIXED, MAP_PRIVATE, MREMAP_DONTUNMAP, MREMAP_FIXED, MREMAP_MAYMOVE};
use linux_raw_sys::general::{PROT_READ, PROT_WRITE};

unsafe extern "C" {
    safe fn __errno_location() -> *mut i32;
    safe fn getauxval(key: usize) -> usize;
}

pub fn auxiliary(key: u32) -> Option<usize> {
    Some(getauxval(key as usize)).filter(|&value| value != 0)
}

/// As `Platform::copy_pages`. From Linux 5.13 on it maps the file's pages a second time.
///
/// # Safety
/// As there, and nothing has written to the image's data.
pub unsafe fn copy_pages(from: usize, to: usize, bytes: usize) {
    const FLAGS: u32 = MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP;
    // The first and last pages are copied and not remapped, because the header stays in use where it is, and other data
    // shares the last page.
    let page = crate::system::rt_page_size() as usize;
    let middle = (bytes / page).saturating_sub(1) * page;
    // SAFETY: the caller vouches for both ranges. A failed move may leave a hole, which is mapped again.
    unsafe {
        let copy = |start: usize, end: usize| ((to + start) as *mut u8).copy_from((from + start) as _, end - start);
        if middle != 0 && syscall!(__NR_mremap, from + page, middle, middle, FLAGS, to + page) >= 0 {
            copy(0, page);
            return copy(page + middle, bytes);
        }
        syscall!(__NR_mmap, to, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1isize, 0);
        copy(0, bytes);
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_errno_address() -> *mut i32 {
    __errno_location()
}
