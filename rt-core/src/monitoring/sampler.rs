//! Samples the stack of a thread at any instruction of compiled code, so that profiles have no safepoint bias.
//!
//! The sampler posts a request and has the platform interrupt the thread, whose handler answers it.

use core::cell::UnsafeCell;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::SeqCst;

use super::java_id;
use crate::runtime::runtime;
use crate::stack::Segment;
use crate::threads::Thread;

const IDLE: u32 = 0;
const POSTED: u32 = 1;
const CLAIMED: u32 = 2;
/// The sampler skips a thread that is not scheduled within this many nanoseconds.
const TIMEOUT: u64 = 20_000_000;

/// As `jfr/Sampler.java` lays it out.
#[repr(C)]
pub struct Sample {
    thread: usize,
    /// The offset of `Thread.tid`, and the size of the code that comes before the stubs.
    id_offset: usize,
    methods_end: usize,
    java_id: i64,
    /// Zero if the thread was not in compiled code.
    count: usize,
    /// Return addresses as code offsets. The first is one more than the interrupted instruction's.
    frames: [u32; 2048],
}

struct Request {
    state: AtomicU32,
    sample: UnsafeCell<*mut Sample>,
}

// SAFETY: the one sampler uses the sample while the state is `IDLE`, and a handler while it has claimed it.
unsafe impl Sync for Request {}

static REQUEST: Request = Request { state: AtomicU32::new(IDLE), sample: UnsafeCell::new(core::ptr::null_mut()) };

/// Fills in the sample. `interrupt` makes its thread call [`answer`], and returns whether it will.
///
/// # Safety
/// The runtime has started, one thread at a time calls this, and the sample names a thread that has existed.
pub unsafe fn take(sample: *mut Sample, interrupt: impl FnOnce() -> bool) {
    // SAFETY: the caller's contract; a thread's memory is never freed.
    let platform = unsafe {
        (*sample).count = 0;
        if !(*((*sample).thread as *const Thread)).is_in_java() {
            return;
        }
        *REQUEST.sample.get() = sample;
        runtime().platform
    };
    REQUEST.state.swap(POSTED, SeqCst);
    let deadline = if interrupt() { platform.nanoseconds() + TIMEOUT } else { 0 };
    loop {
        match (REQUEST.state.load(SeqCst), deadline.checked_sub(platform.nanoseconds())) {
            (IDLE, _) => return,
            (POSTED, None) => _ = REQUEST.state.compare_exchange(POSTED, IDLE, SeqCst, SeqCst),
            (state, left) => platform.wait(&REQUEST.state, state, Some(left.unwrap_or(TIMEOUT))),
        }
    }
}

/// # Safety
/// The runtime has started. The caller is a signal handler, which interrupted its thread with these registers.
pub unsafe fn answer(program_counter: usize, frame_pointer: usize) {
    if REQUEST.state.compare_exchange(POSTED, CLAIMED, SeqCst, SeqCst).is_err() {
        return;
    }
    // SAFETY: the sampler leaves the sample alone until the claim ends.
    let (runtime, sample) = unsafe { (runtime(), &mut **REQUEST.sample.get()) };
    let offset = program_counter.wrapping_sub(runtime.code.start);
    // A late signal may reach another thread than the one that is wanted now.
    if let Some(thread) = runtime.current_if_any().filter(|thread| thread.address() == sample.thread)
        && offset < sample.methods_end
        // SAFETY: the counter is within the code.
        && !unsafe { is_return(program_counter) }
    {
        // Until a method has pushed its frame, the frame pointer is still its caller's, which for the outermost method
        // is the entry frame.
        let segment = Segment { exit_frame: frame_pointer, ..thread.segment() };
        sample.frames[0] = offset as u32 + 1;
        // SAFETY: compiled code keeps a chain of frames up to the entry, and they stand still under the handler.
        sample.count = 1 + unsafe { runtime.code.backtrace(segment, &mut sample.frames[1..]) } as usize;
        sample.java_id = java_id(runtime, thread, sample.id_offset);
    }
    REQUEST.state.swap(IDLE, SeqCst);
    runtime.platform.wake(&REQUEST.state, 1);
}

/// At a return instruction the frame has been popped already, so a walk from there would miss the caller.
///
/// # Safety
/// An instruction starts at the address.
unsafe fn is_return(address: usize) -> bool {
    // SAFETY: the caller's contract.
    unsafe {
        if cfg!(target_arch = "x86_64") {
            matches!(*(address as *const u8), 0xc2 | 0xc3)
        } else {
            *(address as *const u32) == 0xd65f_03c0
        }
    }
}
