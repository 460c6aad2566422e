//! What is the same on every POSIX system. `rt-darwin` compiles this folder too, over an `os` module of its own.
//!
//! A call's result here is a value, or a negative `errno`.

pub mod command;
mod monitoring;
pub mod signals;

use crate::os;

/// Repeats a call for as long as signals interrupt it.
pub fn uninterrupted(mut call: impl FnMut() -> isize) -> isize {
    loop {
        let result = call();
        if result != -(os::EINTR as isize) {
            return result;
        }
    }
}

/// Makes a call that opens a descriptor. A JVM may use as many as the hard limit allows, so running out raises the
/// soft limit.
pub fn opening(mut call: impl FnMut() -> isize) -> isize {
    let result = call();
    if result != -(os::EMFILE as isize) {
        return result;
    }
    os::raise_descriptor_limit();
    call()
}
