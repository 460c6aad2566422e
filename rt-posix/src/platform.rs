//! What `rt-core` needs of the system.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use linux_raw_sys::general::{
    MADV_DONTNEED, MADV_HUGEPAGE, MAP_ANONYMOUS, MAP_FIXED_NOREPLACE, MAP_NORESERVE, MAP_PRIVATE, PROT_READ, PROT_WRITE,
};
use linux_raw_sys::system::sysinfo;
use rt_core::Platform;

use crate::syscall::uninterrupted;

pub struct Linux;

pub static PLATFORM: Linux = Linux;

fn map(address: usize, bytes: usize, flags: u32) -> Option<NonNull<u8>> {
    let flags = flags | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    // SAFETY: without `MAP_FIXED` no existing mapping changes.
    let result = unsafe { syscall!(__NR_mmap, address, bytes, PROT_READ | PROT_WRITE, flags, -1isize, 0) };
    NonNull::new(result.max(0) as *mut u8)
}

impl Platform for Linux {
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>> {
        map(0, bytes, 0)
    }

    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize) {
        // SAFETY: the caller vouches that the mapping is unused.
        unsafe { syscall!(__NR_munmap, start.as_ptr(), bytes) };
    }

    fn reserve_at(&self, address: usize, bytes: usize) -> bool {
        let Some(start) = map(address, bytes, MAP_FIXED_NOREPLACE) else { return false };
        // Kernels before 4.17, and QEMU, take the address as a mere hint.
        let is_there = start.as_ptr() as usize == address;
        if !is_there {
            // SAFETY: the mapping was made just now.
            unsafe { self.unreserve(start, bytes) };
        }
        is_there
    }

    unsafe fn discard(&self, address: usize, bytes: usize) {
        // SAFETY: the caller vouches that the contents are not needed. Locked pages refuse, and are zeroed by hand.
        unsafe {
            if syscall!(__NR_madvise, address, bytes, MADV_DONTNEED) != 0 {
                (address as *mut u8).write_bytes(0, bytes);
            }
        }
    }

    fn prefer_large_pages(&self, address: usize, bytes: usize) {
        // SAFETY: this advice changes no contents.
        unsafe { syscall!(__NR_madvise, address, bytes, MADV_HUGEPAGE) };
    }

    fn physical_memory(&self) -> u64 {
        let mut info = MaybeUninit::<sysinfo>::zeroed();
        // SAFETY: the kernel fills in the structure, for which zeros are valid too.
        let info = unsafe {
            syscall!(__NR_sysinfo, info.as_mut_ptr());
            info.assume_init()
        };
        info.totalram * u64::from(info.mem_unit)
    }

    fn write_error(&self, mut text: &[u8]) {
        while !text.is_empty() {
            // SAFETY: the kernel only reads the slice.
            let written = uninterrupted(|| unsafe { syscall!(__NR_write, 2, text.as_ptr(), text.len()) });
            text = text.get(written as usize..).unwrap_or_default();
        }
    }

    fn exit(&self, code: i32) -> ! {
        loop {
            // SAFETY: the process ends.
            unsafe { syscall!(__NR_exit_group, code) };
        }
    }
}
