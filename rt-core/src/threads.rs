//! Threads, and the safepoints at which they stop for a collection.
//!
//! A thread is either in Java, where it may touch the heap, or in native code, where its Java frames do not change. It
//! gets there through a transition. To stop the world, the holder of the world's lock
//!
//! 1. sets `stopping`, and replaces every other thread's stack limit with a request to stop;
//! 2. waits until each is in native code. A thread that is in Java gets there at its next poll.
//!
//! A thread that returns to Java first stores its new state, and then loads `stopping`. So either it sees the request,
//! or the stopping thread sees it in Java and waits. Releasing the lock resumes the world.
//!
//! Those two stores are swaps, because QEMU on an x86-64 host lets aarch64's `ldar` overtake an earlier `stlr`.

use core::cell::Cell;
use core::ops::{Deref, DerefMut, Range};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Relaxed, Release, SeqCst};

use rimage_abi::thread::{STOP_REQUEST, Thread as Pinned};

use crate::continuations::Stack;
use crate::heap::{Heap, Mutators, Pass, Visitor};
use crate::memory::Ref;
use crate::runtime::{Entry, Runtime};
use crate::stack::Segment;
use crate::sync::{Guard, Parker, SPINS};
use crate::unpaged::UNPAGED;

const IN_NATIVE: u32 = 0;
const IN_JAVA: u32 = 1;

/// How long a request to stop waits for a thread before it looks at its state again.
const RECHECK_NANOS: u64 = 1_000_000;

/// The runtime's record of a thread. Its memory is reused for later threads and never freed, so a late `unpark` can at
/// worst wake the wrong thread.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Thread {
    /// This field comes first, so that the pinned register points at the whole record.
    pub pinned: Pinned,
    state: AtomicU32,
    /// The limit of the current stack, while no stop is requested.
    pub limit: Cell<usize>,
    /// See [`Segment::beneath`].
    pub beneath: Cell<usize>,
    /// How many callers have opened the reserve of the current stack.
    pub reserve_users: Cell<u32>,
    /// The stack of the continuation that the thread is running, if there is one.
    pub mounted: Cell<Option<&'static Stack>>,
    /// A root for an object that a native function needs across a collection.
    pub held: Cell<Ref>,
    /// Whether the thread's last allocation asked for an array above the maximum length.
    pub wanted_too_long: Cell<bool>,
    /// The first parker is for `LockSupport`. Monitors and sleep use the second, because they must not consume the
    /// first one's permit.
    pub parkers: [Parker; 2],
    /// The name for crash reports and thread dumps, truncated if it is long.
    pub name: Cell<Name>,
    /// The bytes that the thread had allocated at the flight recorder's last sample.
    pub allocated_at_sample: Cell<usize>,
    next: Cell<Option<&'static Thread>>,
    previous: Cell<Option<&'static Thread>>,
}

/// A thread's name, padded with zeros.
#[derive(Clone, Copy)]
pub(crate) struct Name(pub [u8; 64]);

impl Name {
    pub fn new(text: &[u8]) -> Name {
        Name(core::array::from_fn(|index| text.get(index).copied().unwrap_or(0)))
    }
}

impl Default for Name {
    fn default() -> Name {
        Name::new(b"")
    }
}

impl Thread {
    pub fn address(&self) -> usize {
        core::ptr::from_ref(self) as usize
    }

    pub fn is_in_java(&self) -> bool {
        self.state.load(Relaxed) == IN_JAVA
    }

    /// The Java frames on the current stack. There are none unless the thread is in the runtime.
    pub fn segment(&self) -> Segment {
        Segment {
            exit_frame: self.pinned.exit_frame.get(),
            entry_frame: self.pinned.entry_frame.get(),
            displacement: 0,
            beneath: self.beneath.get(),
        }
    }

