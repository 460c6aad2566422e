//! The state of a thread that compiled code reaches through the pinned register.

use core::mem::offset_of;

#[derive(Debug, Default)]
#[repr(C)]
pub struct Thread {
    /// The reference that the next object gets. The bytes from here to `allocation_end` are zero.
    pub allocation_top: u64,
    pub allocation_end: u64,
    /// A function whose stack pointer is below this throws `StackOverflowError`.
    pub stack_limit: u64,
    /// While the thread is in the runtime: the frame of the stub that left Java. Otherwise zero.
    pub exit_frame: u64,
    /// The frame of the stub that entered Java, where stack walks end.
    pub entry_frame: u64,
    /// What a slow path is called with: `int`s and references. They are read before the next safepoint.
    pub arguments: [u32; 2],
    /// The result of a stub that preserves every register. It is read before the next safepoint.
    pub result: u32,
    /// What such a stub caught, or zero. It too is read before the next safepoint.
    pub exception: u32,
}

pub const ALLOCATION_TOP: i32 = offset_of!(Thread, allocation_top) as i32;
pub const ALLOCATION_END: i32 = offset_of!(Thread, allocation_end) as i32;
pub const STACK_LIMIT: i32 = offset_of!(Thread, stack_limit) as i32;
pub const EXIT_FRAME: i32 = offset_of!(Thread, exit_frame) as i32;
pub const ENTRY_FRAME: i32 = offset_of!(Thread, entry_frame) as i32;
pub const ARGUMENTS: i32 = offset_of!(Thread, arguments) as i32;
pub const RESULT: i32 = offset_of!(Thread, result) as i32;
pub const EXCEPTION: i32 = offset_of!(Thread, exception) as i32;
