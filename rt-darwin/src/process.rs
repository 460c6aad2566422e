//! Starting programs with `posix_spawn`, and waiting for them.

use alloc::vec::Vec;
use core::ffi::CStr;
use core::ptr::null_mut;
use core::sync::atomic::AtomicU32;

use libc::*;
use rt_core::Platform;
use rt_posix::process::{Command, STANDARD_STREAMS};
use rt_posix::{opening, uninterrupted};

use crate::PLATFORM;

const STOPPED_POLL_NANOS: u64 = 50_000_000;

/// Returns the new process's id, once it runs the program.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_spawn(command: &Command) -> i32 {
    // SAFETY: Java passes a well-formed command, and the copies are this function's own.
    unsafe {
        // One stream's source may have another's number, so all three are first copied to higher numbers.
        let copy = |source| opening(|| call!(fcntl(source, F_DUPFD_CLOEXEC; STANDARD_STREAMS))) as i32;
        let sources = command.streams.map(copy);
        let result = sources.into_iter().find(|&source| source < 0).unwrap_or_else(|| spawn(command, sources));
        sources.into_iter().filter(|&source| source >= 0).for_each(|source| _ = close(source));
        result
    }
}

/// The child gets no descriptor but its three streams, and no signal is blocked in it.
///
/// # Safety
/// The command is well formed.
unsafe fn spawn(command: &Command, sources: [i32; 3]) -> i32 {
    let (mut actions, mut attributes, mut process) = (null_mut(), null_mut(), 0);
    // SAFETY: the caller's contract. Each call refuses a null handle, which is what a failed `init` call leaves.
    unsafe {
        let errors = [
            posix_spawn_file_actions_init(&mut actions),
            posix_spawnattr_init(&mut attributes),
            posix_spawnattr_setflags(&mut attributes, (POSIX_SPAWN_CLOEXEC_DEFAULT | POSIX_SPAWN_SETSIGMASK) as i16),
            posix_spawnattr_setsigmask(&mut attributes, &0),
            posix_spawn_file_actions_adddup2(&mut actions, sources[0], 0),
            posix_spawn_file_actions_adddup2(&mut actions, sources[1], 1),
            posix_spawn_file_actions_adddup2(&mut actions, sources[2], 2),
            command
                .directory
                .as_ref()
                .map_or(0, |_| posix_spawn_file_actions_addchdir_np(&mut actions, command.directory.cast())),
        ];
        let error = errors.into_iter().find(|&error| error != 0).unwrap_or_else(|| {
            command.search(|file, arguments| {
                let file = anchored(file, command.directory);
                let (arguments, environment) = (arguments.cast(), command.environment.cast());
                posix_spawn(&mut process, file.as_ptr().cast(), &actions, &attributes, arguments, environment)
            })
        });
        posix_spawnattr_destroy(&mut attributes);
        posix_spawn_file_actions_destroy(&mut actions);
        if error == 0 { process } else { -error }
    }
}

/// Returns a file's path as a C string, made absolute if the child changes its directory. With a relative path, macOS
/// would start the program and yet report `ENOENT`.
///
/// # Safety
/// Both are C strings, or the directory is null.
unsafe fn anchored(file: *const u8, directory: *const u8) -> Vec<u8> {
    let mut own = [0; PATH_MAX as usize];
    // SAFETY: the caller's contract. `getcwd` gives null or a C string in the buffer.
    unsafe {
        let mut path = CStr::from_ptr(file.cast()).to_bytes_with_nul().to_vec();
        for parent in [directory, getcwd(own.as_mut_ptr(), own.len()).cast()].into_iter().take_while(|it| !it.is_null())
        {
            if !matches!(path[0], b'/' | 0) {
                path = [CStr::from_ptr(parent.cast()).to_bytes(), b"/", &path].concat();
            }
        }
        path
    }
}

#[unsafe(no_mangle)]
extern "C" fn rt_wait_process(process: u32, reaps: u32) -> i32 {
    let options = if reaps != 0 { WEXITED } else { WEXITED | WNOWAIT };
    // SAFETY: zeros are a valid `siginfo_t`.
    let mut info: siginfo_t = unsafe { core::mem::zeroed() };
    loop {
        // SAFETY: the call stores one `siginfo_t`.
        if let error @ ..0 = uninterrupted(|| unsafe { call!(waitid(P_PID, process, &raw mut info, options)) }) {
            return error as i32;
        }
        match info.si_code {
            // The status has more bits of the exit code than other systems keep.
            CLD_EXITED => return info.si_status & 0xff,
            CLD_KILLED | CLD_DUMPED => return 128 + info.si_status,
            // macOS may report a child that has merely stopped, again and again.
            _ => PLATFORM.wait(&AtomicU32::new(0), 0, Some(STOPPED_POLL_NANOS)),
        }
    }
}
