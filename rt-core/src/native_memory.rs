//! Memory outside the Java heap, with the interface of `malloc`.
//!
//! Small blocks come from arenas. A large block is a reservation of its own, so freeing it gives it back.

use core::alloc::Layout;
use core::ptr::NonNull;

use talc::DefaultBinning;
use talc::base::Talc;
use talc::source::Manual;

use crate::Platform;

/// Each block is preceded by its size, padded to keep the alignment.
const PREFIX: usize = 16;
const LARGE: usize = 128 << 10;
const ARENA: usize = 4 * LARGE;

pub struct NativeMemory {
    arenas: Talc<Manual, DefaultBinning>,
}

impl NativeMemory {
    pub const fn new() -> NativeMemory {
        NativeMemory { arenas: Talc::new(Manual) }
    }

    pub fn allocate(&mut self, platform: &dyn Platform, bytes: usize) -> Option<NonNull<u8>> {
        let layout = Layout::from_size_align(bytes.checked_add(PREFIX)?, PREFIX).ok()?;
        let start = if layout.size() >= LARGE {
            platform.reserve(layout.size())?
        } else {
            loop {
                // SAFETY: the size is not zero.
                if let Some(start) = unsafe { self.arenas.try_allocate(layout) } {
                    break start;
                }
                // SAFETY: the reservation is fresh, and is never used for anything else.
                unsafe { self.arenas.claim(platform.reserve(ARENA)?.as_ptr(), ARENA)? };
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
    /// `block` came from `allocate` with the same platform, and nothing uses it any more.
    pub unsafe fn free(&mut self, platform: &dyn Platform, block: NonNull<u8>) {
        // SAFETY: the prefix holds the layout that chose where the block came from.
        unsafe {
            let start = block.sub(PREFIX);
            let layout = start.cast::<Layout>().read();
            if layout.size() >= LARGE {
                platform.unreserve(start, layout.size());
            } else {
                self.arenas.deallocate(start.as_ptr(), layout);
            }
        }
    }
}

const _: () = assert!(size_of::<Layout>() <= PREFIX);
