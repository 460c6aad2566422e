//! Copies and fills of memory that other threads can see.
//!
//! No thread may see half of a reference, an `int` or a `char`, and a C library makes no such promise: Apple's moves
//! short tails byte by byte. Here, if the addresses and the length are multiples of 2, 4 or 8, each store writes whole
//! units of that size, which one load has read. Short ranges are covered by two overlapping accesses, and everything is
//! loaded before it can be overwritten.
//!
//! A platform without a C library has these as its `memmove` and `memset`.

use core::arch::naked_asm;

/// Returns `to`.
///
/// # Safety
/// So many bytes are valid at each address. The ranges may overlap.
#[unsafe(naked)]
pub unsafe extern "C" fn copy(to: usize, from: usize, bytes: usize) -> usize {
    naked_asm!(
        #[cfg(target_arch = "x86_64")]
        include_str!("copy_x86_64.s"),
        #[cfg(target_arch = "aarch64")]
        include_str!("copy_aarch64.s"),
    )
}

/// Stores the lowest byte of `value`, and returns `to`.
///
/// # Safety
/// So many bytes are valid at the address.
#[unsafe(naked)]
pub unsafe extern "C" fn fill(to: usize, value: i32, bytes: usize) -> usize {
    naked_asm!(
        #[cfg(target_arch = "x86_64")]
        include_str!("fill_x86_64.s"),
        #[cfg(target_arch = "aarch64")]
        include_str!("fill_aarch64.s"),
    )
}
