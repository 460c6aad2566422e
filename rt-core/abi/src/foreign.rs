//! The numbers by which C's calls reach Java. `rimage.rt.foreign.CallsIn` has them too.

/// The `JavaVM` functions that must not attach the calling thread. JNI's other functions have the numbers below 248.
pub const JNI_DETACH: u32 = 245;
pub const JNI_GET_ENV: u32 = 246;
/// What the runtime itself asks of Java.
pub const ATTACH: u32 = 248;
pub const DETACH: u32 = 249;
pub const TEAR_DOWN: u32 = 250;
/// The runtime's own code has a thunk for each number below this. A shared library's entry points follow.
pub const FIXED_THUNKS: u32 = 512;

/// Where an entry point of a shared library jumps, with its number in `r11d` or `w9`.
pub const CALL_EXPORT: &str = "rimage_call_export";
/// The addresses of what the objects given at link time define, in the order of their names.
pub const LINKED: &str = "rimage_linked";
/// A program that calls this import needs polls, as one that starts a thread does.
pub const ACCEPT_CALLS: &str = "rt_accept_calls";
