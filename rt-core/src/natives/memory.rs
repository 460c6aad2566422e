//! The heap, native memory, and copies within and between them.

use core::ptr::NonNull;
use core::sync::atomic::{AtomicU32, Ordering, fence};

use rimage_abi::object::HASH_SHIFT;

use crate::elements;
use crate::memory::{self, Ref, STATUS_OFFSET};
use crate::native_memory::{ARENA, NativeMemory};
use crate::runtime::Runtime;
use crate::threads::{Locked, Thread};
use crate::unpaged::with_room;

/// HotSpot's limit.
const MAX_ARRAY_LENGTH: u32 = i32::MAX as u32 - 2;

static HASHES_DRAWN: AtomicU32 = AtomicU32::new(0);

#[inline(never)]
fn allocate(runtime: &'static Runtime, thread: &Thread, type_number: u32, length: u32) -> Ref {
    thread.wanted_too_long.set(length > MAX_ARRAY_LENGTH);
    if length > MAX_ARRAY_LENGTH {
        return 0;
    }
    let object = thread.pinned.allocation_top.get();
    let top = object + memory::size(runtime.memory.shape(type_number), length);
    if top > thread.pinned.allocation_end.get() {
        return Locked::new(runtime, Some(thread))
            .with_heap(thread, |heap, roots| heap.allocate(roots, type_number, length));
    }
    thread.pinned.allocation_top.set(top);
    runtime.memory.initialize(object, type_number, length);
    object
}

