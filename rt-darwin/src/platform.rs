//! What `rt-core` needs of the system.

use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use rt_core::{Platform, Stream, ThreadMain};

use crate::calls::keeping_errno;
use crate::constants::*;
use crate::libsystem::{_exit, mach_task_self_, mach_vm_remap, mmap, munmap};
use crate::shared::uninterrupted;
use crate::{system, threads};

pub struct Darwin;

pub static PLATFORM: Darwin = Darwin;

/// # Safety
/// With `MAP_FIXED`, nothing needs what is at the address.
unsafe fn map(address: usize, bytes: usize, flags: i32) -> Option<NonNull<u8>> {
    // SAFETY: the caller's contract.
    let result = unsafe { mmap(address, bytes, PROT_READ | PROT_WRITE, flags | MAP_PRIVATE | MAP_ANON, -1, 0) };
    NonNull::new(result.max(0) as *mut u8)
}

impl Platform for Darwin {
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>> {
        // SAFETY: the kernel chooses an address that is not in use.
        unsafe { map(0, bytes, 0) }
    }

    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize) {
        // SAFETY: the caller vouches that the mapping is unused.
        unsafe { munmap(start.as_ptr() as usize, bytes) };
    }

    /// No process may map the lowest 4 GiB, where only zero-based references need memory.
    fn reserve_at(&self, _: usize, _: usize) -> bool {
        false
    }

    /// No advice to `madvise` promises zeros.
    unsafe fn discard(&self, address: usize, bytes: usize) {
        // SAFETY: the caller vouches that the contents are not needed.
        unsafe {
            if map(address, bytes, MAP_FIXED).is_none() {
                (address as *mut u8).write_bytes(0, bytes);
            }
        }
    }

    unsafe fn copy_pages(&self, from: usize, to: usize, bytes: usize) {
        let (task, size, flags) = (mach_task_self_, bytes.next_multiple_of(PAGE) as u64, VM_FLAGS_OVERWRITE);
        let (place, from_place) = (&mut (to as u64), from as u64);
        // SAFETY: the caller vouches for both ranges. The copy is a private one, and is writable as its source is.
        unsafe {
            if mach_vm_remap(task, place, size, 0, flags, task, from_place, 1, &mut 0, &mut 0, VM_INHERIT_COPY) != 0 {
                core::ptr::copy_nonoverlapping(from as *const u8, to as *mut u8, bytes);
            }
        }
    }

    fn advise_large_pages(&self, _: usize, _: usize, _: bool) {}

    /// Every Apple CPU has them.
    fn arm_features(&self) -> u32 {
        use rt_core::cpu::{AES, CARRYLESS, LSE, SHA256};
        AES | CARRYLESS | LSE | SHA256
    }

    fn physical_memory(&self) -> usize {
        system::figure(c"hw.memsize").unwrap_or(0) as usize
    }

    fn memory_limit(&self) -> Option<usize> {
        None
    }

    fn is_privileged(&self) -> bool {
        // SAFETY: neither call has a precondition.
        unsafe { crate::libsystem::getuid() != crate::libsystem::geteuid() }
    }

    fn nanoseconds(&self) -> u64 {
        system::rt_nano_time() as u64
    }

    unsafe fn spawn(&self, stack_size: usize, main: ThreadMain, argument: usize) -> bool {
        // SAFETY: the contracts are the same.
        unsafe { threads::spawn(stack_size, main, argument) }
    }

    fn thread_local(&self) -> usize {
        threads::local()
    }

    fn set_thread_local(&self, value: usize) {
        threads::set_local(value);
    }

    fn wait(&self, word: &AtomicU32, expected: u32, timeout: Option<u64>) {
        threads::wait(word, expected, timeout);
    }

    fn wake(&self, word: &AtomicU32, count: u32) {
        threads::wake(word, count);
    }

    fn write(&self, stream: Stream, mut text: &[u8]) {
        let descriptor = if stream == Stream::Output { 1 } else { 2 };
        while !text.is_empty() {
            // SAFETY: the kernel only reads the slice.
            let write = || unsafe { call!(write(descriptor, text.as_ptr(), text.len())) };
            text = text.get(keeping_errno(|| uninterrupted(write)) as usize..).unwrap_or_default();
        }
    }

    fn exit(&self, code: i32) -> ! {
        _exit(code)
    }
}
