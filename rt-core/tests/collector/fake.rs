//! A platform made of host memory, and a small image on it, so that the heap runs without a compiler.

use std::alloc::{self, Layout};
use std::cell::RefCell;
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use rimage_abi::image::Header;
use rimage_abi::object::{Shape, array_size};
use rimage_abi::thread::Thread;
use rt_core::heap::{GRANULE, Heap, Mutators, Pass, Settings, Visitor};
use rt_core::memory::{CARD_SIZE, LENGTH_OFFSET, Memory, Ref};
use rt_core::{Platform, Stream, ThreadMain};

#[derive(Default)]
pub struct FakePlatform {
    /// The address and size of each reservation.
    pub reservations: Mutex<Vec<(usize, usize)>>,
    pub discarded: AtomicUsize,
    pub memory_limit: Option<usize>,
    pub committed: AtomicUsize,
    /// How much may be committed. Zero is no limit.
    pub commit_limit: AtomicUsize,
}

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, 16).unwrap()
}

impl Platform for FakePlatform {
    fn reserve(&self, bytes: usize) -> Option<NonNull<u8>> {
        // SAFETY: the runtime never reserves nothing.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(Layout::from_size_align(bytes, 16).ok()?) })?;
        self.reservations.lock().unwrap().push((start.as_ptr() as usize, bytes));
        Some(start)
    }

    unsafe fn unreserve(&self, start: NonNull<u8>, bytes: usize) {
        let mut reservations = self.reservations.lock().unwrap();
        let index = reservations.iter().position(|&it| it == (start.as_ptr() as usize, bytes));
        reservations.swap_remove(index.expect("only a whole reservation is given back"));
        // SAFETY: `reserve` allocated it with this layout.
        unsafe { alloc::dealloc(start.as_ptr(), layout(bytes)) }
    }

    fn reserve_at(&self, _: usize, _: usize) -> bool {
        false
    }

    unsafe fn commit(&self, _: usize, bytes: usize) -> bool {
        let limit = self.commit_limit.load(Ordering::Relaxed);
        let add = |committed| Some(committed + bytes).filter(|&sum| limit == 0 || sum <= limit);
        self.committed.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }

    unsafe fn discard(&self, address: usize, bytes: usize) {
        self.discarded.fetch_add(bytes, Ordering::Relaxed);
        // SAFETY: the caller vouches for the range.
        unsafe { (address as *mut u8).write_bytes(0, bytes) }
    }

    fn advise_large_pages(&self, _: usize, _: usize, _: bool) {}

    fn physical_memory(&self) -> usize {
        1 << 30
    }

    fn memory_limit(&self) -> Option<usize> {
        self.memory_limit
    }

    fn nanoseconds(&self) -> u64 {
        0
    }

    unsafe fn spawn(&self, _: usize, _: ThreadMain, _: usize) -> bool {
        false
    }

    fn thread_local(&self) -> usize {
        0
    }

    fn set_thread_local(&self, _: usize) {}

    fn wait(&self, _: &AtomicU32, _: u32, _: Option<u64>) {}

    fn wake(&self, _: &AtomicU32, _: u32) {}

    fn write(&self, _: Stream, text: &[u8]) {
        eprint!("{}", String::from_utf8_lossy(text));
    }

    fn exit(&self, code: i32) -> ! {
        panic!("the runtime exited with {code}")
    }
}

impl Drop for FakePlatform {
    fn drop(&mut self) {
        for (start, bytes) in self.reservations.get_mut().unwrap().drain(..) {
            // SAFETY: `reserve` allocated it with this layout, and whatever used it borrowed the platform.
            unsafe { alloc::dealloc(start as *mut u8, layout(bytes)) }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Empty,
    /// A reference, a number, a reference.
    Node,
    /// Too large for a shape's bitmap.
    Wide,
    Bytes,
    References,
    /// A referent, the link of the pending list, and whether it has a queue.
    Weak,
    Soft,
}

const SHAPES_PLACE: Ref = 64;
const WIDE_LIST: Ref = 128;
pub const WIDE_OFFSETS: [u32; 3] = [12, 300, 596];
const SHAPES: [Shape; 7] = [
    Shape::instance(8, 0),
    Shape::instance(24, 0b101),
    Shape::wide_instance(600, WIDE_LIST as u32),
    Shape::array(1, false),
    Shape::array(4, true),
    Shape::instance(24, 0b11).special(),
    Shape::instance(24, 0b11).special(),
];
pub const REFERENT: Ref = 8;
pub const DISCOVERED: Ref = 12;
pub const HAS_QUEUE: Ref = 16;
pub const STATICS: std::ops::Range<Ref> = 256..288;
/// The image heap is this one array of references, which spans a few cards.
pub const IMAGE_ARRAY: Ref = 2 * CARD_SIZE;
pub const IMAGE_ARRAY_LENGTH: u32 = 300;

#[derive(Default)]
pub struct Roots {
    pub thread: Thread,
    pub stack: RefCell<Vec<Ref>>,
}

impl Mutators for Roots {
    fn current(&self) -> &Thread {
        &self.thread
    }

    fn stop(&self) {
        self.thread.retire_tlab();
    }

    fn update_roots(&self, _: Pass, visit: Visitor) {
        self.stack.borrow_mut().iter_mut().for_each(|root| *root = visit(*root));
    }

    fn trace_stack(&self, _: usize, _: Visitor) {
        unreachable!("no type owns a stack");
    }
}

/// Heaps under stress have shifted references, so that both kinds are tested.
pub fn heap(platform: &FakePlatform, size: usize, settings: Settings) -> Heap<'_> {
    let start = (GRANULE + size / CARD_SIZE * 2).next_multiple_of(GRANULE);
    let objects_end = IMAGE_ARRAY as u32 + array_size(IMAGE_ARRAY_LENGTH, 2) as u32;
    let header = Header {
        reference_shift: if settings.stress == 0 { 0 } else { 3 },
        cards: GRANULE as u32 / 2,
        shapes: SHAPES_PLACE as u32,
        type_count: SHAPES.len() as u32,
        roots_start: STATICS.start as u32,
        roots_end: STATICS.end as u32,
        objects_start: IMAGE_ARRAY as u32,
        objects_end,
        image_heap_end: objects_end,
        first_objects: 512,
        referent: REFERENT as u32,
        discovered: DISCOVERED as u32,
        has_queue: HAS_QUEUE as u32,
        soft_start: Type::Soft as u32,
        soft_end: Type::Soft as u32 + 1,
        stack_owner: u32::MAX,
        ..Header::default()
    };
    let header = Box::leak(Box::new(header));
    let base = platform.reserve(start + size).unwrap().as_ptr() as usize;
    // SAFETY: the image that the header describes is written below, within the reservation.
    let memory = unsafe { Memory::new(base, header) };
    memory.write(SHAPES_PLACE, SHAPES);
    memory.write(WIDE_LIST, WIDE_OFFSETS);
    memory.write(header.first_objects as Ref, [IMAGE_ARRAY as u32 / 8; 3]);
    memory.write(IMAGE_ARRAY, Type::References as u32);
    memory.write(IMAGE_ARRAY + LENGTH_OFFSET, IMAGE_ARRAY_LENGTH);
    // SAFETY: the cards and the region are zeroed parts of the reservation, apart from the image.
    unsafe { Heap::new(platform, memory, header, start..start + size, settings) }.unwrap()
}
