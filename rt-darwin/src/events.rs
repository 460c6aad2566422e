//! Waiting for descriptors. A negative timeout means no limit.

use core::ptr::{null, null_mut};

use libc::{kevent, timespec};
use rt_posix::{opening, uninterrupted};

/// The kernel refuses a very long timeout. Shortening it is safe, because callers expect that a wait may end early.
fn bounded(millis: i64) -> i32 {
    millis.clamp(-1, i32::MAX.into()) as i32
}

fn timeout(millis: i64) -> Option<timespec> {
    let millis = i64::from(bounded(millis));
    (millis >= 0).then_some(timespec { tv_sec: millis / 1000, tv_nsec: millis % 1000 * 1_000_000 })
}

imports! {
    fn rt_poll(descriptors: *mut u8, count: u32, millis: i64) -> i32 = poll(descriptors, count, bounded(millis));
    fn rt_queue_create() -> i32 = kqueue() via opening;
    fn rt_queue_wait(queue: i32, events: *mut kevent, count: i32, millis: i64) -> i32
        = kevent(queue, 0, 0, events, count, timeout(millis).as_ref().map_or(null(), core::ptr::from_ref));
}

#[unsafe(no_mangle)]
extern "C" fn rt_queue_change(queue: i32, descriptor: i32, filter: i32, flags: u32) -> i32 {
    let change = kevent {
        ident: descriptor as usize,
        filter: filter as i16,
        flags: flags as u16,
        fflags: 0,
        data: 0,
        udata: null_mut(),
    };
    // SAFETY: the call reads one change, and has no room for events.
    uninterrupted(|| unsafe { call!(kevent(queue, &raw const change, 1, 0, 0, 0)) }) as i32
}