    /// The stacks of the continuations that the thread is running, innermost first.
    pub fn mounted_stacks(&self) -> impl Iterator<Item = &'static Stack> + use<> {
        core::iter::successors(self.mounted.get(), |stack| stack.outer())
    }

    /// The frames on each mounted stack, and lastly those on the thread's own stack.
    pub fn segments(&self) -> impl Iterator<Item = Segment> + use<> {
        let mut holders = self.mounted_stacks();
        let segments = [self.segment()].into_iter().chain(self.mounted_stacks().map(Stack::saved_segment));
        segments
            .map(move |segment| if UNPAGED { holders.next().map_or(segment, |it| it.locate(segment)) } else { segment })
    }

    /// Sets the stack limit. That also withdraws a request to stop, unless the request is still in force.
    pub fn set_limit(&self, runtime: &Runtime, limit: usize) {
        self.limit.set(limit);
        self.pinned.stack_limit.swap(limit, SeqCst);
        if runtime.stopping.load(SeqCst) != 0 || UNPAGED && runtime.is_slice_over.load(SeqCst) {
            self.pinned.stack_limit.swap(STOP_REQUEST, SeqCst);
        }
    }

    /// Has no fence, so it may miss a request to stop that is made at this moment. The requester then looks again.
    #[inline(never)]
    pub fn leave_java(&self, runtime: &Runtime) {
        self.state.store(IN_NATIVE, Release);
        if runtime.stopping.load(SeqCst) != 0 {
            runtime.platform.wake(&self.state, 1);
        }
    }

    #[inline(never)]
    pub fn return_to_java(&self, runtime: &Runtime) {
        loop {
            self.state.swap(IN_JAVA, SeqCst);
            if runtime.stopping.load(SeqCst) == 0 {
                return;
            }
            self.leave_java(runtime);
            runtime.platform.wait(&runtime.stopping, 1, None);
        }
    }

    /// Runs Java code as the calling thread, which is at the top of `stack`.
    pub fn run(&'static self, runtime: &Runtime, stack: Range<usize>, entry: Entry) -> i32 {
        runtime.platform.set_thread_local(self.address());
        self.set_limit(runtime, stack.start + runtime.stack_margin());
        self.return_to_java(runtime);
        runtime.enter(self, entry)
    }
}

/// The state that the world's lock protects.
pub(crate) struct World {
    pub heap: Heap<'static>,
    pub threads: Threads,
    /// The thread that handles references, while it has not been started because no collection has had work for it.
    pub dormant_handler: Option<&'static Thread>,
    pub handler: Option<&'static Thread>,
}

/// The threads that have been created and have not ended.
#[derive(Default)]
pub(crate) struct Threads {
    first: Option<&'static Thread>,
    spare: Option<&'static Thread>,
    pub allocated_by_ended: usize,
}

impl Threads {
    pub fn iter(&self) -> impl Iterator<Item = &'static Thread> + use<> {
        core::iter::successors(self.first, |thread| thread.next.get())
    }

    pub fn add(&mut self, thread: &'static Thread) {
        thread.previous.set(None);
        thread.next.set(self.first);
        self.first.replace(thread).inspect(|next| next.previous.set(Some(thread)));
    }

    /// Creates the record of a thread that is in native code and has no Java frames.
    pub fn create(&mut self, runtime: &Runtime) -> Option<&'static Thread> {
        let spare = self.spare.inspect(|spare| self.spare = spare.next.get());
        // A permit that the record's previous thread left must not cut short the first park.
        spare.iter().flat_map(|spare| &spare.parkers).for_each(|parker| parker.park(runtime.platform, Some(0)));
        spare.or_else(|| runtime.leak(Thread::default())).inspect(|thread| self.add(thread))
    }

    pub fn remove(&mut self, thread: &'static Thread) {
        let (previous, next) = (thread.previous.get(), thread.next.get());
        next.inspect(|next| next.previous.set(previous));
        match previous {
            Some(previous) => previous.next.set(next),
            None => self.first = next,
        }
        thread.state.swap(IN_NATIVE, SeqCst);
        thread.pinned.retire_tlab();
        self.allocated_by_ended += thread.pinned.granted.take();
        [&thread.pinned.current, &thread.pinned.carrier, &thread.allocated_at_sample]
            .iter()
            .for_each(|word| word.set(0));
        thread.next.set(self.spare.replace(thread));
    }

    /// Returns once no thread but `me` is in Java. The caller holds the world's lock.
    pub fn stop(&self, runtime: &Runtime, me: Option<&Thread>) {
        let others = || self.iter().filter(|thread| me.is_none_or(|me| me.address() != thread.address()));
        if others().next().is_none() {
            return;
        }
        runtime.stopping.swap(1, SeqCst);
        others().for_each(|thread| _ = thread.pinned.stack_limit.swap(STOP_REQUEST, SeqCst));
        let mut spins = 0..SPINS;
        for thread in others() {
            while thread.state.load(SeqCst) == IN_JAVA {
                match spins.next() {
                    Some(_) => core::hint::spin_loop(),
                    None => runtime.platform.wait(&thread.state, IN_JAVA, Some(RECHECK_NANOS)),
                }
            }
        }
    }
}

