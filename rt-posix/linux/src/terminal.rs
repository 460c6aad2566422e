//! Terminals.

use core::mem::MaybeUninit;

use linux_raw_sys::general::{ECHO, termios};
use linux_raw_sys::ioctl::{TCGETS, TCSETS};

fn settings(descriptor: i32) -> Result<termios, i32> {
    let mut settings = MaybeUninit::<termios>::zeroed();
    // SAFETY: this request stores one `termios`, which holds only integers and began as zeros.
    unsafe {
        match syscall!(__NR_ioctl, descriptor, TCGETS, settings.as_mut_ptr()) {
            error @ ..0 => Err(error as i32),
            _ => Ok(settings.assume_init()),
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_is_terminal(descriptor: i32) -> i32 {
    settings(descriptor).is_ok().into()
}

/// Gives 1 if the terminal echoed before, and otherwise 0.
#[unsafe(no_mangle)]
extern "C" fn rt_set_echo(descriptor: i32, echoes: u32) -> i32 {
    let old = match settings(descriptor) {
        Ok(old) => old,
        Err(error) => return error,
    };
    let new = termios { c_lflag: if echoes != 0 { old.c_lflag | ECHO } else { old.c_lflag & !ECHO }, ..old };
    // SAFETY: this request reads one `termios`.
    match unsafe { syscall!(__NR_ioctl, descriptor, TCSETS, &raw const new) } {
        error @ ..0 => error as i32,
        _ => (old.c_lflag & ECHO != 0).into(),
    }
}
