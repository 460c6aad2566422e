//! Joins `rt-core` and one platform crate into the archive that images are linked with.
#![no_std]

#[cfg(feature = "bare")]
use rt_bare::PLATFORM;
use rt_core::native_memory::Allocator;
#[cfg(feature = "darwin")]
use rt_darwin::PLATFORM;
#[cfg(feature = "posix")]
use rt_posix::PLATFORM;
use rt_zip as _;

// SAFETY: start-up allocates nothing.
#[global_allocator]
static ALLOCATOR: Allocator = unsafe { Allocator::new() };

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    rt_core::report::panic(&PLATFORM, info.location())
}

/// Rust's prebuilt hosted `core` names this symbol, though nothing here unwinds Rust frames.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
