//! The process's identity, and the search for a program to start.

use crate::bindings::{EACCES, ELOOP, ENODEV, ENOENT, ENOEXEC, ENOTDIR, ESTALE, ETIMEDOUT, Int};

pub const STANDARD_STREAMS: i32 = 3;

imports! {
    fn rt_process_id() -> i32 = getpid();
    fn rt_parent_process_id() -> i32 = getppid();
    fn rt_signal_process(process: i32, signal: i32) -> i32 = kill(process, signal);
    fn rt_user_id() -> u32 = getuid();
    fn rt_effective_user_id() -> u32 = geteuid();
    fn rt_group_id() -> u32 = getgid();
    fn rt_effective_group_id() -> u32 = getegid();
    fn rt_groups(capacity: i32, groups: *mut u32) -> i32 = getgroups(capacity, groups);
    fn rt_yield() -> i32 = sched_yield();
}

/// A program to start, as `Processes.java` lays it out. Each list ends with a null pointer.
#[repr(C)]
pub struct Command {
    /// The files to try, in order.
    pub candidates: *const *const u8,
    /// The slot before the first argument is free, so that a shell's name can be put there.
    pub arguments: *mut *const u8,
    pub environment: *const *const u8,
    /// The child's working directory, or null for that of this process.
    pub directory: *const u8,
    /// The descriptors that become the child's standard input, output and error.
    pub streams: [i32; 3],
}

impl Command {
    /// Calls `execute` with each file and its arguments until it returns 0. Returns 0, or the error that `execvp`
    /// would.
    ///
    /// # Safety
    /// The lists are as described, and nothing else uses them.
    pub unsafe fn search(&self, mut execute: impl FnMut(*const u8, *const *const u8) -> Int) -> Int {
        let (mut errno, mut was_denied) = (ENOENT, false);
        // SAFETY: the caller's contract.
        unsafe {
            for file in (0..).map(|index| *self.candidates.add(index)).take_while(|file| !file.is_null()) {
                errno = execute(file, self.arguments);
                match errno {
                    // A file in no known executable format is taken for a shell script.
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
