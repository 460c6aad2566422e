//! Accounts that are not in `/etc/passwd` or `/etc/group`. Only the C library can load the NSS modules that know them,
//! so this runs its program `getent`.

use core::ptr::null;

use linux_raw_sys::general::O_CLOEXEC;

use crate::process::{rt_spawn, rt_wait_process};
use rt_posix::process::Command;
use rt_posix::uninterrupted;

/// Stores as much of `getent`'s output as fits, and returns its length. That is zero on a system without the program.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_getent(is_group: u32, key: *const u8, buffer: *mut u8, bytes: usize) -> i32 {
    let program = c"/usr/bin/getent".as_ptr().cast();
    let database = if is_group != 0 { c"group" } else { c"passwd" }.as_ptr().cast();
    let (files, mut words) = ([program, null()], [null(), program, database, c"--".as_ptr().cast(), key, null()]);
    let (mut pipe, mut filled) = ([-1i32; 2], 0);
    // SAFETY: Java passes a C string and a buffer of that size. Each list ends with null, and the last is empty.
    // Without a pipe the other calls fail harmlessly.
    unsafe {
        syscall!(__NR_pipe2, &raw mut pipe, O_CLOEXEC);
        let child = rt_spawn(&Command {
            candidates: files.as_ptr(),
            arguments: words.as_mut_ptr().add(1),
            environment: files.as_ptr().add(1),
            directory: null(),
            streams: [pipe[1]; 3],
        });
        syscall!(__NR_close, pipe[1]);
        while let count @ 1.. = uninterrupted(|| syscall!(__NR_read, pipe[0], buffer.add(filled), bytes - filled)) {
            filled += count as usize;
        }
        syscall!(__NR_close, pipe[0]);
        if child > 0 {
            rt_wait_process(child, 1);
        }
    }
    filled as i32
}
