//! Heap dumps, and what the flight recorder needs of the runtime. The linker drops all that an image does not call.

pub mod hprof;
pub(crate) mod journal;
pub mod sampler;

use rimage_abi::monitoring::PARTS;

use crate::runtime::Runtime;
use crate::threads::Thread;

/// Where a part of the tables of `rimage_abi::monitoring` starts.
///
/// # Safety
/// The image has those tables.
pub(crate) unsafe fn part(runtime: &Runtime, which: usize) -> *const u32 {
    let start = runtime.code.tables.end().next_multiple_of(4) as *const u32;
    // SAFETY: the tables begin with the indices of their parts.
    unsafe { start.add((*start.cast::<[u32; PARTS]>())[which] as usize) }
}

/// The identifier of the Java thread that is running, negated if that is virtual. `offset` is that of `Thread.tid`.
fn java_id(runtime: &Runtime, thread: &Thread, offset: usize) -> i64 {
    let current = thread.pinned.current.get();
    let id = if current == 0 { 0 } else { runtime.memory.read::<i64>(current + offset) };
    if current == thread.pinned.carrier.get() { id } else { -id }
}
