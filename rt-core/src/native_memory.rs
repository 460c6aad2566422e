//! Memory outside the Java heap, with the interface of `malloc`.
//!
//! Small blocks come from arenas. A large block is a reservation of its own, so freeing it gives it back.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::UnsafeCell;
use core::ptr::NonNull;

use talc::DefaultBinning;
use talc::base::Talc;
use talc::source::Manual;

use crate::Platform;

/// Each block is preceded by its size, padded to keep the alignment.
const PREFIX: usize = 16;
const LARGE: usize = 128 << 10;
const ARENA: usize = 4 * LARGE;

struct Global(UnsafeCell<Option<NativeMemory>>);

// SAFETY: an image has one thread.
unsafe impl Sync for Global {}

static GLOBAL: Global = Global(UnsafeCell::new(None));

/// The process's allocator, once the runtime has started.
///
/// # Safety
/// No earlier result is used again.
pub(crate) unsafe fn native_memory() -> Option<&'static mut NativeMemory> {
    // SAFETY: the caller vouches that this reference is the only one.
    unsafe { (*GLOBAL.0.get()).as_mut() }
}

/// # Safety
/// The allocator has not been used yet.
pub(crate) unsafe fn start(platform: &'static dyn Platform) {
    // SAFETY: nothing has borrowed it.
    unsafe { *GLOBAL.0.get() = Some(NativeMemory::new(platform)) };
}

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
            self.platform.reserve(layout.size())?
        } else {
            loop {
                // SAFETY: the size is not zero.
                if let Some(start) = unsafe { self.arenas.try_allocate(layout) } {
                    break start;
                }
                // SAFETY: the reservation is fresh, and is never used for anything else.
                unsafe { self.arenas.claim(self.platform.reserve(ARENA)?.as_ptr(), ARENA)? };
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

/// Native memory as Rust's allocator. It has none to give before the runtime has started.
pub struct Allocator;

// SAFETY: blocks are as large as asked for and aligned to `PREFIX`; a stricter request fails.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the borrow ends here.
        let block =
            unsafe { native_memory() }.filter(|_| layout.align() <= PREFIX).and_then(|it| it.allocate(layout.size()));
        block.map_or(core::ptr::null_mut(), NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the borrow ends here, and the caller gives back a block from `alloc`.
        unsafe { native_memory().zip(NonNull::new(block)).map(|(memory, block)| memory.free(block)) };
    }
}

/// Null if there is no room.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_allocate(bytes: usize) -> Option<NonNull<u8>> {
    // SAFETY: the borrow ends here.
    unsafe { native_memory() }?.allocate(bytes)
}

/// Null if there is no room, and then the old block remains.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_reallocate(old: Option<NonNull<u8>>, bytes: usize) -> Option<NonNull<u8>> {
    // SAFETY: the borrow ends here. Java passes null or a live block, which the fresh one cannot overlap.
    unsafe {
        let memory = native_memory()?;
        let new = memory.allocate(bytes)?;
        if let Some(old) = old {
            old.copy_to_nonoverlapping(new, bytes.min(NativeMemory::size(old)));
            memory.free(old);
        }
        Some(new)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_free(block: *mut u8) {
    // SAFETY: Java passes null or a live block, and `dealloc` ignores the layout.
    unsafe { Allocator.dealloc(block, Layout::new::<u8>()) }
}

const _: () = assert!(size_of::<Layout>() <= PREFIX);
