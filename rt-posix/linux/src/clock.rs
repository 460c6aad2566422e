//! Clocks, read through the kernel's vDSO where it has the function.

use core::ffi::CStr;
use core::sync::atomic::{AtomicUsize, Ordering};

use linux_raw_sys::auxvec::AT_SYSINFO_EHDR;
use linux_raw_sys::general::{
    __kernel_timespec as Timespec, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_REALTIME,
};

use crate::{arch, start, vdso};

const NANOS_PER_SECOND: i64 = 1_000_000_000;

type GetTime = unsafe extern "C" fn(u32, *mut Timespec) -> i32;

/// A [`GetTime`], or zero before the first use.
static GET_TIME: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" fn get_time_from_kernel(clock: u32, time: *mut Timespec) -> i32 {
    // SAFETY: the caller passes room for the result.
    unsafe { syscall!(__NR_clock_gettime, clock, time) as i32 }
}

fn vdso_function(name: &CStr) -> Option<usize> {
    let start = start::auxiliary(AT_SYSINFO_EHDR).filter(|&start| start != 0)?;
    // SAFETY: the kernel maps a well-formed shared object there.
    unsafe { vdso::find(start, name) }
}

#[inline(never)]
fn now(clock: u32) -> i64 {
    let mut function = GET_TIME.load(Ordering::Relaxed);
    if function == 0 {
        function = vdso_function(arch::VDSO_CLOCK_GETTIME).unwrap_or(get_time_from_kernel as *const () as usize);
        GET_TIME.store(function, Ordering::Relaxed);
    }
    let mut time = Timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: either function is a `GetTime`, and `time` is room for its result.
    unsafe { core::mem::transmute::<usize, GetTime>(function)(clock, &mut time) };
    time.tv_sec * NANOS_PER_SECOND + time.tv_nsec
}

#[unsafe(no_mangle)]
pub extern "C" fn rt_nano_time() -> i64 {
    now(CLOCK_MONOTONIC)
}

#[unsafe(no_mangle)]
extern "C" fn rt_wall_clock_nanos() -> i64 {
    now(CLOCK_REALTIME)
}

#[unsafe(no_mangle)]
extern "C" fn rt_process_cpu_time() -> i64 {
    now(CLOCK_PROCESS_CPUTIME_ID)
}

/// Returns the CPU time of the thread with this kernel id, where 0 is the caller. It is zero if the thread has ended.
#[unsafe(no_mangle)]
extern "C" fn rt_thread_cpu_time(thread: u32, only_user: u32) -> i64 {
    // The kernel names a thread's clock by the complement of the thread's id, above three bits of flags.
    const OF_ONE_THREAD: u32 = 4;
    const USER_TIME: u32 = 1;
    const SCHEDULED_TIME: u32 = 2;
    now(!thread << 3 | OF_ONE_THREAD | if only_user != 0 { USER_TIME } else { SCHEDULED_TIME })
}
