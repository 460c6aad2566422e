//! A platform made of host memory, and a small image on it, so that the heap runs without a compiler.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rimage_abi::image::{CARD_SHIFT, CARD_SIZE, Header};
use rimage_abi::object::{ARRAY_LENGTH_OFFSET, Shape, array_size};
use rimage_abi::thread::Thread;
use rt_core::Platform;
use rt_core::heap::{GRANULE, Heap, Mutators, Settings, Visitor};
use rt_core::memory::{Memory, Ref};

#[derive(Default)]
pub struct FakePlatform {
    /// The address and size of each reservation.
    pub reservations: Mutex<Vec<(usize, usize)>>,
    pub discarded: AtomicUsize,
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

    unsafe fn discard(&self, address: usize, bytes: usize) {
        self.discarded.fetch_add(bytes, Ordering::Relaxed);
        // SAFETY: the caller vouches for the range.
        unsafe { (address as *mut u8).write_bytes(0, bytes) }
    }

    fn prefer_large_pages(&self, _: usize, _: usize) {}

    fn physical_memory(&self) -> u64 {
        1 << 30
    }

    fn write_error(&self, text: &[u8]) {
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
}

const SHAPES_PLACE: Ref = 64;
const WIDE_LIST: Ref = 128;
pub const WIDE_OFFSETS: [u32; 3] = [12, 300, 596];
const SHAPES: [Shape; 5] = [
    Shape::instance(8, 0),
    Shape::instance(24, 0b101),
    Shape::wide_instance(600, WIDE_LIST),
    Shape::array(1, false),
    Shape::array(4, true),
];
pub const STATICS: std::ops::Range<Ref> = 256..288;
/// The image heap is this one array of references, which spans a few cards.
pub const IMAGE_ARRAY: Ref = 2 * CARD_SIZE;
pub const IMAGE_ARRAY_LENGTH: u32 = 300;

#[derive(Default)]
pub struct Roots {
    pub thread: Thread,
    pub stack: Vec<Ref>,
}

impl Mutators for Roots {
    fn update_roots(&mut self, visit: Visitor) {
        self.stack.iter_mut().for_each(|root| *root = visit(*root));
    }

    fn current(&mut self) -> &mut Thread {
        &mut self.thread
    }
}

pub fn heap(platform: &FakePlatform, size: u32, settings: Settings) -> Heap<'_> {
    let start = (GRANULE + (size >> CARD_SHIFT) * 2).next_multiple_of(GRANULE);
    let header = Header {
        cards: GRANULE / 2,
        shapes: SHAPES_PLACE,
        roots_start: STATICS.start,
        roots_end: STATICS.end,
        objects_start: IMAGE_ARRAY,
        objects_end: IMAGE_ARRAY + array_size(IMAGE_ARRAY_LENGTH, 2) as u32,
        first_objects: 512,
        stack_slack: 0,
    };
    let base = platform.reserve((start + size) as usize).unwrap().as_ptr() as usize;
    // SAFETY: the image that the header describes is written below, within the reservation.
    let memory = unsafe { Memory::new(base, &header) };
    memory.write(SHAPES_PLACE, SHAPES);
    memory.write(WIDE_LIST, WIDE_OFFSETS);
    memory.write(header.first_objects, [IMAGE_ARRAY; 3]);
    memory.write(IMAGE_ARRAY, Type::References as u32);
    memory.write(IMAGE_ARRAY + ARRAY_LENGTH_OFFSET, IMAGE_ARRAY_LENGTH);
    // SAFETY: the cards and the region are zeroed parts of the reservation, apart from the image.
    unsafe { Heap::new(platform, memory, &header, start..start + size, settings) }.unwrap()
}
