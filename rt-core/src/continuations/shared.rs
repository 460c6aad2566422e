//! Slots that several stacks share, for a platform where a slot costs its whole size in real memory.
//!
//! A stack is bound to one slot from its first run to its end. Every switch, including one between threads, copies the
//! used bytes of the slot's occupant out to native memory, and copies in the stack that is to run.
//!
//! A switch cannot fail, so [`Slots::claim`] allocates that memory beforehand. A mounted stack may be at any depth when
//! another thread or an inner continuation displaces it, and may come back at any time. Hence the invariant: if a stack
//! is, or last was, mounted together with another stack of its slot, then its copy has room for the whole slot.

use core::cell::Cell;
use core::ptr::{self, NonNull};

use super::{Link, Stack, State};
use crate::runtime::{Runtime, runtime};
use crate::stack::Segment;
use crate::unpaged::UNPAGED;

const MAX_SLOTS: usize = 16;
/// Slots after the first take no more than this fraction of memory.
const MEMORY_SHARE: usize = 64;

#[derive(Default)]
struct Slot {
    start: usize,
    end: usize,
    occupant: Cell<Link>,
    /// How many of its stacks are mounted.
    mounted: Cell<usize>,
}

#[derive(Default)]
pub(crate) struct Slots {
    all: heapless::Vec<&'static Slot, MAX_SLOTS>,
    cursor: usize,
    /// The stack that the processor is on.
    running: Link,
}

/// Where a stack's frames are.
#[derive(Default)]
pub(super) struct Residence {
    slot: Cell<Option<&'static Slot>>,
    /// Unless the stack is running, its frames reach from this address to the end of the slot.
    low: Cell<usize>,
    /// Holds the frames while the stack is not its slot's occupant.
    copy: Cell<Option<NonNull<[u8]>>>,
}

impl Slots {
    /// Prepares the switch that resumes the stack. Returns `None` if there is no memory, and may then be called again.
    pub fn claim(&mut self, runtime: &Runtime, stack: &'static Stack) -> Option<()> {
        let slot = stack.residence.slot.get().or_else(|| {
            let slot = self.choose(runtime)?;
            stack.start.set(slot.start);
            stack.residence.low.set(slot.end);
            stack.residence.slot.set(Some(slot));
            Some(slot)
        })?;
        let whole = slot.end - slot.start;
        if let Some(occupant) = slot.occupant.get().filter(|_| !stack.is_resident()) {
            let needed = if occupant.state.get() == State::Mounted { whole } else { occupant.used() };
            occupant.grow_copy(runtime, needed)?;
        }
        if slot.mounted.get() != 0 {
            stack.grow_copy(runtime, whole)?;
        }
        slot.mounted.update(|count| count + 1);
        Some(())
    }

    /// Chooses a vacant slot, or else a new one. Failing both, it goes round robin through the slots that have the
    /// fewest stacks mounted.
    fn choose(&mut self, runtime: &Runtime) -> Option<&'static Slot> {
        let vacant = self.all.iter().find(|slot| slot.occupant.get().is_none() && slot.mounted.get() == 0);
        vacant.copied().or_else(|| self.add(runtime)).or_else(|| {
            self.cursor = (self.cursor + 1).checked_rem(self.all.len())?;
            let from_cursor = self.all.iter().cycle().skip(self.cursor).take(self.all.len());
            from_cursor.copied().min_by_key(|slot| slot.mounted.get())
        })
    }

    fn add(&mut self, runtime: &Runtime) -> Option<&'static Slot> {
        let size = runtime.continuation_stack_size();
        if self.all.len() >= (runtime.platform.physical_memory() / MEMORY_SHARE / size).clamp(1, MAX_SLOTS) {
            return None;
        }
        let block = runtime.platform.reserve_dirty(size + size_of::<Slot>())?;
        let start = block.as_ptr() as usize;
        // SAFETY: the size keeps the alignment, and the reservation is fresh and is never given back.
        let slot = unsafe {
            let slot = block.add(size).cast::<Slot>();
            slot.write(Slot { start, end: start + size, ..Slot::default() });
            slot.as_ref()
        };
        self.all.push(slot).ok().map(|()| slot)
    }
}

impl Stack {
    /// Adjusts a segment of this stack to where its frames are now, which may be the copy.
    pub fn locate(&self, segment: Segment) -> Segment {
        match self.residence.copy.get() {
            Some(copy) if UNPAGED && !self.is_resident() => {
                Segment { displacement: copy.addr().get().wrapping_sub(self.residence.low.get()), ..segment }
            }
            _ => segment,
        }
    }

