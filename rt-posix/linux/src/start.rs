//! From the kernel's first instruction to Java's.

use core::ffi::c_char;
use core::sync::atomic::{AtomicPtr, Ordering};

use rt_core::Platform;
use rt_core::runtime::{self, Arguments, Image, MainThread};

use crate::{PLATFORM, arch, threads};
use rt_posix::signals;

unsafe extern "C" {
    /// The linker defines it as the end of the executable's memory.
    static _end: u8;
}

static AUXILIARY_VECTOR: AtomicPtr<[usize; 2]> = AtomicPtr::new(core::ptr::null_mut());

#[cfg(feature = "glibc")]
pub use crate::glibc::auxiliary;

/// The image that this runtime is linked into.
pub fn image() -> Image {
    Image::linked(&raw const _end as usize)
}

/// An entry of the kernel's auxiliary vector.
#[cfg(not(feature = "glibc"))]
pub fn auxiliary(key: u32) -> Option<usize> {
    let vector = AUXILIARY_VECTOR.load(Ordering::Relaxed);
    // SAFETY: `start` stored the vector before any other code ran, and a zero key ends it.
    let entries = (0..).map(|index| unsafe { vector.add(index).read() });
    entries.take_while(|entry| entry[0] != 0).find(|entry| entry[0] == key as usize).map(|entry| entry[1])
}

/// # Safety
/// `stack` is the stack pointer that the kernel started the process with.
pub unsafe extern "C" fn start(stack: *const usize) -> ! {
    // SAFETY: the kernel puts there the argument count, then the arguments and the environment, each ending with a
    // null, and then the auxiliary vector.
    unsafe {
        let values = stack.add(1).cast::<*const c_char>();
        let environment = values.add(*stack + 1);
        let mut last = environment;
        while !(*last).is_null() {
            last = last.add(1);
        }
        AUXILIARY_VECTOR.store(last.add(1).cast_mut().cast(), Ordering::Relaxed);

        let main = runtime::start(&PLATFORM, &image(), Arguments { count: *stack as i32, values, environment });
        threads::adopt_main();
        signals::install();
        arch::run_on_stack(&main, main.stack.end, run)
    }
}

/// # Safety
/// The caller is at the top of the main thread's stack.
pub unsafe extern "C" fn run(main: &MainThread) -> ! {
    // SAFETY: the caller has switched to the thread's stack.
    PLATFORM.exit(unsafe { main.run() })
}
