//! The natives of `java.desktop`'s fonts. They need an allocator, and no operating system.
//!
//! Their names start with `rt_desktop_`, and they run foreign crates through [`rt_desktop::isolated`].
#![no_std]
