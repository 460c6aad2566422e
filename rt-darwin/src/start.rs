//! From dyld's call of `main` to Java's.

use core::ffi::c_char;

use rt_core::Platform;
use rt_core::runtime::{self, Arguments, Image};

use crate::{PLATFORM, threads};
use rt_posix::{pthreads, signals};

#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: i32, values: *const *const c_char, environment: *const *const c_char) -> i32 {
    // SAFETY: dyld calls this once, with the process's arguments, and the main thread's stack is unused.
    unsafe {
        let main = runtime::start(&PLATFORM, &Image::linked(0), Arguments { count, values, environment });
        pthreads::adopt_main(libc::SIGSTKSZ);
        signals::install();
        PLATFORM.exit(threads::on_stack(main.stack.end, &mut || main.run()))
    }
}
