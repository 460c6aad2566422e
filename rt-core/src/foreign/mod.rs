//! Calls between Java and C, for JNI, `java.lang.foreign` and shared libraries.
//!
//! Both directions go through a [`Call`], which holds every register that can carry an argument or a result. Only the
//! Java half knows what the registers mean. C calls a thunk, which passes on a number from [`rimage_abi::foreign`] that
//! identifies the function to run.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod arch;

use core::mem::transmute;
use core::sync::atomic::Ordering::{Acquire, Release};
use core::sync::atomic::{AtomicPtr, AtomicU32};

pub use arch::call_in;
pub use rimage_abi::foreign::{ATTACH, DETACH, TEAR_DOWN};
use rimage_abi::foreign::{JNI_DETACH, JNI_GET_ENV};

use crate::report::{FATAL_EXIT_CODE, Line};
use crate::runtime::{Entry, Runtime, runtime};
use crate::threads::{Locked, Thread};
use crate::unpaged::UNPAGED;
use crate::{Platform, Stream};

/// The size of one thunk of [`write_thunks`], and of the batch that it writes at once.
const THUNK_SIZE: usize = 32;
pub const THUNKS_SIZE: usize = 16 << 10;
/// The least stack that a C function gets, in addition to the margin below the stack's limit.
const HEADROOM: usize = if UNPAGED { 0 } else { 32 << 10 };
const JNI_EDETACHED: isize = -2;

/// `rimage.rt.foreign.Call` and the assembly know this layout.
#[derive(Default)]
#[repr(C)]
pub struct Call {
    /// `rdi`, `rsi`, `rdx`, `rcx`, `r8`, `r9` and `rax`, with the results from `rax` and `rdx`; or `x0` to `x8`.
    integers: [usize; 9],
    floats: [u64; 8],
    /// The arguments that go on the stack.
    stack: usize,
    /// This field and the following ones are used only for calls from Java to C.
    function: usize,
    /// The size of the arguments on the stack, which is a multiple of 16.
    stack_size: usize,
    /// Before the call this is the address of `errno`, or zero. After the call it is the value of `errno`.
    errno: usize,
}

/// What a platform with a C library knows of threads that the runtime did not start.
pub struct Host {
    /// The lowest address of the calling thread's stack.
    pub stack_bottom: fn() -> usize,
    /// Arranges for [`thread_ends`] to be called with this word when the calling thread ends. Zero cancels that.
    pub at_thread_end: fn(usize),
}

static HOST: AtomicPtr<Host> = AtomicPtr::new(core::ptr::null_mut());
static HAS_HOST: AtomicU32 = AtomicU32::new(0);

/// Lets any thread call Java from now on.
pub fn accept_calls(platform: &dyn Platform, host: &'static Host) {
    HOST.store(core::ptr::from_ref(host).cast_mut(), Release);
    HAS_HOST.store(1, Release);
    platform.wake(&HAS_HOST, u32::MAX);
}

/// Returns after [`accept_calls`].
pub fn await_acceptance(platform: &dyn Platform) {
    while HAS_HOST.load(Acquire) == 0 {
        platform.wait(&HAS_HOST, 0, None);
    }
}

fn host() -> Option<&'static Host> {
    // SAFETY: the pointer is null, or came from a reference that lasts.
    unsafe { HOST.load(Acquire).as_ref() }
}

/// Fills [`THUNKS_SIZE`] bytes with the thunks of consecutive numbers. The code is position-independent.
pub fn write_thunks(code: &mut [u8], first_number: u32) {
    for (thunk, number) in code.as_chunks_mut::<THUNK_SIZE>().0.iter_mut().zip(first_number..) {
        arch::write_thunk(thunk, number);
    }
}

/// Passes Java one of the runtime's own requests, such as [`ATTACH`].
///
/// # Safety
/// Calls are accepted, and the calling thread is not in Java.
pub unsafe fn request(number: u32) -> i32 {
    let mut call = Call::default();
    // SAFETY: the caller's contract.
    unsafe { enter(&mut call, number) };
    call.integers[0] as i32
}

/// # Safety
/// The word is the one that [`Host::at_thread_end`] last got on the calling thread.
pub unsafe extern "C" fn thread_ends(thread: usize) {
    // SAFETY: the thread is attached, so the runtime has started. The system may have cleared its thread-local word.
    unsafe {
        runtime().platform.set_thread_local(thread);
        request(DETACH);
    }
}

/// How much of a stack whose end is unknown a call may use.
const UNKNOWN_STACK: usize = 512 << 10;