    /// Drops the stack's frames, and unbinds it from its slot.
    pub(super) fn vacate(&self, runtime: &Runtime) {
        if self.is_resident() {
            self.residence.slot.get().inspect(|slot| slot.occupant.set(None));
        }
        self.residence.slot.set(None);
        self.set_copy(runtime, None);
    }

    fn is_resident(&self) -> bool {
        self.residence.slot.get().and_then(|slot| slot.occupant.get()).is_some_and(|occupant| ptr::eq(occupant, self))
    }

    fn used(&self) -> usize {
        self.residence.slot.get().map_or(0, |slot| slot.end - self.residence.low.get())
    }

    fn room(&self) -> usize {
        self.residence.copy.get().map_or(0, NonNull::len)
    }

    fn set_copy(&self, runtime: &Runtime, copy: Option<NonNull<[u8]>>) {
        if let Some(old) = self.residence.copy.replace(copy) {
            // SAFETY: `resize_copy` allocated it, and nothing else refers to it.
            unsafe { runtime.native_memory.lock(runtime.platform).free(old.cast()) };
        }
    }

    fn grow_copy(&self, runtime: &Runtime, bytes: usize) -> Option<()> {
        if self.room() < bytes { self.resize_copy(runtime, bytes) } else { Some(()) }
    }

    /// `bytes` is at least what the frames take.
    fn resize_copy(&self, runtime: &Runtime, bytes: usize) -> Option<()> {
        let fresh = runtime.native_memory.lock(runtime.platform).allocate(bytes)?;
        if let Some(old) = self.residence.copy.get().filter(|_| !self.is_resident()) {
            // SAFETY: the old copy holds the frames, and the fresh block has room for them.
            unsafe { fresh.copy_from_nonoverlapping(old.cast(), self.used()) };
        }
        self.set_copy(runtime, Some(NonNull::slice_from_raw_parts(fresh, bytes)));
        Some(())
    }

    /// Returns the address of the stack's frames in the slot, their address in the copy, and their size.
    fn frame_addresses(&self) -> (*mut u8, *mut u8, usize) {
        assert!(self.used() <= self.room());
        let copy = self.residence.copy.get().map_or(NonNull::dangling(), NonNull::cast);
        (self.residence.low.get() as *mut u8, copy.as_ptr(), self.used())
    }

    /// # Safety
    /// The processor is not on the slot, which is the stack's own.
    unsafe fn move_in(&'static self, runtime: &Runtime, slot: &Slot) {
        if let Some(occupant) = slot.occupant.get() {
            if occupant.state.get() == State::Parked && occupant.room() > occupant.used() {
                // This only saves memory. If it fails, the larger copy still serves.
                occupant.resize_copy(runtime, occupant.used());
            }
            let (frames, copy, size) = occupant.frame_addresses();
            // SAFETY: the frames stand still in the slot, and the copy has room for them.
            unsafe { copy.copy_from_nonoverlapping(frames, size) };
        }
        slot.occupant.set(Some(self));
        let (frames, copy, size) = self.frame_addresses();
        // SAFETY: nothing needs the slot's contents any more, and the frames go back where they were.
        unsafe { frames.copy_from_nonoverlapping(copy, size) };
    }
}

/// Records where the stack that was running has stopped, and copies in the one that the current thread has mounted.
///
/// # Safety
/// The runtime has started, and the caller is `switch`, on its way to the current thread's innermost stack.
pub unsafe extern "C" fn settle_stacks(stack_pointer: usize) {
    // SAFETY: the caller's contract.
    let runtime = unsafe { runtime() };
    let next = runtime.current_if_any().and_then(|thread| thread.mounted.get());
    let left = core::mem::replace(&mut runtime.stacks.lock(runtime.platform).slots.running, next);
    if let Some(left) = left {
        left.residence.low.set(stack_pointer);
        if left.state.get() != State::Mounted {
            left.residence.slot.get().inspect(|slot| slot.mounted.update(|count| count - 1));
        }
        if left.state.get() == State::Empty {
            left.vacate(runtime);
        }
    }
    let Some((next, slot)) = next.and_then(|next| Some((next, next.residence.slot.get()?))) else { return };
    if !next.is_resident() {
        // SAFETY: `switch` calls this on a stack of its own.
        unsafe { next.move_in(runtime, slot) };
    }
    if slot.mounted.get() == 1 {
        next.set_copy(runtime, None);
    }
}
