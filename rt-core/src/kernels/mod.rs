//! Natives that stand for the class library's hottest loops. All are leaves.
//!
//! They share one contract: an array arrives as its address, and Java has checked every range. What a kernel
//! writes overlaps nothing else that it reads, unless it says so. A kernel that needs a CPU feature returns whether it
//! has done its work. If it has not, the JDK's own code does it.

macro_rules! kernels {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $ty),*) $(-> $result)? {
            // SAFETY: the module's contract.
            unsafe { $body }
        }
    )*};
}

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod arch;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod base64;
mod checksums;
mod crypto;
mod digests;
mod numbers;
mod sorting;
mod text;

use core::slice;
use core::sync::atomic::{AtomicU32, Ordering};

use rimage_abi::object::array_base;

fn has(features: u32) -> bool {
    const IS_KNOWN: u32 = 1 << 31;
    static FEATURES: AtomicU32 = AtomicU32::new(0);
    if FEATURES.load(Ordering::Relaxed) == 0 {
        FEATURES.store(arch::features() | IS_KNOWN, Ordering::Relaxed);
    }
    FEATURES.load(Ordering::Relaxed) & features == features
}

/// # Safety
/// The array holds at least `start + length` `T`s, and stays put while the result is in use.
unsafe fn range<'a, T>(array: usize, start: u32, length: u32) -> &'a [T] {
    // SAFETY: the caller vouches for the elements.
    unsafe { slice::from_raw_parts(element(array, start), length as usize) }
}

/// # Safety
/// As for [`range`], and nothing else in use overlaps it.
pub(crate) unsafe fn range_mut<'a, T>(array: usize, start: u32, length: u32) -> &'a mut [T] {
    // SAFETY: the caller vouches for the elements.
    unsafe { slice::from_raw_parts_mut(element(array, start), length as usize) }
}

fn element<T>(array: usize, index: u32) -> *mut T {
    (array + array_base(size_of::<T>() as u32) as usize + index as usize * size_of::<T>()) as *mut T
}
