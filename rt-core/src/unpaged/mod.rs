//! What differs on a platform without an operating system, which has one core and no paging on demand.
//!
//! - Memory is used up as soon as it is reserved, and is zero only if the runtime has zeroed it. So the sizes of stacks
//!   depend on the size of memory, and continuations share theirs.
//! - By default the heap starts with all free memory, and shrinks when anything else needs room.
//! - The platform switches threads only in `wait` and `let_others_run`, passing [`settle_stacks`] to the switch. Every
//!   thread but the running one is therefore in native code, and no lock of the runtime is ever contended.

pub(crate) mod space;

use core::sync::atomic::Ordering::SeqCst;

use rimage_abi::thread::STOP_REQUEST;

use crate::Platform;
pub use crate::continuations::shared::settle_stacks;
use crate::native_memory::ARENA;
use crate::options::MIN_STACK;
use crate::runtime::{Runtime, StackSizes, runtime};
use crate::threads::Locked;

pub(crate) const UNPAGED: bool = cfg!(feature = "unpaged");

pub(crate) fn stack_sizes(platform: &dyn Platform) -> StackSizes {
    let share = |divisor: usize, most| (platform.physical_memory() / divisor).clamp(MIN_STACK, most);
    let StackSizes { main, thread, continuation } = StackSizes::PAGED;
    StackSizes { main: share(32, main), thread: share(1024, thread / 2), continuation: share(256, continuation) }
}

/// Runs an attempt that needs `bytes` outside the heap. If it fails on an unpaged platform, this retries after a
/// collection, which frees abandoned stacks, and again after shrinking the heap, unless the user has set its size. The
/// caller must be in a transition.
pub(crate) fn with_room<T>(runtime: &'static Runtime, bytes: usize, attempt: impl Fn() -> Option<T>) -> Option<T> {
    let first = attempt();
    if first.is_some() || !UNPAGED || bytes > runtime.platform.physical_memory() {
        return first;
    }
    let thread = runtime.current();
    Locked::new(runtime, Some(thread)).with_heap(thread, |heap, roots| heap.collect(roots));
    attempt().or_else(|| {
        runtime.options.max_heap.is_none().then_some(())?;
        Locked::new(runtime, Some(thread)).with_heap(thread, |heap, roots| heap.shrink(roots, bytes + 2 * ARENA));
        attempt()
    })
}

/// Makes the running thread let others run at its next poll. An interrupt handler may call it.
///
/// # Safety
/// The runtime has started.
pub unsafe fn end_time_slice() {
    // SAFETY: the caller's contract.
    let runtime = unsafe { runtime() };
    if let Some(thread) = runtime.current_if_any().filter(|_| runtime.has_polls) {
        runtime.is_slice_over.store(true, SeqCst);
        thread.pinned.stack_limit.store(STOP_REQUEST, SeqCst);
    }
}
