//! Descriptors. Each is closed when a child starts, which is how `POSIX_SPAWN_CLOEXEC_DEFAULT` is met.

use std::arch::naked_asm;
use std::ffi::c_void;
use std::mem::zeroed;

use crate::paths::directory;
use crate::translate::*;
use crate::{d, kqueue, l};

const OPEN_FLAGS: Pairs =
    pairs![O_WRONLY, O_RDWR, O_NONBLOCK, O_APPEND, O_SYNC, O_DSYNC, O_NOFOLLOW, O_CREAT, O_TRUNC, O_EXCL, O_DIRECTORY];
const POLL_EVENTS: Pairs = pairs![POLLIN, POLLOUT, POLLERR, POLLHUP, POLLNVAL];

/// Apple passes the optional argument on the stack, and never in the next register.
macro_rules! variadic {
    ($register:literal, $function:ident) => {{
        #[unsafe(naked)]
        unsafe extern "C" fn entry() {
            naked_asm!(concat!("ldr ", $register, ", [sp]"), "b {}", sym $function)
        }
        entry as *const () as usize
    }};
}

pub fn find_variadic(name: &str) -> Option<usize> {
    match name {
        "openat" => Some(variadic!("w3", openat)),
        "fcntl" => Some(variadic!("x2", fcntl)),
        "ioctl" => Some(variadic!("x2", ioctl)),
        _ => None,
    }
}

unsafe extern "C" fn openat(from: i32, path: Text, flags: i32, mode: u32) -> i32 {
    checked(l::openat(directory(from), path, linux_flags("open", flags, OPEN_FLAGS) | l::O_CLOEXEC, mode))
}

unsafe extern "C" fn fcntl(descriptor: i32, request: i32, argument: usize) -> i32 {
    match request {
        d::F_GETFL => match checked(l::fcntl(descriptor, l::F_GETFL)) {
            -1 => -1,
            flags => darwin_flags(flags, OPEN_FLAGS),
        },
        d::F_SETFL => checked(l::fcntl(descriptor, l::F_SETFL, linux_flags("fcntl", argument as i32, OPEN_FLAGS))),
        d::F_DUPFD_CLOEXEC => checked(l::fcntl(descriptor, l::F_DUPFD_CLOEXEC, argument as i32)),
        d::F_FULLFSYNC => checked(l::fsync(descriptor)),
        d::F_NOCACHE => checked(l::fcntl(descriptor, l::F_GETFD)).min(0),
        d::F_SETLK | d::F_SETLKW => {
            let range = &*(argument as *const d::flock);
            let l_type = to_linux("lock", range.l_type.into(), pairs![F_RDLCK, F_WRLCK, F_UNLCK]) as i16;
            let l_whence = to_linux("origin", range.l_whence.into(), pairs![SEEK_SET]) as i16;
            let range = l::flock { l_type, l_whence, l_start: range.l_start, l_len: range.l_len, l_pid: 0 };
            checked(l::fcntl(descriptor, to_linux("request", request, pairs![F_SETLK, F_SETLKW]), &range))
        }
        _ => refuse!("unknown request {request} for fcntl"),
    }
}

unsafe extern "C" fn ioctl(descriptor: i32, request: u64, argument: usize) -> i32 {
    require("ioctl", request == d::FIONREAD);
    checked(l::ioctl(descriptor, l::FIONREAD, argument))
}

fn transfer(bytes: usize, call: impl FnOnce() -> isize) -> isize {
    if bytes > i32::MAX as usize { fail(d::EINVAL) } else { checked(call()) }
}

