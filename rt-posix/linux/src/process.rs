//! Starting programs, and waiting for them.
//!
//! The child shares this process's memory until it executes the program, as after `vfork`, so that starting one costs
//! the same whatever the heap's size. It reports a failure through a pipe, because QEMU makes such a child a copy.

use core::ffi::CStr;
use core::mem::{MaybeUninit, offset_of};

use linux_raw_sys::general::{
    _NSIG, AT_FDCWD, CLD_EXITED, CLONE_SETTLS, CLONE_VFORK, CLONE_VM, F_DUPFD_CLOEXEC, O_CLOEXEC, O_RDONLY, P_PID,
    RLIMIT_NOFILE, SIG_SETMASK, SIGCHLD, WEXITED, WNOWAIT, linux_dirent64, siginfo_t,
};
use rt_core::options::parse_number;

use crate::{arch, system};
use rt_posix::process::{Command, STANDARD_STREAMS};
use rt_posix::{opening, uninterrupted};

const SIG_IGN: usize = 1;

/// The child's stack, and above it what its thread pointer points at.
#[repr(C, align(16))]
struct Child<'a> {
    stack: MaybeUninit<[u8; 4096]>,
    launch: Launch<'a>,
}

#[repr(C)]
struct Launch<'a> {
    /// x86-64 reads its thread pointer from here.
    own_address: usize,
    command: &'a Command,
    report: i32,
}

/// Returns the new process's id, once it runs the program.
///
/// # Safety
/// The command is well formed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rt_spawn(command: &Command) -> i32 {
    let mut pipe = [0i32; 2];
    // SAFETY: the call stores two descriptors.
    if let error @ ..0 = opening(|| unsafe { syscall!(__NR_pipe2, &raw mut pipe, O_CLOEXEC) }) {
        return error as i32;
    }
    let launch = Launch { own_address: 0, command, report: pipe[1] };
    let memory = &mut Child { stack: MaybeUninit::uninit(), launch };
    let top = core::ptr::from_mut(memory).addr() + offset_of!(Child, launch);
    memory.launch.own_address = top;
    core::ptr::from_mut(memory).expose_provenance();
    let (all, mut blocked, mut errno) = (u64::MAX, 0u64, 0i32);
    // SAFETY: this thread sleeps for as long as the child uses its memory, and no handler of ours can run in the child,
    // which starts with every signal blocked. The other calls use locals of the right size.
    let child = unsafe {
        syscall!(__NR_rt_sigprocmask, SIG_SETMASK, &raw const all, &raw mut blocked, size_of::<u64>());
        let child = arch::clone((CLONE_VM | CLONE_VFORK | CLONE_SETTLS | SIGCHLD) as usize, top, run_child) as i32;
        syscall!(__NR_rt_sigprocmask, SIG_SETMASK, &raw const blocked, 0, size_of::<u64>());
        syscall!(__NR_close, pipe[1]);
        uninterrupted(|| syscall!(__NR_read, pipe[0], &raw mut errno, size_of::<i32>()));
        syscall!(__NR_close, pipe[0]);
        child
    };
    if errno != 0 {
        rt_wait_process(child, 1);
        return -errno;
    }
    child
}

unsafe extern "C" fn run_child() -> ! {
    // SAFETY: `rt_spawn` passes its `Launch`, and Java a well-formed command. Descriptors, handlers and the working
    // directory are the child's own.
    unsafe {
        let Launch { command, report, .. } = *(arch::thread_pointer() as *const Launch);
        let report = syscall!(__NR_fcntl, report, F_DUPFD_CLOEXEC, STANDARD_STREAMS).max(report as isize);
        let errno = match prepare(command, report as i32) {
            Ok(()) => {
                command.search(|file, arguments| -syscall!(__NR_execve, file, arguments, command.environment) as u32)
            }
            Err(errno) => errno,
        };
        syscall!(__NR_write, report, &raw const errno, size_of::<u32>());
        loop {
            syscall!(__NR_exit, 127);
        }
    }
}

fn checked(result: isize) -> Result<isize, u32> {
    if result < 0 { Err(-result as u32) } else { Ok(result) }
}