/// The heap's view of the threads, during a call by the thread `me`.
pub(crate) struct Roots<'a> {
    runtime: &'a Runtime,
    threads: &'a Threads,
    me: &'a Thread,
}

impl Mutators for Roots<'_> {
    fn current(&self) -> &Pinned {
        &self.me.pinned
    }

    fn stop(&self) {
        self.threads.stop(self.runtime, Some(self.me));
        self.threads.iter().for_each(|thread| thread.pinned.retire_tlab());
    }

    fn update_roots(&self, pass: Pass, visit: Visitor) {
        for thread in self.threads.iter() {
            for root in [&thread.pinned.current, &thread.pinned.carrier, &thread.held] {
                root.set(visit(root.get()));
            }
            // SAFETY: the world is stopped, so each thread's frames stand still.
            thread.segments().for_each(|segment| unsafe { self.runtime.code.update_roots(segment, visit) });
        }
        // SAFETY: as above.
        unsafe { self.runtime.stacks.lock(self.runtime.platform).update_roots(self.runtime, pass, visit) };
    }

    fn trace_stack(&self, stack: usize, visit: Visitor) {
        // SAFETY: the world is stopped, and the heap took the address from a stack's owner.
        unsafe { Stack::at(stack).trace(self.runtime, visit) };
    }
}

/// A guard of the world's lock. Dropping it resumes the world if that was stopped.
pub(crate) struct Locked {
    runtime: &'static Runtime,
    world: Guard<'static, World>,
}

impl Locked {
    /// Takes the lock. A Java thread passes itself as `me`, must have set its exit frame, and counts as in Java
    /// afterwards.
    #[inline(never)]
    pub fn new(runtime: &'static Runtime, me: Option<&Thread>) -> Locked {
        let world = runtime.world.try_lock(runtime.platform).unwrap_or_else(|| {
            // The holder may be waiting for this thread to stop.
            me.inspect(|me| me.leave_java(runtime));
            runtime.world.lock(runtime.platform)
        });
        me.inspect(|me| me.state.store(IN_JAVA, Relaxed));
        Locked { runtime, world }
    }

    /// Runs an action on the heap. If that leaves pending references, it wakes or starts the thread that handles them.
    #[inline(always)]
    pub fn with_heap<T>(&mut self, me: &Thread, action: impl FnOnce(&mut Heap<'static>, &dyn Mutators) -> T) -> T {
        let (runtime, World { heap, threads, .. }) = (self.runtime, &mut *self.world);
        let result = action(heap, &Roots { runtime, threads, me });
        self.hand_over_references();
        result
    }

    pub fn hand_over_references(&mut self) {
        let runtime = self.runtime;
        if self.heap.has_pending() {
            runtime.has_pending.store(true, Relaxed);
            // If it cannot start now, the next collection tries again.
            if let Some(handler) = self.dormant_handler.take_if(|handler| launch(runtime, handler, 0)) {
                self.handler = Some(handler);
            }
            self.handler.inspect(|handler| handler.parkers[0].unpark(runtime.platform));
        }
    }
}

impl Deref for Locked {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Locked {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Drop for Locked {
    #[inline(never)]
    fn drop(&mut self) {
        if self.runtime.stopping.load(Relaxed) != 0 {
            self.runtime.stopping.swap(0, SeqCst);
            self.runtime.platform.wake(&self.runtime.stopping, u32::MAX);
        }
    }
}

/// Starts a thread that has been created. A stack size of zero means the default.
pub(crate) fn launch(runtime: &Runtime, thread: &'static Thread, stack_size: usize) -> bool {
    unsafe fn main(thread: usize, stack: Range<usize>) {
        // SAFETY: the runtime has started, and `launch` passes a thread, whose memory is never freed.
        let (runtime, thread) = unsafe { (crate::runtime::runtime(), &*(thread as *const Thread)) };
        thread.run(runtime, stack, Entry::Thread);
        Locked::new(runtime, Some(thread)).threads.remove(thread);
    }
    // SAFETY: `main` gets what it expects.
    unsafe { runtime.platform.spawn(runtime.thread_stack_size(stack_size), main, thread.address()) }
}
