//! The state of a thread that compiled code reaches through the pinned register.

use core::cell::Cell;
use core::mem::offset_of;
use core::sync::atomic::AtomicUsize;

/// As a stack limit, this value asks the thread to stop at its next poll. It makes every stack check fail, and it is
/// negative, which is what a poll tests.
pub const STOP_REQUEST: usize = usize::MAX;

/// A reference in this structure is a heap offset, as it is in a register.
#[derive(Debug, Default)]
#[repr(C)]
pub struct Thread {
    /// The unused part of the thread-local allocation buffer (TLAB). Its bytes are zero.
    pub allocation_top: Cell<usize>,
    pub allocation_end: Cell<usize>,
    /// A function whose stack pointer is below this throws `StackOverflowError`, unless it is a [`STOP_REQUEST`].
    pub stack_limit: AtomicUsize,
    /// While the thread is in the runtime: the frame of the stub that left Java. Otherwise zero.
    pub exit_frame: Cell<usize>,
    /// The frame of the stub that entered Java on the current stack, where stack walks end.
    pub entry_frame: Cell<usize>,
    /// What a slow path is called with. They are read before the next safepoint, as are the next two.
    pub arguments: [Cell<usize>; 2],
    /// The result of a slow path.
    pub result: Cell<usize>,
    /// What a slow path caught, or zero.
    pub exception: Cell<usize>,
    /// The `java.lang.Thread` that is running, which may be virtual, and the one that carries it.
    pub current: Cell<usize>,
    pub carrier: Cell<usize>,
    /// The base of references, the bias of the card table, and the address of the image's code. They are the same in
    /// every thread. Only code with based references reads them.
    pub base: Cell<usize>,
    pub cards: Cell<usize>,
    pub code: Cell<usize>,
    /// The size of the CPU's vectors: 32 with AVX2 and FMA, and 64 with AVX-512 too. It is zero on other CPUs, and if the
    /// code has no versions for those.
    pub wide_vectors: Cell<usize>,
    /// Bytes granted to this thread, including the unused part of its TLAB.
    pub granted: Cell<usize>,
}

impl Thread {
    /// The size of all the objects that the thread has allocated.
    pub fn allocated(&self) -> usize {
        self.granted.get() - (self.allocation_end.get() - self.allocation_top.get())
    }

    /// Gives up the unused part of the thread's TLAB.
    pub fn retire_tlab(&self) {
        self.granted.set(self.allocated());
        self.allocation_top.set(0);
        self.allocation_end.set(0);
    }
}

pub const ALLOCATION_TOP: i32 = offset_of!(Thread, allocation_top) as i32;
pub const ALLOCATION_END: i32 = offset_of!(Thread, allocation_end) as i32;
pub const STACK_LIMIT: i32 = offset_of!(Thread, stack_limit) as i32;
pub const EXIT_FRAME: i32 = offset_of!(Thread, exit_frame) as i32;
pub const ENTRY_FRAME: i32 = offset_of!(Thread, entry_frame) as i32;
pub const ARGUMENTS: i32 = offset_of!(Thread, arguments) as i32;
pub const RESULT: i32 = offset_of!(Thread, result) as i32;
pub const EXCEPTION: i32 = offset_of!(Thread, exception) as i32;
pub const CURRENT: i32 = offset_of!(Thread, current) as i32;
pub const CARRIER: i32 = offset_of!(Thread, carrier) as i32;
pub const BASE: i32 = offset_of!(Thread, base) as i32;
pub const CARDS: i32 = offset_of!(Thread, cards) as i32;
pub const WIDE_VECTORS: i32 = offset_of!(Thread, wide_vectors) as i32;
pub const CODE: i32 = offset_of!(Thread, code) as i32;

const _: () = assert!(size_of::<usize>() == 8, "the compiler takes these offsets for those of every target");
