//! Waiting for descriptors, and watching directories.

use linux_raw_sys::general::{
    __kernel_timespec as Timespec, EFD_CLOEXEC, EPOLL_CLOEXEC, IN_CLOEXEC, epoll_event, pollfd,
};

use rt_posix::opening;

/// A negative timeout means no limit.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_poll(descriptors: *mut pollfd, count: u32, millis: i64) -> i32 {
    let mut timeout = Timespec { tv_sec: millis / 1000, tv_nsec: millis % 1000 * 1_000_000 };
    let timeout = if millis < 0 { core::ptr::null_mut() } else { &raw mut timeout };
    // SAFETY: Java passes that many descriptors, and the timeout is null or a local.
    unsafe { syscall!(__NR_ppoll, descriptors, count, timeout, 0, 0) as i32 }
}

/// `operation` is one of `EPOLL_CTL_*`. Events come back with the descriptor as their data.
#[unsafe(no_mangle)]
extern "C" fn rt_epoll_control(epoll: i32, operation: i32, descriptor: i32, events: u32) -> i32 {
    let event = epoll_event { events, data: descriptor as u64 };
    // SAFETY: the call reads one `epoll_event`.
    unsafe { syscall!(__NR_epoll_ctl, epoll, operation, descriptor, &raw const event) as i32 }
}

/// An event's data is its last eight bytes, and x86-64 has no padding before them.
#[unsafe(no_mangle)]
extern "C" fn rt_epoll_event_size() -> i32 {
    size_of::<epoll_event>() as i32
}

imports! {
    fn rt_epoll_create() -> i32 = __NR_epoll_create1(EPOLL_CLOEXEC) via opening;
    fn rt_epoll_wait(epoll: i32, events: *mut epoll_event, count: i32, millis: i32) -> i32
        = __NR_epoll_pwait(epoll, events, count, millis, 0, 0);
    fn rt_event_create() -> i32 = __NR_eventfd2(0, EFD_CLOEXEC) via opening;

    fn rt_watcher_create() -> i32 = __NR_inotify_init1(IN_CLOEXEC) via opening;
    fn rt_watch(watcher: i32, path: *const u8, events: u32) -> i32 = __NR_inotify_add_watch(watcher, path, events);
    fn rt_unwatch(watcher: i32, watch: i32) -> i32 = __NR_inotify_rm_watch(watcher, watch);

    /// The calling thread's id in the kernel.
    fn rt_kernel_thread_id() -> i32 = __NR_gettid();
}
