//! Starting Linux's programs, and the table of processes.

use std::fs;
use std::mem::zeroed;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;

use crate::signals::{SIGNALS, linux_mask};
use crate::translate::*;
use crate::{d, l};

pub struct Actions {
    own: l::posix_spawn_file_actions_t,
    changes_directory: bool,
}

#[derive(Default)]
pub struct Attributes {
    flags: i32,
    mask: d::sigset_t,
}

/// `kinfo_proc` of `<sys/sysctl.h>`, which the `libc` crate lacks.
#[repr(C)]
struct Process {
    started: d::timeval,
    pointers: [usize; 2],
    flags: i32,
    state: i8,
    id: i32,
    rest_of_extern_proc: [u8; 252],
    more_pointers: [usize; 2],
    pcred: [u64; 13],
    references: i32,
    user: u32,
    groups: [u32; 17],
    vmspace: [u64; 8],
    parent: i32,
    rest_of_eproc: [u8; 84],
}

const _: () = assert!(size_of::<Process>() == 648);

fn numbers_in(folder: &str) -> Vec<i32> {
    fs::read_dir(folder).into_iter().flatten().filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok()).collect()
}

pub unsafe fn keep_descriptors_from_children() {
    numbers_in("/proc/self/fd").into_iter().for_each(|descriptor| _ = l::fcntl(descriptor, l::F_SETFD, l::FD_CLOEXEC));
}

/// The record of one process, or of all.
pub unsafe fn table(only: Option<i32>) -> Vec<u8> {
    let boot = crate::system::figures("/proc/stat", "btime")[0] as i64;
    let record = |id: i32| {
        // QEMU makes up the process's own file, but not its thread's.
        let text = fs::read_to_string(format!("/proc/{id}/task/{id}/stat")).ok()?;
        let fields: Vec<i64> = text.rsplit(')').next()?.split_whitespace().map(|it| it.parse().unwrap_or(0)).collect();
        let mut process: Process = zeroed();
        (process.started.tv_sec, process.started.tv_usec) = (boot + fields[19] / 100, fields[19] as i32 % 100 * 10_000);
        (process.id, process.parent) = (id, fields[1] as i32);
        process.user = fs::metadata(format!("/proc/{id}")).ok()?.uid();
        Some(std::slice::from_raw_parts((&raw const process).cast::<u8>(), size_of::<Process>()).to_vec())
    };
    only.map_or_else(|| numbers_in("/proc"), |id| vec![id]).into_iter().filter_map(record).flatten().collect()
}

/// As `KERN_PROCARGS2` has them.
pub fn arguments(id: i32) -> Option<Vec<u8>> {
    let mut executable = fs::read_link(format!("/proc/{id}/exe")).ok()?.into_os_string().into_vec();
    let mut words = fs::read(format!("/proc/{id}/cmdline")).ok()?;
    if id as u32 == std::process::id() {
        // The image takes the loader's place.
        words.drain(..=words.iter().position(|&byte| byte == 0)?);
        executable = words.split(|&byte| byte == 0).next()?.into();
    }
    let count = words.iter().filter(|&&byte| byte == 0).count() as i32;
    Some([&count.to_ne_bytes()[..], &executable, &[0; 3], &words, b"PATH=/bin\0"].concat())
}

stand_ins! {
    fn posix_spawn_file_actions_init(actions: &mut Option<Box<Actions>>) -> i32 {
        let mut new = Box::new(Actions { own: zeroed(), changes_directory: false });
        l::posix_spawn_file_actions_init(&mut new.own);
        (&raw mut *actions).write(Some(new));
        0
    }

    fn posix_spawn_file_actions_destroy(actions: &mut Option<Box<Actions>>) -> i32 {
        actions.take().map_or(d::EINVAL, |mut actions| l::posix_spawn_file_actions_destroy(&mut actions.own))
    }

    fn posix_spawn_file_actions_adddup2(actions: &mut &mut Actions, from: i32, to: i32) -> i32 {
        darwin_error(l::posix_spawn_file_actions_adddup2(&mut actions.own, from, to))
    }

    fn posix_spawn_file_actions_addchdir_np(actions: &mut &mut Actions, path: Text) -> i32 {
        actions.changes_directory = true;
        darwin_error(l::posix_spawn_file_actions_addchdir_np(&mut actions.own, path))
    }

    fn posix_spawnattr_init(attributes: *mut Option<Box<Attributes>>) -> i32 {
        attributes.write(Some(Box::default()));
        0
    }

    fn posix_spawnattr_destroy(attributes: &mut Option<Box<Attributes>>) -> i32 {
        attributes.take().map_or(d::EINVAL, |_| 0)
    }

    fn posix_spawnattr_setflags(attributes: &mut &mut Attributes, flags: i16) -> i32 {
        attributes.flags = flags.into();
        0
    }

    fn posix_spawnattr_setsigmask(attributes: &mut &mut Attributes, mask: &d::sigset_t) -> i32 {
        attributes.mask = *mask;
        0
    }

    fn posix_spawn(
        process: &mut i32, file: Text, actions: &&Actions, attributes: &&Attributes, arguments: *const *mut u8,
        environment: *const *mut u8,
    ) -> i32 {
        require("posix_spawn", attributes.flags == d::POSIX_SPAWN_CLOEXEC_DEFAULT | d::POSIX_SPAWN_SETSIGMASK);
        require("a relative program in another directory", !actions.changes_directory || matches!(*file, b'/' | 0));
        let mut own = zeroed();
        l::posix_spawnattr_init(&mut own);
        l::posix_spawnattr_setflags(&mut own, l::POSIX_SPAWN_SETSIGMASK as i16);
        l::posix_spawnattr_setsigmask(&mut own, &linux_mask(attributes.mask));
        darwin_error(l::posix_spawn(process, file, &actions.own, &own, arguments, environment))
    }

    fn waitid(kind: d::idtype_t, process: u32, info: &mut d::siginfo_t, options: i32) -> i32 {
        require("waitid", kind == d::P_PID);
        let mut own: l::siginfo_t = zeroed();
        if checked(l::waitid(l::P_PID, process, &mut own, linux_flags("waitid", options, pairs![WEXITED, WNOWAIT]))) == -1 {
            return -1;
        }
        info.si_code = to_darwin("end of a child", own.si_code, pairs![CLD_EXITED, CLD_KILLED, CLD_DUMPED]);
        let has_exited = own.si_code == l::CLD_EXITED;
        info.si_status = if has_exited { own.si_status() } else { to_darwin("signal", own.si_status(), SIGNALS) };
        0
    }

    fn getpid() -> i32 {
        l::getpid()
    }

    fn getppid() -> i32 {
        l::getppid()
    }

    fn _exit(code: i32) -> ! {
        l::_exit(code)
    }
}
