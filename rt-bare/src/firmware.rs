//! The interface of `include/rimage.h`: a run of the program, from its call to its exit code.

use core::cell::Cell;
use core::ffi::c_char;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::SeqCst;

use rt_core::runtime::{self, Arguments, Image, MainThread};
use rt_core::switch::switch;
use rt_core::{Platform, unpaged};

use crate::platform::MEMORY;
use crate::{OneCore, PLATFORM, streams, threads};

pub const NO_INPUT_YET: i32 = -1;
pub const END_OF_INPUT: i32 = -2;
pub const FOREVER: u64 = u64::MAX;
/// The size of the stack on which the runtime reads the options and sets up the heap.
const START_STACK: usize = 24 << 10;

/// `struct rimage_platform`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Firmware {
    pub memory: usize,
    pub memory_size: usize,
    pub write: Option<unsafe extern "C" fn(i32, *const u8, usize)>,
    pub nanoseconds: Option<extern "C" fn() -> u64>,
    pub epoch_offset: i64,
    pub read: Option<extern "C" fn() -> i32>,
    pub idle: Option<extern "C" fn(u64)>,
    pub entropy: Option<unsafe extern "C" fn(*mut u8, usize) -> i32>,
}

/// The state of one run. It lives in the frame of [`run`], which waits for the program to exit.
pub struct Run {
    pub firmware: Firmware,
    /// The size of the RAM below the firmware's region, which holds the image. It is zero if the image is part of the
    /// user's firmware.
    pub image_size: usize,
    arguments: Arguments,
    main: Cell<Option<MainThread>>,
    caller: Cell<usize>,
    exit_code: Cell<i32>,
}

static RUN: OneCore<Cell<*const Run>> = OneCore(Cell::new(core::ptr::null()));
/// Whether `rt-core` has started, which interrupt handlers need to know.
pub static HAS_STARTED: AtomicBool = AtomicBool::new(false);

pub fn current() -> &'static Run {
    // SAFETY: the runtime executes only during a run, and none of its frames is resumed after that.
    unsafe { &*RUN.get() }
}

/// # Safety
/// As `rimage.h` says of `rimage_run`. If `image_size` is not zero, there is no later run.
pub unsafe fn run(firmware: Firmware, image_size: usize, count: i32, values: *const *const c_char) -> i32 {
    let is_complete = firmware.memory != 0 && firmware.write.is_some() && firmware.nanoseconds.is_some();
    if !is_complete || firmware.memory_size < 2 * START_STACK || !RUN.get().is_null() {
        return -1;
    }
    let no_variables = core::ptr::null();
    let arguments = Arguments { count: count.max(1), values, environment: &raw const no_variables };
    let (main, caller, exit_code) = Default::default();
    let run = Run { firmware, image_size, arguments, main, caller, exit_code };
    RUN.set(&raw const run);
    let stack_top = (firmware.memory + START_STACK).next_multiple_of(16);
    // SAFETY: the firmware lends the region, whose bottom is now a stack. `exit` switches back.
    unsafe {
        MEMORY.reset(stack_top..firmware.memory + firmware.memory_size);
        switch(run.caller.as_ptr(), stack_top, Some(start), None);
    }
    RUN.set(core::ptr::null());
    run.exit_code.get()
}

unsafe extern "C" fn start() -> ! {
    threads::reset();
    streams::reset();
    // SAFETY: the symbols are those of the image that this runtime is linked into, the caller of `run` vouched for the
    // arguments, and the main thread's stack is unused.
    unsafe {
        let main = runtime::start(&PLATFORM, &Image::linked(0), current().arguments);
        let stack_top = main.stack.end;
        current().main.set(Some(main));
        HAS_STARTED.store(true, SeqCst);
        switch(&mut 0, stack_top, Some(run_main), None);
    }
    unreachable!()
}

unsafe extern "C" fn run_main() -> ! {
    // SAFETY: `start` has switched to the thread's stack.
    PLATFORM.exit(current().main.take().map_or(1, |main| unsafe { main.run() }))
}

/// Abandons every thread, and returns from [`run`].
pub fn exit(code: i32) -> ! {
    HAS_STARTED.store(false, SeqCst);
    current().exit_code.set(code);
    // SAFETY: `run` saved that context.
    unsafe { switch(&mut 0, current().caller.get(), None, None) };
    unreachable!()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rimage_run(firmware: Option<&Firmware>, count: i32, values: *const *const c_char) -> i32 {
    // SAFETY: the contracts are the same.
    firmware.map_or(-1, |&firmware| unsafe { run(firmware, 0, count, values) })
}

#[unsafe(no_mangle)]
pub extern "C" fn rimage_tick() {
    if HAS_STARTED.load(SeqCst) {
        // SAFETY: the runtime has started.
        unsafe { unpaged::end_time_slice() };
    }
}
