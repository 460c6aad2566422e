//! Files mapped into memory.

use crate::bindings::{MADV_DONTNEED, MADV_WILLNEED, MAP_PRIVATE, MAP_SHARED, MS_SYNC, PROT_READ, PROT_WRITE};

/// `mode` is the JDK's number: 0 to read, 1 to read and write, and 2 to write to a private copy.
#[unsafe(no_mangle)]
extern "C" fn rt_map_file(descriptor: i32, mode: u32, offset: i64, bytes: usize) -> isize {
    let access = if mode == 0 { PROT_READ } else { PROT_READ | PROT_WRITE };
    let sharing = if mode == 2 { MAP_PRIVATE } else { MAP_SHARED };
    // SAFETY: the kernel chooses an address that is not in use.
    unsafe { call!(mmap(0, bytes, access, sharing, descriptor, offset)) }
}

imports! {
    fn rt_unmap_file(start: *mut u8, bytes: usize) -> i32 = munmap(start, bytes);
    fn rt_sync_pages(start: *mut u8, bytes: usize) -> i32 = msync(start, bytes, MS_SYNC);
    fn rt_load_pages(start: *mut u8, bytes: usize) -> i32 = madvise(start, bytes, MADV_WILLNEED);
    fn rt_unload_pages(start: *mut u8, bytes: usize) -> i32 = madvise(start, bytes, MADV_DONTNEED);
    /// Stores a byte for each page, whose lowest bit says whether it is in memory.
    fn rt_resident_pages(start: *mut u8, bytes: usize, out: *mut u8) -> i32 = mincore(start, bytes, out);
}
