//! Stacks that a thread can switch to, and that keep their frames while no thread runs them.
//!
//! Frames cannot move, so a stack keeps its address. Stacks are slots in large reservations. They have no guard pages,
//! because the check in each method's prologue guards them. A [`Stack`] holds the context of whichever side is not
//! running, and a switch swaps that with the thread's. Where memory is not paged on demand, stacks share a few slots,
//! as [`shared`] explains.
//!
//! Under a limit on address space, only the first stacks have the usual size, and the rest are small.
//!
//! A parked stack is alive as long as its owner in the heap is. A young collection visits only the stacks that have run
//! recently, since the others cannot refer to young objects.

pub(crate) mod shared;

use core::cell::Cell;

use self::shared::{Residence, Slots};
use crate::heap::{GRANULE, Pass, Visitor, YOUNG_COLLECTIONS_TO_OLD};
use crate::runtime::{Entry, Runtime, runtime};
use crate::stack::Segment;
use crate::switch::{Begin, Between, switch};
use crate::threads::{Thread, Threads};
use crate::unpaged::UNPAGED;

const SLOTS_PER_RESERVATION: usize = 64;
/// Stacks of the usual size may take this fraction of a limit on address space.
const LIMIT_SHARE: usize = 4;
/// The least that Java code may use of a small stack.
const SMALL_STACK: usize = 32 << 10;
/// How many free stacks keep their pages.
const WARM_STACKS: usize = 64;
/// A full collection is due once this many more stacks are in use than after the last one, or twice as many if that is
/// more.
const MIN_GROWTH: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Free,
    /// The stack has an owner, but no frames.
    Empty,
    Mounted,
    Parked,
}

type Link = Option<&'static Stack>;

/// A continuation's stack. Once it is taken, it is used only by the thread that runs it or by one that has stopped the
/// world.
#[derive(Default)]
pub(crate) struct Stack {
    start: Cell<usize>,
    size: usize,
    residence: Residence,
    state: Cell<State>,
    stack_pointer: Cell<usize>,
    segment: Cell<Segment>,
    limit: Cell<usize>,
    reserve_users: Cell<u32>,
    /// While this stack is mounted, the stack that its thread came from.
    outer: Cell<Link>,
    is_marked: Cell<bool>,
    /// How many more young collections must visit it. It is on the recent list unless this is zero.
    young_visits: Cell<u8>,
    next: Link,
    next_recent: Cell<Link>,
    next_free: Cell<Link>,
}

#[derive(Default)]
pub(crate) struct Stacks {
    all: Link,
    recent: Link,
    warm: Link,
    warm_count: usize,
    cold: Link,
    /// The free stacks that are smaller than usual, and so are taken last.
    small: Link,
    taken: usize,
    taken_at_collection: usize,
    /// The slots of the latest reservation that have no stack yet.
    unused: core::ops::Range<usize>,
    unused_size: usize,
    /// The bytes in all reservations.
    reserved: usize,
    pub slots: Slots,
}

impl Stacks {
    pub fn take(&mut self, runtime: &Runtime) -> Link {
        let pop = |list: &mut Link| list.take().inspect(|stack| *list = stack.next_free.get());
        let reused = pop(&mut self.warm).or_else(|| pop(&mut self.cold)).or_else(|| pop(&mut self.small));
        self.warm_count = self.warm_count.saturating_sub(1);
        let stack = reused.or_else(|| self.create(runtime))?;
        stack.state.set(State::Empty);
        self.taken += 1;
        Some(stack)
    }

    /// Returns true, to one caller, when a full collection is due. The owners of abandoned stacks are too small to
    /// cause one themselves.
    pub fn wants_collection(&mut self) -> bool {
        let is_due = self.taken > self.taken_at_collection + self.taken_at_collection.max(MIN_GROWTH);
        if is_due {
            self.taken_at_collection = self.taken;
        }
        is_due
    }

