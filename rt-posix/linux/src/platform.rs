//! What `rt-core` needs of the system.

use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use linux_raw_sys::general::{
    __kernel_timespec as Timespec, FUTEX_PRIVATE_FLAG, FUTEX_WAIT, FUTEX_WAKE, MADV_DONTNEED, MADV_HUGEPAGE,
    MADV_NOHUGEPAGE, MAP_ANONYMOUS, MAP_FIXED_NOREPLACE, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE,
    RLIMIT_AS, RLIMIT_DATA,
};
use linux_raw_sys::system::sysinfo;
use rt_core::{Platform, Stream, ThreadMain};

#[cfg(feature = "glibc")]
use crate::glibc::threads::{set_thread_local, spawn, thread_local};
#[cfg(not(feature = "glibc"))]
use crate::threads::{set_thread_local, spawn, thread_local};
use crate::{clock, limits, system};

pub struct Linux;

pub static PLATFORM: Linux = Linux;

/// Maps memory at exactly this address, or anywhere if the address is zero.
#[inline(never)]
fn map(address: usize, bytes: usize, access: u32) -> Option<NonNull<u8>> {
    let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | if address == 0 { 0 } else { MAP_FIXED_NOREPLACE };
    // SAFETY: without `MAP_FIXED` no existing mapping changes.
    let result = unsafe { syscall!(__NR_mmap, address, bytes, access, flags, -1isize, 0) };
    let start = NonNull::new(result.max(0) as *mut u8)?;
    // Kernels before 4.17, and QEMU, take the address as a mere hint.
    if address != 0 && start.addr().get() != address {
        // SAFETY: the mapping was made just now.
        unsafe { PLATFORM.unreserve(start, bytes) };
        return None;
    }
    Some(start)
}

impl Platform for Linux {
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>> {
        map(0, bytes, PROT_READ | PROT_WRITE)
    }

    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize) {
        // SAFETY: the caller vouches that the mapping is unused.
        unsafe { syscall!(__NR_munmap, start.as_ptr(), bytes) };
    }

    fn reserve_at(&self, address: usize, bytes: usize) -> bool {
        map(address, bytes, PROT_READ | PROT_WRITE).is_some()
    }

    /// `RLIMIT_DATA` and strict overcommit count the private mappings that are writable.
    fn reserve_uncommitted(&self, address: Option<usize>, bytes: usize) -> Option<NonNull<u8>> {
        map(address.unwrap_or(0), bytes, PROT_NONE)
    }

    unsafe fn commit(&self, address: usize, bytes: usize) -> bool {
        // SAFETY: the caller vouches that the range is the runtime's own.
        unsafe { syscall!(__NR_mprotect, address, bytes, PROT_READ | PROT_WRITE) == 0 }
    }

    fn reservation_limit(&self) -> Option<usize> {
        let least = system::limit(RLIMIT_AS).rlim_cur.min(system::limit(RLIMIT_DATA).rlim_cur);
        (least != u64::MAX).then_some(least as usize)
    }

    unsafe fn discard(&self, address: usize, bytes: usize) {
        // SAFETY: the caller vouches that the contents are not needed. Locked pages refuse, and are zeroed by hand.
        unsafe {
            if syscall!(__NR_madvise, address, bytes, MADV_DONTNEED) != 0 {
                (address as *mut u8).write_bytes(0, bytes);
            }
        }
    }

    #[cfg(feature = "glibc")]
    unsafe fn copy_pages(&self, from: usize, to: usize, bytes: usize) {
        // SAFETY: the contracts are the same, and this precedes all Java code.
        unsafe { crate::glibc::copy_pages(from, to, bytes) }
    }

    fn advise_large_pages(&self, address: usize, bytes: usize, are_wanted: bool) {
        // SAFETY: this advice changes no contents.
        unsafe { syscall!(__NR_madvise, address, bytes, if are_wanted { MADV_HUGEPAGE } else { MADV_NOHUGEPAGE }) };
    }

    fn arm_features(&self) -> u32 {
        use rt_core::cpu::{AES, CARRYLESS, CRC32C, LSE, SHA256};
        // The bits of HWCAP_AES, HWCAP_PMULL, HWCAP_SHA2, HWCAP_CRC32 and HWCAP_ATOMICS.
        let features = [(3, AES), (4, CARRYLESS), (6, SHA256), (7, CRC32C), (8, LSE)];
        let capabilities = crate::start::auxiliary(linux_raw_sys::auxvec::AT_HWCAP).unwrap_or(0);
        features.into_iter().map(|(bit, feature)| (capabilities >> bit & 1) as u32 * feature).sum()
    }

    fn physical_memory(&self) -> usize {
        // SAFETY: the call stores one `sysinfo`, which holds only integers.
        let (_, info) = unsafe { system::filled_by::<sysinfo>(|info| syscall!(__NR_sysinfo, info)) };
        info.totalram as usize * info.mem_unit as usize
    }

    fn memory_limit(&self) -> Option<usize> {
        crate::cgroup::memory_limit(&limits::read)
    }

    fn is_privileged(&self) -> bool {
        crate::start::auxiliary(linux_raw_sys::auxvec::AT_SECURE).unwrap_or(0) != 0
    }

    fn nanoseconds(&self) -> u64 {
        clock::rt_nano_time() as u64
    }

    unsafe fn spawn(&self, stack_size: usize, main: ThreadMain, argument: usize) -> bool {
        // SAFETY: the contracts are the same.
        unsafe { spawn(stack_size, main, argument) }
    }

    #[cfg(feature = "glibc")]
    unsafe fn spawn_from_handler(&self, stack_size: usize, main: ThreadMain, argument: usize) -> bool {
        // glibc does not know the new thread, so no handler may run on it, and it inherits a full signal mask. The
        // caller's own mask is restored when its handler returns.
        crate::threads::set_signal_mask(u64::MAX);
        // SAFETY: `main` needs nothing of glibc.
        unsafe { crate::threads::spawn(stack_size, main, argument) }
    }

    fn thread_local(&self) -> usize {
        thread_local()
    }

    fn set_thread_local(&self, value: usize) {
        set_thread_local(value);
    }

    fn wait(&self, word: &AtomicU32, expected: u32, nanoseconds: Option<u64>) {
        let timeout =
            nanoseconds.map(|it| Timespec { tv_sec: (it / 1_000_000_000) as _, tv_nsec: (it % 1_000_000_000) as _ });
        let timeout = timeout.as_ref().map_or(core::ptr::null(), core::ptr::from_ref);
        // SAFETY: the kernel only reads the word and the timeout.
        unsafe { syscall!(__NR_futex, word.as_ptr(), FUTEX_WAIT | FUTEX_PRIVATE_FLAG, expected, timeout) };
    }

    fn wake(&self, word: &AtomicU32, count: u32) {
        // SAFETY: it touches no memory.
        unsafe { syscall!(__NR_futex, word.as_ptr(), FUTEX_WAKE | FUTEX_PRIVATE_FLAG, count.min(i32::MAX as u32)) };
    }

    fn write(&self, stream: Stream, text: &[u8]) {
        rt_posix::files::write_all(stream, text);
    }

    fn exit(&self, code: i32) -> ! {
        loop {
            // SAFETY: the process ends.
            unsafe { syscall!(__NR_exit_group, code) };
        }
    }
}
