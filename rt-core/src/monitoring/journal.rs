//! Records collections and samples of allocations. No Java code can run at those moments, so the records go into a
//! buffer that the flight recorder reads later.
//!
//! A record consists of 64-bit words: its length, its [`Step`], the time, and the thread's [`java_id`]. For a
//! collection, the heap's used and total sizes follow. For an allocation, there follow the type number, the bytes that
//! the thread has allocated since its last sample, and the code offsets of its frames.

use core::cell::UnsafeCell;

use super::java_id;
use crate::heap::{Heap, Step};
use crate::runtime::{Runtime, runtime};
use crate::threads::Locked;

const MOST_FRAMES: usize = 256;

#[derive(Default)]
pub(crate) struct Journal {
    pub words: &'static mut [i64],
    pub used: usize,
    /// How many words had no room.
    pub lost: usize,
    pub id_offset: usize,
    /// The least time between two samples of allocation, if there are any.
    pub sample_interval: Option<u64>,
    pub next_sample: u64,
}

struct Shared(UnsafeCell<Option<Journal>>);

// SAFETY: only the holder of the world's lock uses it.
unsafe impl Sync for Shared {}

static JOURNAL: Shared = Shared(UnsafeCell::new(None));

/// Replaces the journal, and returns the old one. Without one the heap is not observed.
pub(crate) fn exchange(world: &mut Locked, mut new: Option<Journal>) -> Option<Journal> {
    world.heap.history.observer = new.is_some().then_some(observe);
    // SAFETY: the caller holds the world's lock.
    let current = unsafe { &mut *JOURNAL.0.get() };
    if let (Some(new), Some(old)) = (&mut new, &current) {
        new.next_sample = old.next_sample;
    }
    core::mem::replace(current, new)
}

fn observe(heap: &Heap, step: Step, type_number: u32) {
    // SAFETY: a heap is used only by a running image, under the world's lock.
    let (runtime, Some(journal)) = (unsafe { (runtime(), &mut *JOURNAL.0.get()) }) else { return };
    if step == Step::Allocated {
        return journal.sample_allocation(runtime, type_number);
    }
    // Later in a collection the thread's object may be half moved.
    let thread = if step == Step::Stopping { java_id(runtime, runtime.current(), journal.id_offset) } else { 0 };
    let time = runtime.platform.nanoseconds() as i64;
    journal.add([step as i64, time, thread, heap.used() as i64, heap.size() as i64], &[]);
}

impl Journal {
    fn sample_allocation(&mut self, runtime: &'static Runtime, type_number: u32) {
        let Some(interval) = self.sample_interval else { return };
        let (now, thread) = (runtime.platform.nanoseconds(), runtime.current());
        if now < self.next_sample {
            return;
        }
        self.next_sample = now.saturating_add(interval);
        let allocated = thread.pinned.allocated();
        let weight = allocated - thread.allocated_at_sample.replace(allocated);
        let mut frames = [0; MOST_FRAMES];
        // SAFETY: the thread's Java frames wait for the allocation.
        let count = unsafe { runtime.code.backtrace(thread.segment(), &mut frames) } as usize;
        let id = java_id(runtime, thread, self.id_offset);
        self.add([Step::Allocated as i64, now as i64, id, type_number.into(), weight as i64], &frames[..count]);
    }

    fn add(&mut self, head: [i64; 5], frames: &[u32]) {
        let length = 1 + head.len() + frames.len();
        let Some(room) = self.words.get_mut(self.used..self.used + length) else {
            self.lost += length;
            return;
        };
        let note = [length as i64].into_iter().chain(head).chain(frames.iter().map(|&offset| offset.into()));
        room.iter_mut().zip(note).for_each(|(word, value)| *word = value);
        self.used += length;
    }
}
