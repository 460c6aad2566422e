//! Clocks, and facts about the machine.

use core::ffi::CStr;
use core::sync::atomic::{AtomicU32, Ordering};

use libc::*;
use rt_posix::error_or;

use crate::mach::{mach_host_self, mach_task_self_};
use crate::threads::rt_kernel_thread_id;

pub const PAGE: usize = 16 << 10;
/// The most that `gethostname` stores, and less than any buffer of the Java half.
const TEXT: usize = 256;

/// Each call of `mach_host_self` takes a reference to the port, so it is called once.
static HOST: AtomicU32 = AtomicU32::new(0);

#[inline(never)]
fn now(clock: u32) -> i64 {
    let mut time = timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call stores one `timespec`.
    unsafe { clock_gettime(clock, &mut time) };
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}

/// This is the clock of HotSpot and of timed waits. `CLOCK_MONOTONIC` would have only microseconds, and would run on
/// while the machine sleeps.
#[unsafe(no_mangle)]
pub extern "C" fn rt_nano_time() -> i64 {
    now(CLOCK_UPTIME_RAW)
}

#[unsafe(no_mangle)]
extern "C" fn rt_wall_clock_nanos() -> i64 {
    now(CLOCK_REALTIME)
}

#[unsafe(no_mangle)]
extern "C" fn rt_process_cpu_time() -> i64 {
    now(CLOCK_PROCESS_CPUTIME_ID)
}

/// The words of a Mach call's answer, or `None` if it fails.
fn words<const N: usize>(ask: impl FnOnce(*mut i32, &mut u32) -> i32) -> Option<[u32; N]> {
    let mut words = [0; N];
    (ask(words.as_mut_ptr().cast(), &mut (N as u32)) == 0).then_some(words)
}

/// Returns the CPU time of the thread with this port, where port 0 is the caller. It is zero if the thread has ended.
#[unsafe(no_mangle)]
extern "C" fn rt_thread_cpu_time(port: u32, only_user: u32) -> i64 {
    if port == 0 && only_user == 0 {
        return now(CLOCK_THREAD_CPUTIME_ID);
    }
    let port = if port == 0 { rt_kernel_thread_id() } else { port };
    // SAFETY: the call stores no more words than it is told.
    let info = words::<10>(|out, count| unsafe { thread_info(port, THREAD_BASIC_INFO as u32, out, count) })
        .unwrap_or_default();
    // The time in user mode is followed by that in the kernel.
    let nanos = |at: usize| (i64::from(info[at]) * 1_000_000 + i64::from(info[at + 1])) * 1000;
    nanos(0) + if only_user == 0 { nanos(2) } else { 0 }
}

/// The size of the process's address space, or -1.
#[unsafe(no_mangle)]
extern "C" fn rt_virtual_size() -> i64 {
    // SAFETY: the call stores no more words than it is told.
    let info = words::<12>(|out, count| unsafe { task_info(mach_task_self_, MACH_TASK_BASIC_INFO, out, count) });
    info.map_or(-1, |[low, high, ..]| i64::from(high) << 32 | i64::from(low))
}

/// Stores the ticks that all processors have been busy, and then those that they have run. Returns 0, or -1.
#[unsafe(no_mangle)]
extern "C" fn rt_processor_ticks(out: &mut [i64; 2]) -> i32 {
    if HOST.load(Ordering::Relaxed) == 0 {
        HOST.store(mach_host_self(), Ordering::Relaxed);
    }
    // SAFETY: the call stores no more words than it is told.
    let ticks =
        words(|out, count| unsafe { host_statistics(HOST.load(Ordering::Relaxed), HOST_CPU_LOAD_INFO, out, count) });
    let Some([user, system, idle, nice]) = ticks.map(|ticks| ticks.map(i64::from)) else { return -1 };
    *out = [user + system + nice, user + system + nice + idle];
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rt_random(buffer: *mut u8, bytes: usize) -> i32 {
    // SAFETY: Java passes a buffer of that many bytes.
    unsafe { arc4random_buf(buffer.cast(), bytes) };
    0
}

#[unsafe(no_mangle)]
extern "C" fn rt_page_size() -> i32 {
    PAGE as i32
}

#[unsafe(no_mangle)]
extern "C" fn rt_processor_count() -> u32 {
    // SAFETY: the call touches no memory.
    unsafe { sysconf(_SC_NPROCESSORS_ONLN) }.max(1) as u32
}

imports! {
    fn rt_load_averages(averages: *mut f64, count: i32) -> i32 = getloadavg(averages, count);
    /// Stores a C string if it fits, and returns its size, or 0.
    fn rt_temporary_folder(buffer: *mut u8, bytes: usize) -> isize = confstr(_CS_DARWIN_USER_TEMP_DIR, buffer, bytes);
}

/// Stores a variable of the kernel, and returns its size. With null it gives the size that it would need.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_kernel_variable(name: *const u8, out: *mut u8, mut bytes: usize) -> isize {
    // SAFETY: the caller passes a C string and that much room.
    error_or(unsafe { call!(sysctlbyname(name, out, &raw mut bytes, 0, 0)) }, bytes as isize)
}

/// As [`rt_kernel_variable`], for a variable that is named by numbers.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_kernel_table(name: *const i32, count: u32, out: *mut u8, mut bytes: usize) -> isize {
    // SAFETY: Java passes that many numbers and that much room.
    error_or(unsafe { call!(sysctl(name, count, out, &raw mut bytes, 0, 0)) }, bytes as isize)
}

/// A variable of the kernel that is an unsigned number of four or eight bytes.
pub fn kernel_number(name: &CStr) -> Option<u64> {
    let mut bytes = [0; size_of::<u64>()];
    // SAFETY: the name is a C string, and the size is the array's.
    let size = unsafe { rt_kernel_variable(name.as_ptr().cast(), bytes.as_mut_ptr(), bytes.len()) };
    (size > 0).then(|| u64::from_le_bytes(bytes))
}

/// Stores the version of macOS, which HotSpot gives in place of the kernel's.
#[unsafe(no_mangle)]
extern "C" fn rt_kernel_release(out: &mut [u8; TEXT]) {
    out.fill(0);
    // SAFETY: the name is a C string, and the last byte stays zero.
    unsafe { rt_kernel_variable(c"kern.osproductversion".as_ptr().cast(), out.as_mut_ptr(), TEXT - 1) };
}

#[unsafe(no_mangle)]
extern "C" fn rt_host_name(out: &mut [u8; TEXT]) {
    out.fill(0);
    // SAFETY: the size is the array's.
    unsafe { gethostname(out.as_mut_ptr().cast(), TEXT) };
}
