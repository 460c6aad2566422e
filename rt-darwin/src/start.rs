//! From dyld's call of `main` to Java's.

use core::ffi::c_char;

use rt_core::Platform;
use rt_core::runtime::{self, Arguments, Enter, Header, Image};

use crate::shared::signals;
use crate::{PLATFORM, threads};

unsafe extern "C" {
    static rimage_header: Header;
    static rimage_code: u8;
    static rimage_sites: u8;
    /// The image's entry, which is a function.
    static rimage_enter: u8;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: i32, values: *const *const c_char, environment: *const *const c_char) -> i32 {
    // SAFETY: dyld calls this once, with the process's arguments. The symbols are those of the image that this runtime
    // is linked into, and the main thread's stack is fresh.
    unsafe {
        let image = Image {
            header: &rimage_header,
            code: &raw const rimage_code,
            sites: &raw const rimage_sites,
            enter: core::mem::transmute::<*const u8, Enter>(&raw const rimage_enter),
            end: 0,
        };
        let main = runtime::start(&PLATFORM, &image, Arguments { count, values, environment });
        threads::adopt_main();
        signals::install();
        PLATFORM.exit(threads::on_stack(main.stack.end, &mut || main.run()))
    }
}