    fn create(&mut self, runtime: &Runtime) -> Link {
        if !UNPAGED && self.unused.is_empty() {
            self.reserve(runtime)?;
        }
        let size = if UNPAGED { runtime.continuation_stack_size() } else { self.unused_size };
        let stack = Stack { start: self.unused.start.into(), size, next: self.all, ..Stack::default() };
        self.all = Some(runtime.leak(stack)?);
        self.unused.start += size;
        self.all
    }

    /// Reserves more slots. They are never made smaller if `-Xss` has set the size.
    fn reserve(&mut self, runtime: &Runtime) -> Option<()> {
        let is_short = runtime.options.stack.is_none()
            && runtime.platform.reservation_limit().is_some_and(|limit| self.reserved > limit / LIMIT_SHARE);
        let small = (SMALL_STACK + runtime.stack_margin()).next_multiple_of(GRANULE);
        let size = if is_short { small } else { runtime.continuation_stack_size() };
        let bytes = size * SLOTS_PER_RESERVATION;
        let start = runtime.platform.reserve(bytes)?.as_ptr() as usize;
        runtime.platform.advise_large_pages(start, bytes, false);
        (self.unused, self.unused_size) = (start..start + bytes, size);
        self.reserved += bytes;
        Some(())
    }

    /// No thread may be running on the stack, or resume it later.
    pub fn free(&mut self, runtime: &Runtime, stack: &'static Stack) {
        stack.state.set(State::Free);
        self.taken -= 1;
        if UNPAGED {
            stack.vacate(runtime);
        }
        let is_small = stack.size < runtime.continuation_stack_size();
        if UNPAGED || !is_small && self.warm_count < WARM_STACKS {
            self.warm_count += 1;
            stack.next_free.set(self.warm.replace(stack));
        } else {
            // SAFETY: the slot is a whole number of granules into its reservation, and its frames are dead.
            unsafe { runtime.platform.discard(stack.start.get(), stack.size) };
            stack.next_free.set(if is_small { &mut self.small } else { &mut self.cold }.replace(stack));
        }
    }

    /// # Safety
    /// The world is stopped.
    pub unsafe fn update_roots(&mut self, runtime: &Runtime, pass: Pass, visit: Visitor) {
        let all = core::iter::successors(self.all, |stack| stack.next);
        let mut update = |stack: &Stack| {
            if stack.state.get() == State::Parked {
                // SAFETY: no thread can resume it while the world is stopped.
                unsafe { runtime.code.update_roots(stack.locate(stack.segment.get()), visit) };
            }
        };
        match pass {
            Pass::Mark => {}
            Pass::Verify => all.for_each(update),
            Pass::Young => {
                let mut next = self.recent.take();
                while let Some(stack) = next {
                    next = stack.next_recent.get();
                    update(stack);
                    stack.young_visits.set(stack.young_visits.get() - 1);
                    if stack.young_visits.get() != 0 {
                        stack.next_recent.set(self.recent.replace(stack));
                    }
                }
            }
            Pass::Relocate => {
                self.recent = None;
                for stack in all {
                    if !stack.is_marked.take() && stack.state.get() == State::Parked {
                        self.free(runtime, stack);
                    }
                    update(stack);
                    stack.young_visits.set(0);
                }
                self.taken_at_collection = self.taken;
            }
        }
    }
}

