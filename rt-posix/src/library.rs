//! A shared library's isolate, with the functions that `graal_isolate.h` declares. A process has one, and only once.

use core::arch::naked_asm;
use core::ffi::c_char;
use core::ops::Range;
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};

use rt_core::Stream;
use rt_core::foreign::{self, ATTACH, DETACH, TEAR_DOWN};
use rt_core::report::{FATAL_EXIT_CODE, Line};
use rt_core::runtime::{self, Arguments, StackSizes};

use crate::SYSTEM;
use crate::pthreads::THREAD_LOCAL;

const UNUSED: u32 = 0;
const RUNNING: u32 = 1;
const UNAVAILABLE: u32 = 2;
const FAILED: i32 = 1;

static STATE: AtomicU32 = AtomicU32::new(UNUSED);

/// Returns the isolate's handle. Any address would serve, provided that the Java half knows it too.
fn isolate() -> usize {
    foreign::rt_fixed_thunk(0)
}

fn is_running(handle: usize) -> bool {
    handle == isolate() && STATE.load(SeqCst) == RUNNING
}

fn is_current(thread: usize) -> bool {
    thread != 0 && graal_get_current_thread(isolate()) == thread
}

fn fail(text: &str) -> i32 {
    Line::new(SYSTEM.platform(), Stream::Error).text("error: ").text(text).end();
    FAILED
}

/// Runs the isolate's main thread, which registers the entry points and then sleeps for ever.
unsafe fn serve(_: usize, stack: Range<usize>) {
    let values: [*const c_char; 2] = [c"library".as_ptr(), core::ptr::null()];
    let (image, environment) = SYSTEM.library();
    // SAFETY: this runs once, and never returns.
    unsafe {
        let environment = if environment.is_null() { &raw const values[1] } else { environment };
        let arguments = Arguments { count: 1, values: values.as_ptr(), environment };
        let mut main = runtime::start(SYSTEM.platform(), &image, arguments);
        main.stack = stack;
        SYSTEM.platform().exit(main.run())
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn graal_create_isolate(_: usize, handle: Option<&mut usize>, thread: Option<&mut usize>) -> i32 {
    if STATE.compare_exchange(UNUSED, UNAVAILABLE, SeqCst, SeqCst).is_err() {
        return fail("a library built by rimage makes only one isolate in a process, and has made it already");
    }
    THREAD_LOCAL.create(None);
    // SAFETY: `serve` takes no argument.
    if !unsafe { SYSTEM.platform().spawn(StackSizes::PAGED.thread, serve, 0) } {
        return fail("cannot start the isolate's main thread");
    }
    foreign::await_acceptance(SYSTEM.platform());
    STATE.store(RUNNING, SeqCst);
    handle.into_iter().for_each(|handle| *handle = isolate());
    // SAFETY: the caller is C code.
    unsafe { graal_attach_thread(isolate(), thread) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn graal_attach_thread(handle: usize, thread: Option<&mut usize>) -> i32 {
    if !is_running(handle) {
        return FAILED;
    }
    // SAFETY: the isolate accepts calls, and the caller is C code.
    let result = unsafe { foreign::request(ATTACH) };
    thread.into_iter().for_each(|thread| *thread = THREAD_LOCAL.get());
    result
}

#[unsafe(no_mangle)]
extern "C" fn graal_get_current_thread(handle: usize) -> usize {
    if is_running(handle) { THREAD_LOCAL.get() } else { 0 }
}

#[unsafe(no_mangle)]
extern "C" fn graal_get_isolate(thread: usize) -> usize {
    if thread != 0 && is_running(isolate()) { isolate() } else { 0 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn graal_detach_thread(thread: usize) -> i32 {
    // SAFETY: the thread is attached, and the caller is C code.
    if is_current(thread) { unsafe { foreign::request(DETACH) } } else { FAILED }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn graal_tear_down_isolate(thread: usize) -> i32 {
    // SAFETY: as above.
    if !is_current(thread) || unsafe { foreign::request(TEAR_DOWN) } != 0 {
        return FAILED;
    }
    STATE.store(UNAVAILABLE, SeqCst);
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn graal_detach_all_threads_and_tear_down_isolate(thread: usize) -> i32 {
    // SAFETY: the contracts are the same. Other attached threads can no longer enter, and detach as they end.
    unsafe { graal_tear_down_isolate(thread) }
}

/// The built-in entry point `CREATE_ISOLATE`. It returns the calling thread, or null.
#[unsafe(no_mangle)]
unsafe extern "C" fn rimage_create_isolate() -> usize {
    let mut thread = 0;
    // SAFETY: the caller is C code.
    unsafe { graal_create_isolate(0, None, Some(&mut thread)) };
    thread
}

/// The built-in entry point `ATTACH_THREAD`, likewise.
#[unsafe(no_mangle)]
unsafe extern "C" fn rimage_attach_thread(handle: usize) -> usize {
    let mut thread = 0;
    // SAFETY: the caller is C code.
    unsafe { graal_attach_thread(handle, Some(&mut thread)) };
    thread
}

extern "C" fn refuse() -> ! {
    fail("an entry point was called with no isolate running\n  fix: call graal_create_isolate first");
    SYSTEM.platform().exit(FATAL_EXIT_CODE)
}

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn rimage_call_export() {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "cmp dword ptr [rip + {}], {}; je {}; jmp {}",
        sym STATE,
        const RUNNING,
        sym foreign::call_in,
        sym refuse,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        #[cfg(target_vendor = "apple")]
        "adrp x10, {0}@PAGE\n ldr w10, [x10, {0}@PAGEOFF]",
        #[cfg(not(target_vendor = "apple"))]
        "adrp x10, {0}\n ldr w10, [x10, :lo12:{0}]",
        "cmp w10, {1}",
        "b.ne 2f",
        "b {2}",
        "2: b {3}",
        sym STATE,
        const RUNNING,
        sym foreign::call_in,
        sym refuse,
    );
}
