//! A round-robin scheduler for one core. Threads run in the order in which they became ready.
//!
//! A thread runs until it waits or yields. The end of a time slice only makes its next safepoint poll yield, so no
//! interrupt handler switches stacks or touches a queue.

use core::cell::Cell;
use core::ptr;
use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicU32, AtomicUsize};

use rt_core::switch::{Begin, switch};
use rt_core::unpaged::settle_stacks;
use rt_core::{Platform, ThreadMain};

use crate::firmware::{self, FOREVER};
use crate::platform::MEMORY;
use crate::{OneCore, PLATFORM};

/// Waiting threads are hashed into this many queues, by the address of the word that they wait on.
const BUCKETS: usize = 61;

type Link = Option<&'static Thread>;

/// A thread's record lies just above its stack, except for that of the first thread.
#[repr(align(16))]
struct Thread {
    stack_start: usize,
    stack_pointer: Cell<usize>,
    /// What the thread is to run, until it has started.
    main: Cell<Option<(ThreadMain, usize)>>,
    /// The thread's own word, saved while the thread is not running.
    local: Cell<usize>,
    /// The word that the thread waits on.
    word: Cell<*const AtomicU32>,
    deadline: Cell<u64>,
    nanoseconds_run: Cell<u64>,
    next: Cell<Link>,
}

impl Thread {
    const fn new(stack_start: usize, stack_pointer: usize, main: Option<(ThreadMain, usize)>) -> Thread {
        Thread {
            stack_start,
            stack_pointer: Cell::new(stack_pointer),
            main: Cell::new(main),
            local: Cell::new(0),
            word: Cell::new(ptr::null()),
            deadline: Cell::new(0),
            nanoseconds_run: Cell::new(0),
            next: Cell::new(None),
        }
    }
}

struct Queue {
    first: Cell<Link>,
    last: Cell<Link>,
}

impl Queue {
    const fn new() -> Queue {
        Queue { first: Cell::new(None), last: Cell::new(None) }
    }

    fn push(&self, thread: &'static Thread) {
        thread.next.set(None);
        let link = self.last.replace(Some(thread)).map_or(&self.first, |last| &last.next);
        link.set(Some(thread));
    }

    fn pop(&self) -> Link {
        let first = self.first.get()?;
        self.first.set(first.next.get());
        self.last.set(self.first.get().and(self.last.get()));
        Some(first)
    }

    /// Empties the queue, and returns its threads in order. Each may be pushed again at once.
    fn drain(&self) -> impl Iterator<Item = &'static Thread> + use<> {
        self.last.set(None);
        core::iter::successors(self.first.take(), |thread| thread.next.get())
    }

    /// Moves the threads that pass a test to the ready queue.
    fn release(&self, mut is_due: impl FnMut(&Thread) -> bool) {
        self.drain().for_each(|thread| if is_due(thread) { &SCHEDULER.ready } else { self }.push(thread));
    }
}

struct Scheduler {
    first_thread: Thread,
    running: Cell<Link>,
    ready: Queue,
    waiting: [Queue; BUCKETS],
    /// No waiting thread has an earlier deadline.
    earliest: Cell<u64>,
    /// When the running thread got the core.
    last_accounting: Cell<u64>,
    /// The CPU time of all threads up to that moment.
    nanoseconds_run: Cell<u64>,
}

static SCHEDULER: OneCore<Scheduler> = OneCore(Scheduler {
    first_thread: Thread::new(0, 0, None),
    running: Cell::new(None),
    ready: Queue::new(),
    waiting: [const { Queue::new() }; _],
    earliest: Cell::new(0),
    last_accounting: Cell::new(0),
    nanoseconds_run: Cell::new(0),
});
/// The running thread's own word. Interrupt handlers read it.
static LOCAL: AtomicUsize = AtomicUsize::new(0);

/// Makes the caller the only thread.
pub fn reset() {
    for queue in SCHEDULER.waiting.iter().chain([&SCHEDULER.ready]) {
        queue.first.set(None);
        queue.last.set(None);
    }
    SCHEDULER.running.set(None);
    SCHEDULER.last_accounting.set(PLATFORM.nanoseconds());
    SCHEDULER.nanoseconds_run.set(0);
    SCHEDULER.first_thread.nanoseconds_run.set(0);
    set_local(0);
}

fn running() -> &'static Thread {
    SCHEDULER.running.get().unwrap_or(&SCHEDULER.first_thread)
}

pub fn local() -> usize {
    LOCAL.load(SeqCst)
}

pub fn set_local(value: usize) {
    LOCAL.store(value, SeqCst);
}

