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
/// The one leaf import that walks the stack, and so needs the thread's `exit_frame`.
pub const BACKTRACE: &str = "rt_backtrace";
