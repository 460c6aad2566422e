//! Waiting for descriptors. A negative timeout has no end.

use core::ptr::null_mut;

use crate::layouts::{Blank, Event, Time};
use crate::shared::{opening, uninterrupted};

/// The kernel refuses a very long timeout, and a wait may end early.
fn bounded(millis: i64) -> i32 {
    millis.clamp(-1, i32::MAX.into()) as i32
}

fn timeout(millis: i64) -> Option<Time> {
    let millis = i64::from(bounded(millis));
    (millis >= 0).then_some(Time { seconds: millis / 1000, nanos: millis % 1000 * 1_000_000 })
}

imports! {
    fn rt_poll(descriptors: *mut u8, count: u32, millis: i64) -> i32 = poll(descriptors, count, bounded(millis));
    fn rt_queue_create() -> i32 = kqueue() via opening;
    fn rt_queue_wait(queue: i32, events: *mut Event, count: i32, millis: i64) -> i32
        = kevent(queue, None, 0, events, count, timeout(millis).as_ref());
}

#[unsafe(no_mangle)]
extern "C" fn rt_queue_change(queue: i32, descriptor: i32, filter: i32, flags: u32) -> i32 {
    let change =
        Event { descriptor: descriptor as usize, filter: filter as i16, flags: flags as u16, ..Event::blank() };
    // SAFETY: the call reads one change, and has no room for events.
    uninterrupted(|| unsafe { call!(kevent(queue, Some(&change), 1, null_mut(), 0, None)) }) as i32
}