/// # Safety
/// `main` is sound to call on a new thread with `argument`, and the size is a multiple of 16.
pub unsafe fn spawn(stack_size: usize, main: ThreadMain, argument: usize) -> bool {
    let Some(block) = MEMORY.take(stack_size + size_of::<Thread>()) else { return false };
    // SAFETY: the record lies at the aligned end of the fresh block, which only its thread frees, as it ends.
    unsafe {
        let thread = block.add(stack_size).cast::<Thread>();
        thread.write(Thread::new(block.addr().get(), thread.addr().get(), Some((main, argument))));
        SCHEDULER.ready.push(thread.as_ref());
    }
    true
}

unsafe extern "C" fn begin() -> ! {
    let thread = running();
    let stack = thread.stack_start..ptr::from_ref(thread) as usize;
    // SAFETY: the caller of `spawn` vouched for `main`. Giving the block back changes only its far end, and nothing is
    // taken from the list until the switch has left it.
    unsafe {
        thread.main.take().inspect(|(main, argument)| main(*argument, stack.clone()));
        let next = next_thread(account_cpu_time());
        MEMORY.give(stack.start, stack.len() + size_of::<Thread>());
        switch_to(next);
    }
    unreachable!()
}

/// Adds the time since the last accounting to the running thread's CPU time, and returns the present time.
fn account_cpu_time() -> u64 {
    let now = PLATFORM.nanoseconds();
    let length = now.saturating_sub(SCHEDULER.last_accounting.replace(now));
    running().nanoseconds_run.update(|sum| sum + length);
    SCHEDULER.nanoseconds_run.update(|sum| sum + length);
    now
}

fn release_due(now: u64) {
    if now >= SCHEDULER.earliest.get() {
        SCHEDULER.earliest.set(FOREVER);
        let is_due = |thread: &Thread| {
            let deadline = thread.deadline.get();
            SCHEDULER.earliest.update(|earliest| if deadline > now { earliest.min(deadline) } else { earliest });
            deadline <= now
        };
        SCHEDULER.waiting.iter().for_each(|queue| queue.release(is_due));
    }
}

/// Idles until a thread is ready.
fn next_thread(mut now: u64) -> &'static Thread {
    loop {
        release_due(now);
        if let Some(thread) = SCHEDULER.ready.pop() {
            SCHEDULER.last_accounting.set(now);
            return thread;
        }
        firmware::current().firmware.idle.inspect(|idle| idle(SCHEDULER.earliest.get()));
        now = PLATFORM.nanoseconds();
    }
}

/// Returns when the caller's thread runs again.
fn switch_to(next: &'static Thread) {
    let previous = running();
    if !ptr::eq(previous, next) {
        SCHEDULER.running.set(Some(next));
        previous.local.set(LOCAL.swap(next.local.get(), SeqCst));
        let begin = next.main.get().map(|_| begin as Begin);
        // SAFETY: a thread that has not started has the top of its stack there, and any other what this call saved.
        // There is a second thread, so the runtime has started.
        unsafe { switch(previous.stack_pointer.as_ptr(), next.stack_pointer.get(), begin, Some(settle_stacks)) };
    }
}

fn waiters_of(word: &AtomicU32) -> &'static Queue {
    &SCHEDULER.waiting[word.as_ptr() as usize / 4 % BUCKETS]
}

pub fn wait(word: &AtomicU32, expected: u32, nanoseconds: Option<u64>) {
    if word.load(SeqCst) == expected {
        let (thread, now) = (running(), account_cpu_time());
        thread.word.set(word);
        thread.deadline.set(now.saturating_add(nanoseconds.unwrap_or(FOREVER)));
        SCHEDULER.earliest.update(|earliest| earliest.min(thread.deadline.get()));
        waiters_of(word).push(thread);
        switch_to(next_thread(now));
    }
}

pub fn wake(word: &AtomicU32, count: u32) {
    let mut wakings = 0..count;
    waiters_of(word).release(|thread| ptr::eq(thread.word.get(), word) && wakings.next().is_some());
}

#[unsafe(no_mangle)]
pub extern "C" fn rt_yield() {
    let now = account_cpu_time();
    release_due(now);
    SCHEDULER.ready.push(running());
    switch_to(next_thread(now));
}

#[unsafe(no_mangle)]
extern "C" fn rt_thread_cpu_time(_caller: u32, _only_user: u32) -> u64 {
    account_cpu_time();
    running().nanoseconds_run.get()
}

#[unsafe(no_mangle)]
extern "C" fn rt_process_cpu_time() -> u64 {
    account_cpu_time();
    SCHEDULER.nanoseconds_run.get()
}
