//! All that `rt-core` asks of the machine beneath it.

use core::ptr::NonNull;

pub trait Platform: Sync {
    /// Zeroed memory anywhere, aligned to at least 16 bytes. It should cost nothing until it is touched.
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>>;

    /// Takes back memory.
    ///
    /// # Safety
    /// The range is one whole reservation, and nothing uses it any more.
    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize);

    /// As `reserve`, at an address that is a multiple of 64 KiB. It fails rather than replace anything.
    fn reserve_at(&self, address: usize, bytes: usize) -> bool;

    /// Zeroes memory that will not be needed soon, and gives it back to the system if there is one.
    ///
    /// # Safety
    /// The range is reserved, its ends are multiples of 64 KiB, and nothing needs its contents.
    unsafe fn discard(&self, address: usize, bytes: usize);

    /// A hint that a reserved range is about to be used in earnest.
    fn prefer_large_pages(&self, address: usize, bytes: usize);

    /// In bytes.
    fn physical_memory(&self) -> u64;

    fn write_error(&self, text: &[u8]);

    fn exit(&self, code: i32) -> !;
}
