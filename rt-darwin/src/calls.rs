//! Calls of libSystem, with results as the Java half takes them.

use crate::libsystem::__error;

/// `call!(read(fd, buffer, length))` gives the function's value, or in place of -1 the negative `errno`.
/// It is as unsafe as the function.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::calls::or_errno($crate::libsystem::$function($($argument),*) as isize)
    };
}

/// Defines imports that are one call each, whose arguments Java vouches for.
/// `via` names a function that makes the call, such as `uninterrupted`.
macro_rules! imports {
    ($($(#[$note:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty
        = $function:ident($($argument:expr),*) $(via $caller:path)?;)*) => {$(
        $(#[$note])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            // SAFETY: each pointer is native memory that Java owns, of the size that the call uses.
            let call = || unsafe { call!($function($($argument),*)) };
            $(let call = || $caller(call);)?
            call() as $result
        }
    )*};
}

pub fn errno() -> i32 {
    // SAFETY: each thread has its own, for as long as it runs.
    unsafe { *__error() }
}

pub fn set_errno(errno: i32) {
    // SAFETY: as above.
    unsafe { *__error() = errno }
}

pub fn or_errno(result: isize) -> isize {
    if result == -1 { -errno() as isize } else { result }
}

/// For what a signal handler may call: the interrupted code may be about to read `errno`.
pub fn keeping_errno<T>(work: impl FnOnce() -> T) -> T {
    let saved = errno();
    let result = work();
    set_errno(saved);
    result
}
