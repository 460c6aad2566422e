//! `darwin-loader IMAGE ARGS` runs a macOS image on aarch64 Linux, in place of dyld, libSystem and the kernel.
//!
//! It is strict: an import, flag or request that it does not know ends the run with exit code 125. `d` is the `libc`
//! crate for macOS, and `l` the same for Linux.
//!
//! Each stand-in has the contract of the C function that it is named after, which covers all that it does with its
//! pointers. So their bodies have no `unsafe` blocks.
#![no_main]
#![allow(unsafe_op_in_unsafe_fn, deprecated, non_snake_case)]

#[macro_use]
mod translate;

mod files;
mod foreign;
mod image;
mod kqueue;
mod lookups;
mod memory;
mod paths;
mod processes;
mod signals;
mod sockets;
mod system;
mod threads;

use std::ffi::{CStr, c_char};

use {libc as l, libc_darwin as d};

/// Every stand-in, by the name of its function.
fn find(name: &str) -> Option<usize> {
    let modules = [
        translate::find,
        files::find,
        files::find_variadic,
        foreign::find,
        foreign::find_others,
        kqueue::find,
        lookups::find,
        memory::find,
        memory::find_others,
        paths::find,
        processes::find,
        signals::find,
        sockets::find,
        system::find,
        threads::find,
    ];
    // Only the variant with the suffix takes a path's last name as it is spelled.
    let name = if name == "realpath$DARWIN_EXTSN" { "realpath" } else { name };
    modules.iter().find_map(|find| find(name))
}

/// Rust's own start-up would change what signals do.
#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: i32, values: *const *const c_char, environment: *const *const c_char) -> i32 {
    if count < 2 {
        refuse!("name an image");
    }
    processes::keep_descriptors_from_children();
    let main = image::load(CStr::from_ptr(*values.add(1)));
    main(count - 1, values.add(1), environment, [std::ptr::null()].as_ptr())
}
