//! Threads, and waiting on an address.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::zeroed;
use std::sync::Mutex;

use crate::memory::{self, PAGE};
use crate::translate::*;
use crate::{d, l, signals};

/// The lower keys are the system's.
const FIRST_KEY: usize = 256;

type Main = unsafe extern "C" fn(usize) -> usize;

#[derive(Clone, Copy)]
pub struct Attributes {
    stack_size: usize,
    is_detached: bool,
}

const _: () = assert!(size_of::<Attributes>() <= size_of::<d::pthread_attr_t>());

/// The live threads that have asked for their port, which is Linux's id.
static PORTS: Mutex<BTreeMap<u32, usize>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// Its top and its size.
    static STACK: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

extern "C" fn begin(page: *mut c_void) -> *mut c_void {
    // SAFETY: `pthread_create` passes its page, and the image vouches for its function.
    unsafe {
        let (main, argument, size) = page.cast::<(Main, usize, usize)>().read();
        l::munmap(page, PAGE);
        STACK.set(((&raw const size as usize).next_multiple_of(16), size));
        main(argument);
        PORTS.lock().unwrap().remove(&(l::gettid() as u32));
    }
    std::ptr::null_mut()
}

unsafe fn own_stack(thread: usize) -> (usize, usize) {
    require("a stack's bounds", thread == pthread_self());
    if STACK.get().1 == 0 {
        let (mut attributes, mut bottom, mut size) = (zeroed(), std::ptr::null_mut(), 0);
        l::pthread_getattr_np(l::pthread_self(), &mut attributes);
        l::pthread_attr_getstack(&attributes, &mut bottom, &mut size);
        STACK.set((bottom as usize + size, size));
    }
    STACK.get()
}

unsafe fn wait(word: *const u32, value: u64, size: usize, flags: u32, timeout: *const l::timespec) -> i32 {
    require("os_sync_wait_on_address", size == 4 && flags == 0 && word.is_aligned() && value >> 32 == 0);
    match l::syscall(l::SYS_futex, word, l::FUTEX_WAIT | l::FUTEX_PRIVATE_FLAG, value, timeout) {
        -1 if linux_errno() == l::EAGAIN => 0,
        result => checked(result) as i32,
    }
}

unsafe fn wake(word: *const u32, size: usize, flags: u32, count: i32) -> i32 {
    require("os_sync_wake_by_address", size == 4 && flags == 0);
    if l::syscall(l::SYS_futex, word, l::FUTEX_WAKE | l::FUTEX_PRIVATE_FLAG, count) > 0 { 0 } else { fail(d::ENOENT) }
}

stand_ins! {
    fn pthread_attr_init(attributes: *mut Attributes) -> i32 {
        attributes.write(Attributes { stack_size: 512 << 10, is_detached: false });
        0
    }

    fn pthread_attr_destroy(attributes: &mut Attributes) -> i32 {
        attributes.is_detached = false;
        0
    }

    fn pthread_attr_setstacksize(attributes: &mut Attributes, bytes: usize) -> i32 {
        if bytes < d::PTHREAD_STACK_MIN || !bytes.is_multiple_of(PAGE) {
            return d::EINVAL;
        }
        attributes.stack_size = bytes;
        0
    }

    fn pthread_attr_setdetachstate(attributes: &mut Attributes, state: i32) -> i32 {
        attributes.is_detached = state == d::PTHREAD_CREATE_DETACHED;
        0
    }

    /// A signal handler may call it, so it does not allocate.
    fn pthread_create(thread: *mut usize, attributes: &Attributes, main: Main, argument: usize) -> i32 {
        require("pthread_create", attributes.is_detached);
        let page = memory::mmap(0, PAGE, d::PROT_READ | d::PROT_WRITE, d::MAP_PRIVATE | d::MAP_ANON, -1, 0);
        if page == -1 {
            return d::EAGAIN;
        }
        (page as *mut (Main, usize, usize)).write((main, argument, attributes.stack_size));
        let mut own = zeroed();
        l::pthread_attr_init(&mut own);
        l::pthread_attr_setstacksize(&mut own, attributes.stack_size + PAGE);
        l::pthread_attr_setdetachstate(&mut own, l::PTHREAD_CREATE_DETACHED);
        darwin_error(l::pthread_create(thread.cast(), &own, begin, page as _))
    }

    fn pthread_self() -> usize {
        l::pthread_self() as usize
    }

    fn pthread_get_stackaddr_np(thread: usize) -> usize {
        own_stack(thread).0
    }

    fn pthread_get_stacksize_np(thread: usize) -> usize {
        own_stack(thread).1
    }

    fn pthread_mach_thread_np(thread: usize) -> u32 {
        require("pthread_mach_thread_np", thread == pthread_self());
        PORTS.lock().unwrap().insert(l::gettid() as u32, thread);
        l::gettid() as u32
    }

    fn pthread_from_mach_thread_np(port: u32) -> usize {
        PORTS.lock().unwrap().get(&port).copied().unwrap_or(0)
    }

    fn pthread_kill(thread: usize, signal: i32) -> i32 {
        let ports = PORTS.lock().unwrap();
        let is_alive = ports.values().any(|&known| known == thread);
        if is_alive { darwin_error(l::pthread_kill(thread as _, signals::linux_signal(signal))) } else { d::ESRCH }
    }

    fn pthread_key_create(key: &mut d::pthread_key_t, destructor: Option<unsafe extern "C" fn(*mut c_void)>) -> i32 {
        let mut own = 0;
        let error = l::pthread_key_create(&mut own, destructor);
        *key = (FIRST_KEY + own as usize) as _;
        darwin_error(error)
    }

    fn pthread_getspecific(key: usize) -> *mut c_void {
        require("pthread_getspecific", key >= FIRST_KEY);
        l::pthread_getspecific((key - FIRST_KEY) as _)
    }

    fn pthread_setspecific(key: usize, value: *const c_void) -> i32 {
        require("pthread_setspecific", key >= FIRST_KEY);
        l::pthread_setspecific((key - FIRST_KEY) as _, value)
    }

    fn sched_yield() -> i32 {
        l::sched_yield()
    }

    fn os_sync_wait_on_address(word: *const u32, value: u64, size: usize, flags: u32) -> i32 {
        wait(word, value, size, flags, std::ptr::null())
    }

    fn os_sync_wait_on_address_with_timeout(
        word: *const u32, value: u64, size: usize, flags: u32, clock: u32, nanos: i64,
    ) -> i32 {
        require("a wait's timeout", clock == d::OS_CLOCK_MACH_ABSOLUTE_TIME && nanos > 0);
        wait(word, value, size, flags, &l::timespec { tv_sec: nanos / 1_000_000_000, tv_nsec: nanos % 1_000_000_000 })
    }

    fn os_sync_wake_by_address_any(word: *const u32, size: usize, flags: u32) -> i32 {
        wake(word, size, flags, 1)
    }

    fn os_sync_wake_by_address_all(word: *const u32, size: usize, flags: u32) -> i32 {
        wake(word, size, flags, i32::MAX)
    }
}
