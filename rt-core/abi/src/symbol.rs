//! The symbols by which an image's object file and the runtime archive find each other.

/// Defined by the image: its [`crate::image::Header`].
pub const HEADER: &str = "rimage_header";
/// Defined by the image: the start of its code, which code offsets count from.
pub const CODE: &str = "rimage_code";
/// Defined by the image: the tables of [`crate::sites`].
pub const SITES: &str = "rimage_sites";
/// Defined by the image: `fn(thread, argc, argv, envp) -> i32` runs the program.
pub const ENTER: &str = "rimage_enter";

/// `fn(thread, type_number, length) -> reference`, zero if the heap is full. An instance ignores the length.
pub const ALLOCATE: &str = "rimage_allocate";
/// `fn(thread, reference) -> reference`, zero if the heap is full.
pub const CLONE: &str = "rimage_clone";
/// `fn(thread, reference) -> !` resumes at the nearest handler.
pub const THROW: &str = "rimage_throw";
/// Java's `%` on two `double`s.
pub const REMAINDER: &str = "rimage_remainder";
/// `Math.fma`, for a CPU that may lack the instruction.
pub const FMA: &str = "rimage_fma";
pub const FLOAT_FMA: &str = "rimage_float_fma";
/// The one leaf import that walks the stack, and so needs the thread's `exit_frame`.
pub const BACKTRACE: &str = "rt_backtrace";
/// `fn(thread)` begins a transition: from here on a collection does not wait for the thread.
pub const LEAVE_JAVA: &str = "rimage_leave_java";
/// `fn() -> thread` ends a transition. It returns another thread if the call parked a continuation that another thread
/// has resumed.
pub const RETURN_TO_JAVA: &str = "rimage_return_to_java";
/// `fn(thread) -> int` stops for a safepoint if one is requested, and returns 1 if the stack has overflowed.
pub const POLL: &str = "rimage_poll";
/// A program needs polls only if it calls this import.
pub const CREATE_THREAD: &str = "rt_thread_create";
/// An image gets a part of the tables of [`crate::monitoring`] if it calls one of these imports.
pub const DUMP_HEAP: &str = "rt_dump_heap";
pub const RECORDER_TABLES: &str = "rt_recorder_tables";
/// The tables of calls hold methods' descriptors only if the program calls this import.
pub const POSITION_DESCRIPTOR: &str = "rt_position_descriptor";
/// Imports that the compiler turns into a load from the thread.
pub const CURRENT_THREAD: &str = "rt_current_thread";
pub const CARRIER_THREAD: &str = "rt_carrier_thread";
/// An import that offers an operation of the Vector API to the optimizer. If that leaves it, it gives 0.
pub const SIMD: &str = "rt_simd";
/// An import that the compiler turns into the distance to the stack's limit, which is zero while a stop is requested.
pub const STACK_ROOM: &str = "rt_stack_room";
