//! POSIX's functions, constants and structures as system calls, for a kernel that keeps those stable, as Linux does.

use core::arch::asm;
use core::ffi::{c_char, c_void};

pub use linux_raw_sys::errno::*;
pub use linux_raw_sys::general::*;
pub use linux_raw_sys::ioctl::{FIONREAD, TCGETS, TCSETS};

/// The type of signal numbers, error numbers and flags.
pub type Int = u32;

/// Room for a `pthread_attr_t` on either ISA.
pub type Attributes = [usize; 8];
pub const PTHREAD_CREATE_DETACHED: i32 = 1;

// What the feature `pthreads` calls in the C library. The `libc` crate is empty for Rust's targets without a system.
unsafe extern "C" {
    pub fn dlsym(library: usize, name: *const c_char) -> usize;
    pub fn pthread_attr_init(attributes: *mut Attributes) -> i32;
    pub fn pthread_attr_destroy(attributes: *mut Attributes) -> i32;
    pub fn pthread_attr_setstacksize(attributes: *mut Attributes, bytes: usize) -> i32;
    pub fn pthread_attr_setdetachstate(attributes: *mut Attributes, state: i32) -> i32;
    pub fn pthread_create(
        thread: &mut usize,
        attributes: *const Attributes,
        entry: extern "C" fn(*mut c_void) -> *mut c_void,
        argument: *mut c_void,
    ) -> i32;
    pub fn pthread_key_create(key: &mut u32, destructor: Option<unsafe extern "C" fn(*mut c_void)>) -> i32;
    pub fn pthread_getspecific(key: u32) -> *mut c_void;
    pub fn pthread_setspecific(key: u32, value: *const c_void) -> i32;
}

/// The system calls by their names in POSIX, and by the kernel's own names.
pub mod numbers {
    pub use linux_raw_sys::general::{
        __NR_bind as bind, __NR_connect as connect, __NR_dup as dup, __NR_fchmod as fchmod, __NR_fchmodat as fchmodat,
        __NR_fchown as fchown, __NR_fchownat as fchownat, __NR_fcntl as fcntl, __NR_fsync as fsync,
        __NR_ftruncate as ftruncate, __NR_getegid as getegid, __NR_geteuid as geteuid, __NR_getgid as getgid,
        __NR_getgroups as getgroups, __NR_getpeername as getpeername, __NR_getpid as getpid, __NR_getppid as getppid,
        __NR_getsockname as getsockname, __NR_getsockopt as getsockopt, __NR_getuid as getuid, __NR_ioctl as ioctl,
        __NR_kill as kill, __NR_listen as listen, __NR_lseek as lseek, __NR_madvise as madvise,
        __NR_mincore as mincore, __NR_mmap as mmap, __NR_msync as msync, __NR_munmap as munmap, __NR_pread64 as pread,
        __NR_pwrite64 as pwrite, __NR_read as read, __NR_readv as readv, __NR_recvfrom as recvfrom,
        __NR_renameat as renameat, __NR_sched_yield as sched_yield, __NR_sendto as sendto,
        __NR_setsockopt as setsockopt, __NR_shutdown as shutdown, __NR_sigaltstack as sigaltstack,
        __NR_unlinkat as unlinkat, __NR_write as write, __NR_writev as writev, *,
    };
}

/// `call!(read(descriptor, buffer, length))` returns the kernel's result: a value, or a negative `errno`. A semicolon
/// precedes an argument that is variadic in C.
#[macro_export]
macro_rules! call {
    ($function:ident($($value:expr),* $(; $variadic:expr)?)) => {
        $crate::bindings::syscall($crate::bindings::numbers::$function, [$($value as usize,)* $($variadic as usize)?])
    };
}

/// # Safety
/// The system call must be sound with these arguments.
#[inline(always)]
pub unsafe fn syscall<const N: usize>(number: u32, arguments: [usize; N]) -> isize {
    let [a, b, c, d, e, f] = core::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
    let result;
    // SAFETY: the kernel changes only the registers that are named as outputs.
    unsafe {
        #[cfg(target_arch = "aarch64")]
        asm!("svc 0", in("x8") number as usize, inlateout("x0") a => result, in("x1") b, in("x2") c, in("x3") d,
            in("x4") e, in("x5") f, options(nostack));
        #[cfg(target_arch = "x86_64")]
        asm!("syscall", inlateout("rax") number as isize => result, in("rdi") a, in("rsi") b, in("rdx") c,
            in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack));
    }
    result
}

pub fn get_terminal(descriptor: i32, settings: &mut termios) -> isize {
    // SAFETY: the call stores one `termios`.
    unsafe { call!(ioctl(descriptor, TCGETS; &raw mut *settings)) }
}

pub fn set_terminal(descriptor: i32, settings: &termios) -> isize {
    // SAFETY: the call reads one `termios`.
    unsafe { call!(ioctl(descriptor, TCSETS; &raw const *settings)) }
}

/// A system call has no `errno` to preserve.
pub fn keeping_errno<T>(work: impl FnOnce() -> T) -> T {
    work()
}
