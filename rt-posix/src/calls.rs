//! Retrying calls, and defining the imports that consist of one call.

use crate::SYSTEM;
use crate::bindings::{EINTR, EMFILE};

/// Defines imports that are one [`call!`] each. `via` names a function that wraps the call, such as [`uninterrupted`].
#[macro_export]
macro_rules! imports {
    ($($(#[$note:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty
        = $function:ident $arguments:tt $(via $wrapper:path)?;)*) => {$(
        $(#[$note])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            // SAFETY: each pointer is native memory that Java owns, of the size that the call uses.
            let call = || unsafe { $crate::call!($function $arguments) };
            $(let call = || $wrapper(call);)?
            call() as $result
        }
    )*};
}

/// Returns a call's error, or on success the value that the call has stored.
pub fn error_or(result: isize, value: isize) -> isize {
    if result < 0 { result } else { value }
}

/// Repeats a call for as long as signals interrupt it.
pub fn uninterrupted(mut call: impl FnMut() -> isize) -> isize {
    loop {
        let result = call();
        if result != -(EINTR as isize) {
            return result;
        }
    }
}

/// Makes a call that opens a descriptor. A JVM may use as many descriptors as the hard limit allows, so if the process
/// has run out, this raises the soft limit and tries once more.
pub fn opening(mut call: impl FnMut() -> isize) -> isize {
    let result = call();
    if result != -(EMFILE as isize) {
        return result;
    }
    SYSTEM.raise_descriptor_limit();
    call()
}