natives! { rt;
    fn rimage_allocate(thread: &Thread, type_number: u32, length: u32) -> Ref {
        allocate(rt, thread, type_number, length)
    }

    fn rimage_clone(thread: &Thread, original: Ref) -> Ref {
        let (memory, shape) = (rt.memory, rt.memory.shape_of(original));
        thread.held.set(original);
        let copy = allocate(rt, thread, memory.read(original), memory.length(original, shape));
        let original = thread.held.take();
        if copy != 0 {
            // SAFETY: both are whole objects of one size.
            unsafe { elements::copy(memory.address(copy), memory.address(original), memory.size(copy, shape)) };
            memory.write(copy + STATUS_OFFSET, 0u32);
        }
        copy
    }

    fn rt_wanted_too_long() -> u32 {
        rt.current().wanted_too_long.get().into()
    }

    fn rt_collect() {
        Locked::new(rt, Some(rt.current())).with_heap(rt.current(), |heap, roots| heap.collect(roots));
    }

    fn rt_lower_heap_limit(bytes: usize) {
        Locked::new(rt, Some(rt.current())).heap.lower_limit(bytes);
    }

    fn rt_pin_up_to(address: usize) -> u32 {
        let object = rt.memory.heap_offset(address);
        Locked::new(rt, Some(rt.current())).with_heap(rt.current(), |heap, roots| heap.pin_up_to(roots, object)).into()
    }

    fn rt_max_memory() -> usize {
        Locked::new(rt, Some(rt.current())).heap.max_size()
    }

    fn rt_total_memory() -> usize {
        Locked::new(rt, Some(rt.current())).heap.size()
    }

    fn rt_free_memory() -> usize {
        let (world, thread) = (Locked::new(rt, Some(rt.current())), &rt.current().pinned);
        world.heap.size() - world.heap.used() + thread.allocation_end.get() - thread.allocation_top.get()
    }

    /// Moves the list of pending references to the thread, for `rt_take_held`.
    fn rt_hold_pending_references() {
        let mut world = Locked::new(rt, Some(rt.current()));
        rt.current().held.set(world.heap.take_pending());
        rt.has_pending.store(false, Ordering::Relaxed);
    }

    fn rt_take_held() -> Ref {
        rt.current().held.take()
    }

    fn rt_copy_references(from: usize, from_offset: usize, to: usize, to_offset: usize, bytes: usize) {
        let start = rt.memory.heap_offset(to + to_offset);
        // As with any store of a reference, earlier writes to the referenced objects must become visible first.
        fence(Ordering::Release);
        // SAFETY: the module's contract.
        unsafe { elements::copy(to + to_offset, from + from_offset, bytes) };
        rt.memory.dirty(start..start + bytes);
    }

    /// Returns null if there is no room.
    fn rt_allocate(bytes: usize) -> Option<NonNull<u8>> {
        rt.native_memory.lock(rt.platform).allocate(bytes)
    }

    /// Shrinks the heap if necessary, and returns 1 if a native allocation of this size can now succeed.
    fn rt_make_room(bytes: usize) -> u32 {
        let is_free = || (rt.platform.largest_free() >= bytes.saturating_add(ARENA)).then_some(());
        with_room(rt, bytes, is_free).is_some().into()
    }

    /// Returns null if there is no room, in which case the old block stays valid.
    fn rt_reallocate(old: Option<NonNull<u8>>, bytes: usize) -> Option<NonNull<u8>> {
        // SAFETY: by the module's contract `old` is null or a live block, which the fresh one cannot overlap.
        unsafe {
            let new = rt.native_memory.lock(rt.platform).allocate(bytes)?;
            old.inspect(|old| old.copy_to_nonoverlapping(new, bytes.min(NativeMemory::size(*old))));
            rt_free(old);
            Some(new)
        }
    }

    fn rt_free(block: Option<NonNull<u8>>) {
        // SAFETY: by the module's contract it is null or a live block.
        block.inspect(|block| unsafe { rt.native_memory.lock(rt.platform).free(*block) });
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_address_of(object: usize) -> usize {
    object
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_identity_hash(object: usize) -> u32 {
    // SAFETY: every object has a status word, which Java too changes only atomically once there are threads.
    let word = unsafe { AtomicU32::from_ptr((object + STATUS_OFFSET) as *mut u32) };
    loop {
        let status = word.load(Ordering::Relaxed);
        if status >> HASH_SHIFT != 0 {
            return status >> HASH_SHIFT;
        }
        // Two threads may draw the same number, which is no worse than any other collision.
        let drawn = HASHES_DRAWN.load(Ordering::Relaxed).wrapping_add(0x9e37_79b9);
        HASHES_DRAWN.store(drawn, Ordering::Relaxed);
        let mixed = (drawn ^ drawn >> 16).wrapping_mul(0x85eb_ca6b);
        let hash = (mixed ^ mixed >> 13) << HASH_SHIFT;
        _ = word.compare_exchange(status, status | hash, Ordering::Relaxed, Ordering::Relaxed);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_copy(from: usize, from_offset: usize, to: usize, to_offset: usize, bytes: usize) {
    // SAFETY: the module's contract.
    unsafe { elements::copy(to + to_offset, from + from_offset, bytes) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_fill(base: usize, offset: usize, bytes: usize, value: i32) {
    // SAFETY: the module's contract.
    unsafe { elements::fill(base + offset, value, bytes) };
}

/// The index of the first byte that differs, or -1.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_mismatch(a: usize, a_offset: usize, b: usize, b_offset: usize, bytes: usize) -> isize {
    let (a, b) = ((a + a_offset) as *const u8, (b + b_offset) as *const u8);
    if bytes < 8 {
        // SAFETY: the module's contract.
        return (0..bytes).find(|&at| unsafe { *a.add(at) != *b.add(at) }).map_or(-1, |at| at as isize);
    }
    // SAFETY: the module's contract.
    let chunks = |start: *const u8| unsafe { core::slice::from_raw_parts(start.cast::<[u8; 16]>(), bytes / 16) };
    let mut at = (chunks(a).iter().zip(chunks(b)).take_while(|(a, b)| a == b).count() * 16).min(bytes - 8);
    loop {
        // SAFETY: the module's contract; `at` is never beyond the last whole word.
        let difference = unsafe { a.add(at).cast::<u64>().read_unaligned() ^ b.add(at).cast::<u64>().read_unaligned() };
        if difference != 0 {
            return (at + difference.trailing_zeros() as usize / 8) as isize;
        }
        if at == bytes - 8 {
            return -1;
        }
        at = (at + 8).min(bytes - 8);
    }
}
