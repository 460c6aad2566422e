//! The functions that compiled code and the Java half call, and that need no operating system.
//!
//! They share one contract: the caller is compiled Java code, an object arrives as its address, and every range of
//! memory, thread and stack that the arguments name is valid. A native that takes the world's lock or switches stacks
//! is a transition, or is called by a stub that sets the exit frame as a transition does.

/// Defines natives that have the runtime at hand under the given name.
macro_rules! natives {
    ($rt:ident; $($(#[$doc:meta])* fn $name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: $ty),*) $(-> $result)? {
            // SAFETY: Java code is running, so the runtime has started.
            let $rt = unsafe { crate::runtime::runtime() };
            $body
        }
    )*};
}

mod memory;
mod monitoring;
#[cfg(feature = "open")]
mod open;
mod options;
mod stacks;
mod statistics;
mod threads;

natives! { rt;
    fn rt_exit(code: i32) -> ! {
        rt.platform.exit(code)
    }
}

#[unsafe(no_mangle)]
extern "C" fn rimage_remainder(dividend: f64, divisor: f64) -> f64 {
    libm::fmod(dividend, divisor)
}

/// # Safety
/// `array` is the address of a Java array of at least `length` `T`s, which stays put while the result is in use.
pub(crate) unsafe fn elements<'a, T>(array: usize, length: u32) -> &'a mut [T] {
    // SAFETY: the caller vouches for the elements.
    unsafe { crate::kernels::range_mut(array, 0, length) }
}