fn attach(runtime: &'static Runtime) -> &'static Thread {
    let thread = Locked::new(runtime, None).threads.create(runtime);
    let Some((thread, host)) = thread.zip(host()) else {
        Line::new(runtime.platform, Stream::Error).text("fatal error: cannot attach a thread").exit(FATAL_EXIT_CODE)
    };
    runtime.platform.set_thread_local(thread.address());
    // A caller may run on a stack that the system does not know of, as a fiber or another image does.
    let (here, bottom) = (&raw const host as usize, (host.stack_bottom)());
    let bottom = if bottom < here { bottom } else { here.saturating_sub(UNKNOWN_STACK) };
    thread.set_limit(runtime, bottom + runtime.stack_margin());
    (host.at_thread_end)(thread.address());
    thread
}

/// Runs Java code on top of the C frames, and first attaches the thread if necessary. Java's result says whether the
/// thread has detached.
unsafe extern "C" fn enter(call: &mut Call, number: u32) {
    // SAFETY: only running Java code hands out thunks.
    let runtime = unsafe { runtime() };
    let known = runtime.current_if_any();
    let thread = match (known, number) {
        (Some(thread), _) => thread,
        (None, JNI_DETACH | DETACH) => return call.integers[0] = 0,
        (None, JNI_GET_ENV) => {
            // SAFETY: the second argument is where the caller wants its `JNIEnv`.
            unsafe { (call.integers[1] as *mut usize).write(0) };
            return call.integers[0] = JNI_EDETACHED as usize;
        }
        (None, _) => attach(runtime),
    };
    thread.return_to_java(runtime);
    let beneath = thread.segment();
    thread.beneath.set(&raw const beneath as usize);
    thread.pinned.exit_frame.set(0);
    let request = number as usize | usize::from(known.is_none()) << 32 | usize::from(beneath.exit_frame == 0) << 33;
    let has_detached = runtime.enter(thread, Entry::Foreign(core::ptr::from_mut(call) as usize, request)) != 0;
    thread.pinned.exit_frame.set(beneath.exit_frame);
    thread.pinned.entry_frame.set(beneath.entry_frame);
    thread.beneath.set(beneath.beneath);
    if has_detached {
        Locked::new(runtime, Some(thread)).threads.remove(thread);
        runtime.platform.set_thread_local(0);
        host().inspect(|host| (host.at_thread_end)(0));
    } else {
        thread.leave_java(runtime);
    }
}

/// # Safety
/// Java code is running.
unsafe fn has_room(arguments: usize) -> bool {
    // SAFETY: the caller's contract.
    &raw const arguments as usize >= unsafe { runtime() }.current().limit.get() + arguments + HEADROOM
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_has_room_for_c() -> u32 {
    // SAFETY: only Java code calls this.
    unsafe { has_room(0) }.into()
}

type InRegisters<T> = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64, f64, f64, f64, f64, f64, f64, f64, f64) -> T;

/// Calls a C function that is not variadic. One with fewer parameters ignores the other registers.
#[rustfmt::skip]
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_call_in_registers(
    a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, function: usize, gives_float: u32,
    s: f64, t: f64, u: f64, v: f64, w: f64, x: f64, y: f64, z: f64,
) -> u64 {
    // SAFETY: Java vouches for the function and its arguments.
    unsafe {
        match gives_float {
            0 => transmute::<usize, InRegisters<u64>>(function)(a, b, c, d, e, f, s, t, u, v, w, x, y, z),
            _ => transmute::<usize, InRegisters<f64>>(function)(a, b, c, d, e, f, s, t, u, v, w, x, y, z).to_bits(),
        }
    }
}

/// Calls a C function, and returns 1. If too little stack is left, it returns 0 without calling.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_call_out(call: &mut Call) -> u32 {
    // SAFETY: Java code is running, and vouches for the function and its arguments.
    unsafe {
        if !has_room(call.stack_size) {
            return 0;
        }
        arch::call_out(call);
        call.errno = (call.errno as *const i32).as_ref().map_or(0, |&errno| errno as usize);
    }
    1
}

/// As [`rt_call_out`], but as a leaf, so that C can be given pointers into the heap. It first adds the address of each
/// element of `objects` to the argument that the same element of `words` points at.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_call_out_with_objects(call: &mut Call, objects: usize, words: usize, count: u32) -> u32 {
    // SAFETY: both arrays have that many elements, and the words are the call's. Nothing moves during a leaf.
    unsafe {
        let (memory, objects) = (runtime().memory, crate::natives::elements::<u32>(objects, count));
        for (&object, &word) in objects.iter().zip(&*crate::natives::elements::<*mut usize>(words, count)) {
            *word += memory.address(memory.decode(object));
        }
        rt_call_out(call)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn rt_fixed_thunk(number: u32) -> usize {
    arch::fixed_thunks as *const () as usize + number as usize * arch::FIXED_THUNK_SIZE
}

/// Returns the address of a symbol from the objects given at link time. Only an image that has such symbols refers to
/// this function, and so to their table.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_linked_symbol(index: u32) -> usize {
    unsafe extern "C" {
        static rimage_linked: usize;
    }
    // SAFETY: Java has as many names as the table has addresses.
    unsafe { (&raw const rimage_linked).add(index as usize).read() }
}

const _: () = assert!(size_of::<Call>() == 168 && core::mem::offset_of!(Call, stack) == 136);