/// # Safety
/// This is the child.
unsafe fn prepare(command: &Command, report: i32) -> Result<(), u32> {
    // SAFETY: the descriptors that these replace and close are the child's own, and the directory is a C string.
    unsafe {
        // One stream's source may have another stream's number, so all three are first copied to higher numbers.
        let sources = command.streams.map(|source| syscall!(__NR_fcntl, source, F_DUPFD_CLOEXEC, STANDARD_STREAMS));
        for (stream, source) in sources.into_iter().enumerate() {
            checked(syscall!(__NR_dup3, checked(source)?, stream, 0))?;
        }
        close_all_but(report);
        if !command.directory.is_null() {
            checked(syscall!(__NR_chdir, command.directory))?;
        }
        restore_signals();
    }
    Ok(())
}

/// Closes every descriptor but the standard streams and one above them.
///
/// # Safety
/// This is the child.
unsafe fn close_all_but(kept: i32) {
    // SAFETY: no call touches memory, and the descriptors are the child's own.
    unsafe {
        let close_range = |first: i32, last: i32| first > last || syscall!(__NR_close_range, first, last, 0) == 0;
        // Linux has had the call since 5.9.
        if close_range(STANDARD_STREAMS, kept - 1) && close_range(kept + 1, i32::MAX) {
            return;
        }
        let close = |descriptor: i32| {
            if descriptor >= STANDARD_STREAMS && descriptor != kept {
                syscall!(__NR_close, descriptor);
            }
        };
        // The limit may be a billion, so trying each number is the last resort.
        if for_each_descriptor(close).is_none() {
            (0..system::limit(RLIMIT_NOFILE).rlim_cur.min(i32::MAX as u64) as i32).for_each(close);
        }
    }
}

/// Visits the descriptors that `/proc` lists, or returns `None` if it cannot be read. The folder's own descriptor stays
/// open until `execve`.
fn for_each_descriptor(visit: impl Fn(i32)) -> Option<()> {
    const LENGTH: usize = offset_of!(linux_dirent64, d_reclen);
    const NAME: usize = offset_of!(linux_dirent64, d_name);
    // SAFETY: the path is a C string.
    let folder = unsafe { syscall!(__NR_openat, AT_FDCWD, c"/proc/self/fd".as_ptr(), O_RDONLY | O_CLOEXEC) };
    let mut buffer = [0u8; 512];
    loop {
        // SAFETY: the kernel writes no more than the buffer's length. If the folder did not open, the call fails.
        let filled = unsafe { syscall!(__NR_getdents64, folder, buffer.as_mut_ptr(), buffer.len()) };
        let mut entries = buffer.get(..checked(filled).ok()? as usize)?;
        if entries.is_empty() {
            return Some(());
        }
        while let Some(length) = entries.get(LENGTH..).and_then(<[u8]>::first_chunk) {
            let name = CStr::from_bytes_until_nul(entries.get(NAME..)?).ok()?;
            if let Some(descriptor) = parse_number(name.to_bytes()).filter(|&number| number != folder as usize) {
                visit(descriptor as i32);
            }
            entries = entries.get(u16::from_ne_bytes(*length).into()..)?;
        }
    }
}

/// Removes the runtime's handlers and unblocks every signal. A signal that is ignored stays ignored.
///
/// # Safety
/// This is the child.
unsafe fn restore_signals() {
    let (default, none) = ([0usize; 4], 0u64);
    // SAFETY: each pointer is to a local of the size that the call uses.
    unsafe {
        for signal in 1.._NSIG {
            let mut action = default;
            syscall!(__NR_rt_sigaction, signal, 0, &raw mut action, size_of::<u64>());
            if action[0] > SIG_IGN {
                syscall!(__NR_rt_sigaction, signal, &raw const default, 0, size_of::<u64>());
            }
        }
        syscall!(__NR_rt_sigprocmask, SIG_SETMASK, &raw const none, 0, size_of::<u64>());
    }
}

/// Waits for a child to end, and returns its exit code, or 128 plus the signal that killed it. If `reaps` is zero, the
/// child can be waited for again.
#[unsafe(no_mangle)]
pub extern "C" fn rt_wait_process(process: i32, reaps: u32) -> i32 {
    let mut info = MaybeUninit::<siginfo_t>::zeroed();
    let options = if reaps != 0 { WEXITED } else { WEXITED | WNOWAIT };
    // SAFETY: the call stores one `siginfo_t`, which holds only integers and began as zeros.
    unsafe {
        if let error @ ..0 = uninterrupted(|| syscall!(__NR_waitid, P_PID, process, info.as_mut_ptr(), options, 0)) {
            return error as i32;
        }
        let info = info.assume_init().__bindgen_anon_1.__bindgen_anon_1;
        info._sifields._sigchld._status + if info.si_code == CLD_EXITED as i32 { 0 } else { 128 }
    }
}
