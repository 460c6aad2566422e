//! What `rt-core` needs of the system.

use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use libc::*;
use rt_core::{Platform, Stream, ThreadMain};
use rt_posix::bindings::keeping_errno;
use rt_posix::pthreads::THREAD_LOCAL;

use crate::mach::{VM_FLAGS_OVERWRITE, mach_task_self_, mach_vm_remap};
use crate::system::PAGE;
use crate::{system, threads};

/// A longer wait returns early, so that no deadline overflows.
const LONGEST_WAIT: u64 = 24 * 3600 * 1_000_000_000;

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
        unsafe { munmap(start.as_ptr().cast(), bytes) };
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

    /// Every Apple CPU has them.
    fn arm_features(&self) -> u32 {
        use rt_core::cpu::{AES, CARRYLESS, CRC32C, LSE, SHA256};
        AES | CARRYLESS | CRC32C | LSE | SHA256
    }

    fn physical_memory(&self) -> usize {
        system::kernel_number(c"hw.memsize").unwrap_or(0) as usize
    }

    fn is_privileged(&self) -> bool {
        // SAFETY: neither call has a precondition.
        unsafe { getuid() != geteuid() }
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

    fn wait(&self, word: &AtomicU32, expected: u32, nanoseconds: Option<u64>) {
        let (word, value, size) = (word.as_ptr().cast(), expected.into(), size_of::<u32>());
        // SAFETY: the kernel only reads the word. A timeout of zero would be an error.
        unsafe {
            match nanoseconds.map(|nanos| nanos.clamp(1, LONGEST_WAIT)) {
                None => os_sync_wait_on_address(word, value, size, 0),
                Some(nanos) => {
                    os_sync_wait_on_address_with_timeout(word, value, size, 0, OS_CLOCK_MACH_ABSOLUTE_TIME, nanos)
                }
            }
        };
    }

    fn wake(&self, word: &AtomicU32, count: u32) {
        let wake = if count == 1 { os_sync_wake_by_address_any } else { os_sync_wake_by_address_all };
        // SAFETY: it touches no memory.
        keeping_errno(|| unsafe { wake(word.as_ptr().cast(), size_of::<u32>(), 0) });
    }

    fn write(&self, stream: Stream, text: &[u8]) {
        rt_posix::files::write_all(stream, text);
    }

    fn exit(&self, code: i32) -> ! {
        // SAFETY: the process ends.
        unsafe { _exit(code) }
    }
}
