//! The interface between `rt-core` and the system beneath it.

use core::ops::Range;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// The function that a new thread runs. It receives its argument, and the range of the stack that it is on.
pub type ThreadMain = unsafe fn(usize, Range<usize>);

pub trait Platform: Sync {
    /// Returns zeroed memory at any address, aligned to at least 16 bytes. It should cost nothing until it is touched.
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>>;

    /// As `reserve`, but the memory need not be zeroed.
    fn reserve_dirty(&self, bytes: usize) -> Option<NonNull<u8>> {
        self.reserve(bytes)
    }

    /// Takes back memory.
    ///
    /// # Safety
    /// The range is one whole reservation, or an aligned end of one if the platform is unpaged, and
    /// nothing uses it any more.
    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize);

    /// As `reserve`, at an address that is a multiple of 64 KiB. It fails rather than replace a mapping. Only a
    /// platform with zero-based references needs it.
    fn reserve_at(&self, _address: usize, _bytes: usize) -> bool {
        false
    }

    /// As `reserve_at`, or without an address as `reserve`. No part may be touched before it is committed, and until
    /// then the system does not count it as memory.
    fn reserve_uncommitted(&self, address: Option<usize>, bytes: usize) -> Option<NonNull<u8>> {
        address.map_or_else(|| self.reserve(bytes), |_| None)
    }

    /// Makes reserved memory usable. Returns false if the system refuses so much more.
    ///
    /// # Safety
    /// The range starts a page, and lies in a result of `reserve_uncommitted`.
    unsafe fn commit(&self, _address: usize, _bytes: usize) -> bool {
        true
    }

    /// The most that all reservations may come to, if the process has been given a limit.
    fn reservation_limit(&self) -> Option<usize> {
        None
    }

    /// Zeroes memory that will not be needed soon, and gives it back to the system if there is one.
    ///
    /// # Safety
    /// The range is whole pages of a reservation, and nothing needs its contents.
    unsafe fn discard(&self, address: usize, bytes: usize);

    /// Copies the image's data into a reservation. A system that can should share the pages until they are written.
    ///
    /// # Safety
    /// Both addresses start a page, and so many bytes, rounded up to pages, are valid at each.
    unsafe fn copy_pages(&self, from: usize, to: usize, bytes: usize) {
        // SAFETY: the caller vouches for both ranges, and a reservation does not overlap the image.
        unsafe { core::ptr::copy_nonoverlapping(from as *const u8, to as *mut u8, bytes) }
    }

    /// A hint that a reserved range is about to be used densely, or that it never will be.
    fn advise_large_pages(&self, _address: usize, _bytes: usize, _are_wanted: bool) {}

    /// The features of an aarch64 CPU, as bits of `rimage_abi::cpu`. It is called only if the image needs a feature.
    fn arm_features(&self) -> u32 {
        0
    }

    /// The size of the machine's memory, in bytes.
    fn physical_memory(&self) -> usize;

    /// What a container allows the process, in bytes. It may be slow to find out.
    fn memory_limit(&self) -> Option<usize> {
        None
    }

    /// Whether the process has rights that its caller lacks, and so must not take options from the environment.
    fn is_privileged(&self) -> bool {
        false
    }

    /// A monotonic clock.
    fn nanoseconds(&self) -> u64;

    fn write(&self, stream: Stream, text: &[u8]);

    fn exit(&self, code: i32) -> !;

    /// Runs `main` on a new thread, which ends when that returns. False if there is no room for one.
    ///
    /// # Safety
    /// `main` is sound to call there with `argument`.
    unsafe fn spawn(&self, stack_size: usize, main: ThreadMain, argument: usize) -> bool;

    /// As `spawn`, for a signal handler, whose thread may hold a lock of the C library.
    ///
    /// # Safety
    /// As above, and `main` uses neither the C library nor `thread_local`.
    unsafe fn spawn_from_handler(&self, stack_size: usize, main: ThreadMain, argument: usize) -> bool {
        // SAFETY: the caller's contract.
        unsafe { self.spawn(stack_size, main, argument) }
    }

    /// Returns the calling thread's own word, which is zero when the thread starts.
    fn thread_local(&self) -> usize;

    fn set_thread_local(&self, value: usize);

    /// Sleeps while the word holds `expected`, for at most `timeout` nanoseconds. Like a futex, it may return
    /// spuriously.
    fn wait(&self, word: &AtomicU32, expected: u32, timeout: Option<u64>);

    /// Wakes up to `count` threads that wait on the word.
    fn wake(&self, word: &AtomicU32, count: u32);

    /// The most that one reservation can get. Only an [unpaged](crate::unpaged) platform needs this method and the
    /// following ones.
    fn largest_free(&self) -> usize {
        0
    }

    /// Whether the image will run again, so that a run must change only a copy of its data.
    fn runs_again(&self) -> bool {
        false
    }

    /// Yields, and returns after every other thread that is ready has run.
    fn let_others_run(&self) {}
}
