//! What `rt-core` needs of the system.

use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use libc::{MAP_ANON, MAP_FIXED, MAP_PRIVATE, PROT_READ, PROT_WRITE, VM_INHERIT_COPY};
use rt_core::{Platform, Stream, ThreadMain};
use rt_posix::pthreads::THREAD_LOCAL;

use crate::mach::{VM_FLAGS_OVERWRITE, mach_task_self_, mach_vm_remap};
use crate::system::PAGE;
use crate::{system, threads};

pub struct Darwin;

pub static PLATFORM: Darwin = Darwin;

/// # Safety
/// With `MAP_FIXED`, nothing needs what is at the address.
unsafe fn map(address: usize, bytes: usize, flags: i32) -> Option<NonNull<u8>> {
    // SAFETY: the caller's contract.
    let result = unsafe { call!(mmap(address, bytes, PROT_READ | PROT_WRITE, flags | MAP_PRIVATE | MAP_ANON, -1, 0)) };
    NonNull::new(result.max(0) as *mut u8)
}

impl Platform for Darwin {
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>> {
        // SAFETY: the kernel chooses an address that is not in use.
        unsafe { map(0, bytes, 0) }
    }

    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize) {
        // SAFETY: the caller vouches that the mapping is unused.
        unsafe { libc::munmap(start.as_ptr().cast(), bytes) };
    }

    /// No process may map the lowest 4 GiB, where only zero-based references need memory.
    fn reserve_at(&self, _: usize, _: usize) -> bool {
        false
    }

    /// It maps fresh pages over the old ones, because on macOS no form of `madvise` guarantees zeros.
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
        let (target, source) = (&mut (to as u64), from as u64);
        // SAFETY: the caller vouches for both ranges. The copy is a private one, and is writable as its source is.
        unsafe {
            if mach_vm_remap(task, target, size, 0, flags, task, source, 1, &mut 0, &mut 0, VM_INHERIT_COPY) != 0 {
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
        system::kernel_number(c"hw.memsize").unwrap_or(0) as usize
    }

    fn memory_limit(&self) -> Option<usize> {
        None
    }

    fn is_privileged(&self) -> bool {
        // SAFETY: neither call has a precondition.
        unsafe { libc::getuid() != libc::geteuid() }
    }

    fn nanoseconds(&self) -> u64 {
        system::rt_nano_time() as u64
    }

    unsafe fn spawn(&self, stack_size: usize, main: ThreadMain, argument: usize) -> bool {
        // SAFETY: the contracts are the same.
        unsafe { threads::spawn(stack_size, main, argument) }
    }

    fn thread_local(&self) -> usize {
        THREAD_LOCAL.get()
    }

    fn set_thread_local(&self, value: usize) {
        THREAD_LOCAL.set(value);
    }

    fn wait(&self, word: &AtomicU32, expected: u32, timeout: Option<u64>) {
        threads::wait(word, expected, timeout);
    }

    fn wake(&self, word: &AtomicU32, count: u32) {
        threads::wake(word, count);
    }

    fn write(&self, stream: Stream, text: &[u8]) {
        rt_posix::files::write_all(stream, text);
    }

    fn exit(&self, code: i32) -> ! {
        // SAFETY: the process ends.
        unsafe { libc::_exit(code) }
    }
}
