//! Terminals.

use crate::bindings::{ECHO, get_terminal, set_terminal, termios};
use crate::error_or;

/// Returns the result of reading a terminal's settings, and the settings.
fn settings(descriptor: i32) -> (isize, termios) {
    // SAFETY: a `termios` holds only integers.
    let mut settings = unsafe { core::mem::zeroed() };
    (get_terminal(descriptor, &mut settings), settings)
}

#[unsafe(no_mangle)]
extern "C" fn rt_is_terminal(descriptor: i32) -> i32 {
    (settings(descriptor).0 >= 0).into()
}

/// Returns 1 if the terminal echoed before, and otherwise 0.
#[unsafe(no_mangle)]
extern "C" fn rt_set_echo(descriptor: i32, echoes: u32) -> i32 {
    let (result, old) = settings(descriptor);
    let new = termios { c_lflag: if echoes != 0 { old.c_lflag | ECHO } else { old.c_lflag & !ECHO }, ..old };
    let result = if result < 0 { result } else { set_terminal(descriptor, &new) };
    error_or(result, (old.c_lflag & ECHO != 0).into()) as i32
}
