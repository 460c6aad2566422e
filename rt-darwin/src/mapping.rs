//! Files mapped into memory.

use crate::constants::*;

#[unsafe(no_mangle)]
extern "C" fn rt_map_file(descriptor: i32, mode: u32, offset: i64, bytes: usize) -> isize {
    let access = if mode == 0 { PROT_READ } else { PROT_READ | PROT_WRITE };
    let sharing = if mode == 2 { MAP_PRIVATE } else { MAP_SHARED };
    // SAFETY: the kernel chooses an address that is not in use.
    unsafe { call!(mmap(0, bytes, access, sharing, descriptor, offset)) }
}

imports! {
    fn rt_unmap_file(start: usize, bytes: usize) -> i32 = munmap(start, bytes);
    fn rt_sync_pages(start: usize, bytes: usize) -> i32 = msync(start, bytes, MS_SYNC);
    fn rt_load_pages(start: usize, bytes: usize) -> i32 = madvise(start, bytes, MADV_WILLNEED);
    fn rt_unload_pages(start: usize, bytes: usize) -> i32 = madvise(start, bytes, MADV_DONTNEED);
    fn rt_resident_pages(start: usize, bytes: usize, out: *mut u8) -> i32 = mincore(start, bytes, out);
}
