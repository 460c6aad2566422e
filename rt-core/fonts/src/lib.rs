//! The natives of `java.desktop`'s fonts. They need an allocator, and no operating system.
//!
//! Their names start with `rt_desktop_`, and they run foreign crates through [`rt_desktop::isolated`]. `Face.java` is
//! their only caller. It makes one call at a time for each face, and copies an answer before the next call.
#![no_std]

extern crate alloc;

mod face;
mod outlines;
mod shaping;
