//! Joins `rt-core` and one platform crate into the archive that images are linked with.
#![no_std]

#[cfg(feature = "bare")]
use rt_bare::PLATFORM;
use rt_core::native_memory::Allocator;
#[cfg(feature = "darwin")]
use rt_darwin::PLATFORM;
#[cfg(feature = "desktop")]
use rt_desktop as _;
#[cfg(feature = "desktop")]
use rt_fonts as _;
#[cfg(feature = "posix")]
use rt_linux::PLATFORM;
#[cfg(feature = "open")]
use rt_loader as _;
use rt_zip as _;

// libSystem supplies `memcpy` and its relatives on macOS. Every other platform gets the runtime's own.
#[cfg(not(feature = "darwin"))]
core::arch::global_asm!(
    #[cfg(target_arch = "aarch64")]
    include_str!("aarch64.s"),
    #[cfg(target_arch = "x86_64")]
    include_str!("x86_64.s"),
    copy = sym rt_core::elements::copy,
    fill = sym rt_core::elements::fill,
);

// SAFETY: start-up allocates nothing.
#[global_allocator]
static ALLOCATOR: Allocator = unsafe { Allocator::new() };

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    #[cfg(any(feature = "desktop", feature = "open"))]
    rt_isolation::abandon_isolated_call();
    rt_core::report::panic(&PLATFORM, info.location())
}

/// Rust's prebuilt hosted `core` names this symbol, though nothing here unwinds Rust frames.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

/// Its prebuilt `alloc` names this one too, where a crate formats a string.
#[cfg(any(feature = "desktop", feature = "open"))]
#[unsafe(no_mangle)]
extern "C" fn _Unwind_Resume() -> ! {
    rt_core::report::panic(&PLATFORM, None)
}