impl Stack {
    /// # Safety
    /// The address came from [`Stacks::take`].
    pub unsafe fn at(address: usize) -> &'static Stack {
        // SAFETY: stacks are never deallocated.
        unsafe { &*(address as *const Stack) }
    }

    pub fn outer(&self) -> Link {
        self.outer.get()
    }

    /// The saved frames are the stack's own while it is parked, and those of the outer stack while it is mounted.
    pub fn saved_segment(&self) -> Segment {
        self.segment.get()
    }

    /// Finds the stack's own frames, whether it is parked or mounted. The world must be stopped.
    pub fn own_segment(&self, threads: &Threads) -> Option<Segment> {
        if self.state.get() == State::Parked {
            return Some(self.locate(self.segment.get()));
        }
        let mut mounted = threads.iter().flat_map(|thread| thread.mounted_stacks().zip(thread.segments()));
        mounted.find(|&(stack, _)| core::ptr::eq(stack, self)).map(|(_, segment)| segment)
    }

    /// Marks the stack because its owner is alive, and visits its references.
    ///
    /// # Safety
    /// The world is stopped.
    pub unsafe fn trace(&self, runtime: &Runtime, visit: Visitor) {
        if !self.is_marked.replace(true) && self.state.get() == State::Parked {
            // SAFETY: no thread can resume it while the world is stopped.
            unsafe { runtime.code.update_roots(self.locate(self.segment.get()), visit) };
        }
    }

    /// Runs the stack until it parks or its entry returns.
    ///
    /// # Safety
    /// `thread` is the calling one, in Java and with its exit frame set. The stack is taken and not mounted,
    /// and has claimed its slot if that is shared.
    pub unsafe fn resume(&'static self, runtime: &Runtime, thread: &Thread) {
        let is_new = self.state.replace(State::Mounted) == State::Empty;
        if is_new {
            self.stack_pointer.set(self.start.get() + self.size);
            self.segment.take();
            self.limit.set(self.start.get() + runtime.stack_margin());
            self.reserve_users.set(0);
        }
        self.outer.set(thread.mounted.replace(Some(self)));
        // SAFETY: the context is the one that `leave` saved, or the top of an unused stack.
        unsafe { self.swap(runtime, thread, is_new.then_some(begin)) };
    }

    /// Goes back to the outer stack. It returns when the stack is resumed, perhaps on another thread.
    ///
    /// # Safety
    /// `thread` is the calling one, in Java and with its exit frame set, and it is on this stack.
    pub unsafe fn park(&'static self, runtime: &Runtime, thread: &Thread) {
        if self.young_visits.replace(YOUNG_COLLECTIONS_TO_OLD) == 0 {
            self.next_recent.set(runtime.stacks.lock(runtime.platform).recent.replace(self));
        }
        // SAFETY: the caller's contract.
        unsafe { self.leave(runtime, thread, State::Parked) };
    }

    /// # Safety
    /// `thread` is the calling one, in Java, and it is on this stack.
    unsafe fn leave(&self, runtime: &Runtime, thread: &Thread, state: State) {
        self.state.set(state);
        thread.mounted.set(self.outer.take());
        // SAFETY: the context is the one that `resume` saved.
        unsafe { self.swap(runtime, thread, None) };
    }

    /// # Safety
    /// The saved context is that of a suspended `swap`, or with `begin` the top of an unused stack.
    unsafe fn swap(&self, runtime: &Runtime, thread: &Thread, begin: Option<Begin>) {
        let segment = self.segment.replace(thread.segment());
        thread.pinned.exit_frame.set(segment.exit_frame);
        thread.pinned.entry_frame.set(segment.entry_frame);
        thread.beneath.set(segment.beneath);
        thread.reserve_users.swap(&self.reserve_users);
        thread.set_limit(runtime, self.limit.replace(thread.limit.get()));
        let between = UNPAGED.then_some(shared::settle_stacks as Between);
        // SAFETY: the caller vouches for the context. Nothing here uses `thread` afterwards.
        unsafe { switch(self.stack_pointer.as_ptr(), self.stack_pointer.get(), begin, between) };
    }
}

unsafe extern "C" fn begin() -> ! {
    // SAFETY: only `resume` leads here, on a Java thread that has mounted the stack. An empty stack is never resumed
    // where it left off.
    unsafe {
        let runtime = runtime();
        runtime.enter(runtime.current(), Entry::Continuation);
        let thread = runtime.current();
        thread.mounted.get().inspect(|stack| stack.leave(runtime, thread, State::Empty));
    }
    unreachable!()
}

const _: () = assert!(GRANULE.is_multiple_of(16), "the top of a slot is aligned for a stack");