stand_ins! {
    fn close(descriptor: i32) -> i32 {
        kqueue::forget(descriptor);
        checked(l::close(descriptor))
    }

    fn dup(descriptor: i32) -> i32 {
        checked(l::fcntl(descriptor, l::F_DUPFD_CLOEXEC, 0))
    }

    fn dup2(from: i32, to: i32) -> i32 {
        kqueue::forget(to);
        checked(l::dup3(from, to, l::O_CLOEXEC))
    }

    fn pipe(ends: *mut i32) -> i32 {
        checked(l::pipe2(ends, l::O_CLOEXEC))
    }

    fn read(descriptor: i32, buffer: *mut c_void, bytes: usize) -> isize {
        transfer(bytes, || l::read(descriptor, buffer, bytes))
    }

    fn write(descriptor: i32, buffer: *const c_void, bytes: usize) -> isize {
        transfer(bytes, || l::write(descriptor, buffer, bytes))
    }

    fn pread(descriptor: i32, buffer: *mut c_void, bytes: usize, position: i64) -> isize {
        transfer(bytes, || l::pread(descriptor, buffer, bytes, position))
    }

    fn pwrite(descriptor: i32, buffer: *const c_void, bytes: usize, position: i64) -> isize {
        transfer(bytes, || l::pwrite(descriptor, buffer, bytes, position))
    }

    fn readv(descriptor: i32, vectors: *const l::iovec, count: i32) -> isize {
        checked(l::readv(descriptor, vectors, count))
    }

    fn writev(descriptor: i32, vectors: *const l::iovec, count: i32) -> isize {
        checked(l::writev(descriptor, vectors, count))
    }

    fn lseek(descriptor: i32, offset: i64, whence: i32) -> i64 {
        checked(l::lseek(descriptor, offset, to_linux("origin", whence, pairs![SEEK_SET, SEEK_CUR, SEEK_END])))
    }

    fn ftruncate(descriptor: i32, length: i64) -> i32 {
        checked(l::ftruncate(descriptor, length))
    }

    fn fsync(descriptor: i32) -> i32 {
        checked(l::fsync(descriptor))
    }

    /// It takes only a socket, and a short write fails though it has made progress.
    fn sendfile(file: i32, socket: i32, offset: i64, bytes: &mut i64, headers: usize, flags: i32) -> i32 {
        require("sendfile", headers == 0 && flags == 0 && *bytes > 0);
        let mut status: l::stat = zeroed();
        if l::fstat(socket, &mut status) == 0 && status.st_mode & l::S_IFMT != l::S_IFSOCK {
            return fail(d::ENOTSOCK);
        }
        l::fstat(file, &mut status);
        let wanted = (*bytes).min(status.st_size - offset);
        let sent = checked(l::sendfile(socket, file, &mut { offset }, *bytes as usize)) as i64;
        *bytes = sent.max(0);
        if sent > 0 && sent < wanted { fail(d::EAGAIN) } else { sent.min(0) as i32 }
    }

    fn poll(descriptors: *mut d::pollfd, count: u32, millis: i32) -> i32 {
        let descriptors = std::slice::from_raw_parts_mut(descriptors, count as usize);
        let events = |it: &d::pollfd| linux_flags("poll", it.events.into(), POLL_EVENTS) as i16;
        let mut own: Vec<_> = descriptors.iter().map(|it| l::pollfd { fd: it.fd, events: events(it), revents: 0 }).collect();
        let result = checked(l::poll(own.as_mut_ptr(), count.into(), millis));
        for (descriptor, own) in descriptors.iter_mut().zip(own) {
            descriptor.revents = darwin_flags(own.revents.into(), POLL_EVENTS) as i16;
        }
        result
    }

    /// Only echoing is translated.
    fn tcgetattr(descriptor: i32, settings: &mut d::termios) -> i32 {
        let mut own: l::termios = zeroed();
        let result = checked(l::tcgetattr(descriptor, &mut own));
        *settings = d::termios { c_lflag: darwin_flags(own.c_lflag as i32, pairs![ECHO]) as _, ..zeroed() };
        result
    }

    fn tcsetattr(descriptor: i32, when: i32, settings: &d::termios) -> i32 {
        let mut own: l::termios = zeroed();
        l::tcgetattr(descriptor, &mut own);
        own.c_lflag = own.c_lflag & !l::ECHO | linux_flags("tcsetattr", settings.c_lflag as i32, pairs![ECHO]) as u32;
        checked(l::tcsetattr(descriptor, to_linux("moment", when, pairs![TCSANOW]), &own))
    }
}
