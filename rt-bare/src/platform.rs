//! What `rt-core` needs of the machine.

use core::arch::asm;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use rt_core::{Platform, Stream, ThreadMain};

use crate::firmware::{self, current};
use crate::free_list::FreeList;
use crate::{OneCore, threads};

pub struct Bare;

pub static PLATFORM: Bare = Bare;
pub(crate) static MEMORY: OneCore<FreeList> = OneCore(FreeList::new());

/// A field of the register that says which instructions the CPU has.
pub fn instruction_set_field(lowest_bit: u32) -> u64 {
    let fields: u64;
    // SAFETY: it only reads a register.
    unsafe { asm!("mrs {}, id_aa64isar0_el1", out(reg) fields, options(nomem, nostack)) };
    fields >> lowest_bit & 0xf
}

impl Platform for Bare {
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>> {
        // SAFETY: the block is fresh, and has that size.
        MEMORY.take(bytes).inspect(|block| unsafe { block.write_bytes(0, bytes) })
    }

    fn reserve_dirty(&self, bytes: usize) -> Option<NonNull<u8>> {
        MEMORY.take(bytes)
    }

    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize) {
        // SAFETY: the contracts are the same.
        unsafe { MEMORY.give(start.addr().get(), bytes) };
    }

    unsafe fn discard(&self, address: usize, bytes: usize) {
        // SAFETY: the caller vouches that the contents are not needed.
        unsafe { (address as *mut u8).write_bytes(0, bytes) };
    }

    fn arm_features(&self) -> u32 {
        use rt_core::cpu::{AES, CARRYLESS, CRC32C, LSE, SHA256};
        // The fields AES, SHA2, CRC32 and Atomic, each with the least value that promises the feature.
        let features = [(4, 1, AES), (4, 2, CARRYLESS), (12, 1, SHA256), (16, 1, CRC32C), (20, 2, LSE)];
        features
            .into_iter()
            .map(|(field, least, feature)| u32::from(instruction_set_field(field) >= least) * feature)
            .sum()
    }

    fn physical_memory(&self) -> usize {
        current().image_size + current().firmware.memory_size
    }

    fn nanoseconds(&self) -> u64 {
        current().firmware.nanoseconds.map_or(0, |clock| clock())
    }

    fn write(&self, stream: Stream, text: &[u8]) {
        let number = if stream == Stream::Output { 1 } else { 2 };
        // SAFETY: the firmware only reads the slice.
        current().firmware.write.inspect(|write| unsafe { write(number, text.as_ptr(), text.len()) });
    }

    fn exit(&self, code: i32) -> ! {
        firmware::exit(code)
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

    fn largest_free(&self) -> usize {
        MEMORY.largest()
    }

    fn runs_again(&self) -> bool {
        current().image_size == 0
    }

    fn let_others_run(&self) {
        threads::rt_yield();
    }
}
