//! Memory outside the Java heap, with the interface of `malloc`.
//!
//! Small blocks come from arenas. A large block is a reservation of its own, so freeing it gives it back.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::NonNull;

use talc::DefaultBinning;
use talc::base::Talc;
use talc::source::Manual;

use crate::Platform;
use crate::runtime::runtime;
use crate::unpaged::UNPAGED;

/// Each block is preceded by its size, padded to keep the alignment.
const PREFIX: usize = 16;
const LARGE: usize = if UNPAGED { 16 << 10 } else { 128 << 10 };
pub(crate) const ARENA: usize = 4 * LARGE;

pub struct NativeMemory {
    platform: &'static dyn Platform,
    arenas: Talc<Manual, DefaultBinning>,
}

impl NativeMemory {
    pub fn new(platform: &'static dyn Platform) -> NativeMemory {
        NativeMemory { platform, arenas: Talc::new(Manual) }
    }

    pub fn allocate(&mut self, bytes: usize) -> Option<NonNull<u8>> {
        let layout = Layout::from_size_align(bytes.checked_add(PREFIX)?, PREFIX).ok()?;
        let start = if layout.size() >= LARGE {
            self.platform.reserve_dirty(layout.size())?
        } else {
            loop {
                // SAFETY: the size is not zero.
                if let Some(start) = unsafe { self.arenas.try_allocate(layout) } {
                    break start;
                }
                // SAFETY: the reservation is fresh, and is never used for anything else.
                unsafe { self.arenas.claim(self.platform.reserve_dirty(ARENA)?.as_ptr(), ARENA)? };
            }
        };
        // SAFETY: the block is aligned and starts with room for the prefix.
        unsafe {
            start.cast().write(layout);
            Some(start.add(PREFIX))
        }
    }

    /// # Safety
    /// `block` came from `allocate` and has not been freed.
    pub unsafe fn size(block: NonNull<u8>) -> usize {
        // SAFETY: `allocate` wrote the prefix.
        unsafe { block.sub(PREFIX).cast::<Layout>().read().size() - PREFIX }
    }

    /// # Safety
    /// `block` came from `allocate`, and nothing uses it any more.
    pub unsafe fn free(&mut self, block: NonNull<u8>) {
        // SAFETY: the prefix holds the layout that chose where the block came from.
        unsafe {
            let start = block.sub(PREFIX);
            let layout = start.cast::<Layout>().read();
            if layout.size() >= LARGE {
                self.platform.unreserve(start, layout.size());
            } else {
                self.arenas.deallocate(start.as_ptr(), layout);
            }
        }
    }
}

/// Native memory as Rust's allocator.
pub struct Allocator(());

impl Allocator {
    /// # Safety
    /// Nothing allocates before the runtime has started.
    pub const unsafe fn new() -> Allocator {
        Allocator(())
    }
}

// SAFETY: a result has the size and alignment that were asked for. It lies within a larger block, whose address is
// stored just below it.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the contract of `new`.
        let runtime = unsafe { runtime() };
        let alignment = layout.align().max(PREFIX);
        let Some(block) = runtime.native_memory.lock(runtime.platform).allocate(layout.size() + alignment) else {
            return core::ptr::null_mut();
        };
        // SAFETY: the block is aligned to `PREFIX`, so the result is from `PREFIX` to `alignment` bytes into it.
        unsafe {
            let result = block.add(alignment - block.addr().get() % alignment);
            result.cast::<NonNull<u8>>().sub(1).write(block);
            result.as_ptr()
        }
    }

    unsafe fn dealloc(&self, result: *mut u8, _: Layout) {
        // SAFETY: the caller gives back a result of `alloc`, so the runtime has started.
        unsafe { runtime().native_memory.lock(runtime().platform).free(result.cast::<NonNull<u8>>().sub(1).read()) };
    }
}

const _: () = assert!(size_of::<Layout>() <= PREFIX);
