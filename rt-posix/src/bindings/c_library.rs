//! POSIX's functions, constants and structures on a system whose only stable interface is its C library.

pub use libc::*;

/// The type of signal numbers, error numbers and flags.
pub type Int = c_int;

/// `call!(read(descriptor, buffer, length))` returns the function's value, or the negative `errno` in place of -1.
/// Each argument is cast to its parameter's type, except for variadic ones, which follow a semicolon.
#[macro_export]
macro_rules! call {
    ($function:ident($($argument:expr),* $(; $variadic:expr)?)) => {
        match $crate::bindings::$function($($argument as _),* $(, $variadic)?) as isize {
            -1 => -$crate::bindings::errno() as isize,
            result => result,
        }
    };
}

pub fn get_terminal(descriptor: i32, settings: &mut termios) -> isize {
    // SAFETY: the call stores one `termios`.
    unsafe { call!(tcgetattr(descriptor, &raw mut *settings)) }
}

pub fn set_terminal(descriptor: i32, settings: &termios) -> isize {
    // SAFETY: the call reads one `termios`.
    unsafe { call!(tcsetattr(descriptor, TCSANOW, &raw const *settings)) }
}

pub fn errno() -> i32 {
    // SAFETY: each thread has its own `errno` for as long as it runs.
    unsafe { *__error() }
}

pub fn set_errno(errno: i32) {
    // SAFETY: each thread has its own `errno` for as long as it runs.
    unsafe { *__error() = errno }
}

/// Wraps calls that a signal handler may make, because the interrupted code may be about to read `errno`.
pub fn keeping_errno<T>(work: impl FnOnce() -> T) -> T {
    let saved = errno();
    let result = work();
    set_errno(saved);
    result
}
