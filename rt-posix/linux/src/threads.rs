//! Threads over `clone`.
//!
//! A thread's mapping holds, from the bottom, the stack of its signal handlers, its own stack, and its [`Local`].

use core::cell::Cell;

use linux_raw_sys::general::{
    CLONE_FILES, CLONE_FS, CLONE_SETTLS, CLONE_SIGHAND, CLONE_SYSVSEM, CLONE_THREAD, CLONE_VM, SIG_SETMASK,
};
use rt_core::{Platform, ThreadMain, cannot_reserve};

use crate::{PLATFORM, arch};

pub const SIGNAL_STACK: usize = 64 << 10;
const CLONE_FLAGS: u32 =
    CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS;

/// What the thread pointer points at.
#[repr(C, align(16))]
pub struct Local {
    /// x86-64 reads its thread pointer from here.
    own_address: usize,
    pub value: Cell<usize>,
    mapping: usize,
    main: Option<(ThreadMain, usize)>,
}

pub fn local() -> &'static Local {
    // SAFETY: the pointer is set before the thread runs the runtime, and its target lasts as long as the thread.
    unsafe { &*(arch::thread_pointer() as *const Local) }
}

pub fn thread_local() -> usize {
    local().value.get()
}

pub fn set_thread_local(value: usize) {
    local().value.set(value);
}

/// Maps a thread's memory, and returns the `Local` at its top.
fn map(stack_size: usize, main: Option<(ThreadMain, usize)>) -> Option<&'static Local> {
    let mapping = PLATFORM.reserve(SIGNAL_STACK + stack_size)?.as_ptr() as usize;
    let own_address = mapping + SIGNAL_STACK + stack_size - size_of::<Local>();
    // SAFETY: the address is the aligned end of the fresh mapping, which only its thread unmaps, as it ends.
    unsafe {
        (own_address as *mut Local).write(Local { own_address, value: Cell::new(0), mapping, main });
        Some(&*(own_address as *const Local))
    }
}

impl Local {
    fn mapping_size(&self) -> usize {
        self.own_address + size_of::<Local>() - self.mapping
    }

    fn use_signal_stack(&self) {
        // SAFETY: nothing else uses the bottom of the mapping.
        unsafe { rt_posix::signals::use_stack(self.mapping, SIGNAL_STACK) };
    }
}

/// # Safety
/// The caller is the first thread, and has not done this before.
pub unsafe fn adopt_main() {
    let local = map(size_of::<Local>(), None).unwrap_or_else(|| cannot_reserve(&PLATFORM, "the stack"));
    // SAFETY: the `Local` is this thread's from now on.
    unsafe { arch::set_thread_pointer(local.own_address) };
    local.use_signal_stack();
}

/// # Safety
/// `main` is sound to call on a new thread with `argument`, and the size is a multiple of 16.
pub unsafe fn spawn(stack_size: usize, main: ThreadMain, argument: usize) -> bool {
    let Some(local) = map(stack_size, Some((main, argument))) else { return false };
    let (mapping, size) = (local.mapping, local.mapping_size());
    PLATFORM.advise_large_pages(mapping, size, false);
    // SAFETY: the new thread gets the mapping to itself. If there is none, nothing uses the mapping.
    unsafe {
        let has_started = arch::clone(CLONE_FLAGS as usize, local.own_address, begin) > 0;
        if !has_started {
            syscall!(__NR_munmap, mapping, size);
        }
        has_started
    }
}

pub fn set_signal_mask(mask: u64) {
    // SAFETY: the kernel only reads the mask.
    unsafe { syscall!(__NR_rt_sigprocmask, SIG_SETMASK, &raw const mask, 0, size_of_val(&mask)) };
}

unsafe extern "C" fn begin() -> ! {
    let local = local();
    local.use_signal_stack();
    // SAFETY: the caller of `spawn` vouched for `main`. No handler can run on the mapping once signals are blocked.
    unsafe {
        local.main.inspect(|(main, argument)| main(*argument, local.mapping + SIGNAL_STACK..local.own_address));
        set_signal_mask(u64::MAX);
        arch::unmap_and_exit(local.mapping, local.mapping_size())
    }
}
