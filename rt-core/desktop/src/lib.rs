//! The natives of `java.desktop`'s JPEG codec. They need an allocator, and no operating system.
//!
//! This crate and `rt-fonts` are in a second archive of each target. An image is linked with that one if it imports a
//! function whose name starts with `rt_desktop_`.
#![no_std]

extern crate alloc;

mod jpeg;
