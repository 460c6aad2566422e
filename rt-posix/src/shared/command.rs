//! Finding the program to start.

use crate::os::{EACCES, ELOOP, ENODEV, ENOENT, ENOEXEC, ENOTDIR, ESTALE, ETIMEDOUT};

pub const STANDARD_STREAMS: i32 = 3;

/// What to start. `Processes.java` lays it out. Each list ends with null.
#[repr(C)]
pub struct Command {
    /// The files to try, in order.
    pub candidates: *const *const u8,
    /// The word before the first is free, for a shell's name.
    pub arguments: *mut *const u8,
    pub environment: *const *const u8,
    /// Null for this process's own.
    pub directory: *const u8,
    /// What becomes the child's standard input, output and error.
    pub streams: [i32; 3],
}

impl Command {
    /// Calls `execute` with each file and its arguments until that gives 0. Gives 0, or the error that `execvp` would.
    ///
    /// # Safety
    /// The lists are as described, and nothing else uses them.
    pub unsafe fn search(&self, mut execute: impl FnMut(*const u8, *const *const u8) -> u32) -> u32 {
        let (mut errno, mut was_denied) = (ENOENT, false);
        // SAFETY: the caller's contract.
        unsafe {
            for file in (0..).map(|index| *self.candidates.add(index)).take_while(|file| !file.is_null()) {
                errno = execute(file, self.arguments);
                match errno {
                    // A file without a header is a shell script.
                    ENOEXEC => {
                        let shell = c"/bin/sh".as_ptr().cast();
                        self.arguments.sub(1).cast::<[*const u8; 2]>().write([shell, file]);
                        return execute(shell, self.arguments.sub(1));
                    }
                    EACCES => was_denied = true,
                    ENOENT | ENOTDIR | ELOOP | ESTALE | ENODEV | ETIMEDOUT => {}
                    _ => return errno,
                }
            }
        }
        if was_denied { EACCES } else { errno }
    }
}
