//! The life of threads, their safepoints, and parking.

use core::slice;
use core::sync::atomic::Ordering::Relaxed;

use super::elements;
use crate::continuations::Stack;
use crate::runtime::Runtime;
use crate::stack::Segment;
use crate::threads::{self, Locked, Name, Thread, Threads};
use crate::unpaged::{UNPAGED, with_room};

natives! { rt;
    fn rimage_leave_java(thread: &Thread) {
        thread.leave_java(rt);
    }

    fn rimage_return_to_java() -> &'static Thread {
        let thread = rt.current();
        thread.return_to_java(rt);
        thread
    }

    fn rimage_poll(thread: &Thread) -> u32 {
        if UNPAGED && rt.is_slice_over.swap(false, Relaxed) {
            thread.leave_java(rt);
            rt.platform.let_others_run();
        }
        thread.return_to_java(rt);
        thread.set_limit(rt, thread.limit.get());
        (thread.pinned.exit_frame.get() < thread.limit.get()).into()
    }

    fn rt_thread_self() -> &'static Thread {
        rt.current()
    }

    /// Returns null if there is no memory.
    fn rt_thread_create() -> Option<&'static Thread> {
        with_room(rt, size_of::<Thread>(), || Locked::new(rt, Some(rt.current())).threads.create(rt))
    }

    /// Binds a thread to its `java.lang.Thread`. The thread is the caller, or has not been launched.
    fn rt_thread_bind(thread: &Thread, object: usize) {
        thread.pinned.carrier.set(rt.memory.heap_offset(object));
        thread.pinned.current.set(rt.memory.heap_offset(object));
    }

    fn rt_set_current_thread(object: usize) {
        rt.current().pinned.current.set(rt.memory.heap_offset(object));
    }

    /// Returns 1 if the thread has started. Otherwise its record is released.
    fn rt_thread_launch(thread: &'static Thread, stack_size: usize) -> u32 {
        let has_started = launch(rt, thread, stack_size);
        if !has_started {
            Locked::new(rt, Some(rt.current())).threads.remove(thread);
        }
        has_started.into()
    }

    fn rt_handles_references_automatically() -> u32 {
        (!rt.options.manual_references).into()
    }

    fn rt_references_are_due() -> u32 {
        (rt.has_pending.load(Relaxed) && !rt.options.manual_references).into()
    }

    /// Launches the thread once a collection finds a reference to enqueue, and unparks it whenever one does.
    fn rt_launch_for_references(thread: &'static Thread) {
        // An unpaged platform starts the thread now, because making room for its stack is impossible at the end of a
        // collection.
        let has_started = UNPAGED && launch(rt, thread, 0);
        let mut world = Locked::new(rt, Some(rt.current()));
        *if has_started { &mut world.handler } else { &mut world.dormant_handler } = Some(thread);
        world.hand_over_references();
    }

    /// A negative timeout means none.
    fn rt_park(which: u32, nanoseconds: i64) {
        rt.current().parkers[which as usize & 1].park(rt.platform, nanoseconds.try_into().ok());
    }

    fn rt_unpark(thread: &Thread, which: u32) {
        thread.parkers[which as usize & 1].unpark(rt.platform);
    }

    /// As `rt_backtrace`, into native memory, for another thread's own stack.
    fn rt_thread_backtrace(thread: &Thread, out: *mut u32, capacity: u32) -> u32 {
        // SAFETY: the buffer has that capacity.
        backtrace(rt, &|_| thread.segments().last(), unsafe { slice::from_raw_parts_mut(out, capacity as usize) })
    }

    /// As `rt_thread_backtrace`, for a continuation's stack, whether that is parked or running.
    fn rt_stack_backtrace(stack: &Stack, out: *mut u32, capacity: u32) -> u32 {
        // SAFETY: the buffer has that capacity.
        backtrace(rt, &|all| stack.own_segment(all), unsafe { slice::from_raw_parts_mut(out, capacity as usize) })
    }
}

fn launch(runtime: &'static Runtime, thread: &'static Thread, stack_size: usize) -> bool {
    let attempt = || threads::launch(runtime, thread, stack_size).then_some(());
    with_room(runtime, runtime.thread_stack_size(stack_size), attempt).is_some()
}

fn backtrace(runtime: &'static Runtime, find: &dyn Fn(&Threads) -> Option<Segment>, out: &mut [u32]) -> u32 {
    let world = Locked::new(runtime, Some(runtime.current()));
    world.threads.stop(runtime, Some(runtime.current()));
    // SAFETY: the world is stopped, and a thread that has ended has no frames.
    unsafe { runtime.code.backtrace(find(&world.threads).unwrap_or_default(), out) }
}

/// Sets a thread's name for reports from a `byte[]`. The thread is the caller, or has not been launched.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_thread_name(thread: &Thread, array: usize, length: u32) {
    // SAFETY: the module's contract.
    thread.name.set(Name::new(unsafe { elements(array, length) }));
}
