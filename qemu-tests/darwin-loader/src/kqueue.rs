//! kqueue over epoll. A queue is an epoll that watches one epoll for each filter, since the filters of a descriptor
//! are independent.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::translate::*;
use crate::{d, l};

const FILTERS: [(i16, i32); 2] = [(d::EVFILT_READ, l::EPOLLIN), (d::EVFILT_WRITE, l::EPOLLOUT)];
/// The kernel refuses more.
const MOST_SECONDS: i64 = 100_000_000;

/// By queue, the epoll of each filter. It is held for each change and each harvest.
static QUEUES: Mutex<BTreeMap<i32, [i32; 2]>> = Mutex::new(BTreeMap::new());

unsafe fn control(poll: i32, operation: i32, descriptor: i32, events: i32, flags: u16) -> i32 {
    let mut event = l::epoll_event { events: events as u32, u64: u64::from(flags) << 32 | descriptor as u64 };
    l::epoll_ctl(poll, operation, descriptor, &mut event)
}

/// Closing a descriptor removes its events, even if its file stays open under another number.
pub unsafe fn forget(descriptor: i32) {
    let mut queues = QUEUES.lock().unwrap();
    queues.remove(&descriptor).into_iter().flatten().for_each(|poll| _ = l::close(poll));
    queues.values().flatten().for_each(|&poll| _ = control(poll, l::EPOLL_CTL_DEL, descriptor, 0, 0));
}

unsafe fn change(polls: [i32; 2], change: d::kevent) -> i32 {
    let d::kevent { ident, filter, flags, fflags, .. } = change;
    let index =
        FILTERS.iter().position(|known| known.0 == filter).unwrap_or_else(|| refuse!("unknown filter {filter}"));
    let (poll, descriptor) = (polls[index], ident as i32);
    if flags == d::EV_DELETE {
        return checked(control(poll, l::EPOLL_CTL_DEL, descriptor, 0, 0));
    }
    require("kevent", flags & !(d::EV_ONESHOT | d::EV_CLEAR) == d::EV_ADD && fflags == 0);
    let events = FILTERS[index].1 | if flags & d::EV_CLEAR != 0 { l::EPOLLET } else { 0 };
    match control(poll, l::EPOLL_CTL_ADD, descriptor, events, flags) {
        -1 if linux_errno() == l::EEXIST => checked(control(poll, l::EPOLL_CTL_MOD, descriptor, events, flags)),
        result => checked(result),
    }
}

/// Takes the events that are ready.
unsafe fn harvest(polls: [i32; 2], out: *mut d::kevent, room: usize) -> usize {
    let (mut ready, mut count) = (vec![l::epoll_event { events: 0, u64: 0 }; room], 0);
    for (poll, (filter, _)) in polls.into_iter().zip(FILTERS) {
        let found = l::epoll_wait(poll, ready.as_mut_ptr(), (room - count) as i32, 0);
        for event in &ready[..found.max(0) as usize] {
            let (descriptor, flags) = (event.u64 as i32, (event.u64 >> 32) as u16);
            if flags & d::EV_ONESHOT != 0 {
                control(poll, l::EPOLL_CTL_DEL, descriptor, 0, 0);
            }
            let flags = flags | if event.events & l::EPOLLHUP as u32 != 0 { d::EV_EOF } else { 0 };
            out.add(count).write(d::kevent { ident: descriptor as usize, filter, flags, ..std::mem::zeroed() });
            count += 1;
        }
    }
    count
}

stand_ins! {
    fn kqueue() -> i32 {
        let all @ [queue, reads, writes] = [(); 3].map(|()| checked(l::epoll_create1(l::EPOLL_CLOEXEC)));
        if all.contains(&-1) {
            all.into_iter().for_each(|poll| _ = l::close(poll));
            return -1;
        }
        [reads, writes].into_iter().for_each(|poll| _ = control(queue, l::EPOLL_CTL_ADD, poll, l::EPOLLIN, 0));
        QUEUES.lock().unwrap().insert(queue, [reads, writes]);
        queue
    }

    /// It takes one change, or else waits.
    fn kevent(
        queue: i32, changes: *const d::kevent, change_count: i32, out: *mut d::kevent, room: i32,
        timeout: Option<&d::timespec>,
    ) -> i32 {
        require("kevent", matches!((change_count, room), (1, 0) | (0, 1..)));
        if timeout.is_some_and(|it| !(0..=MOST_SECONDS).contains(&it.tv_sec) || !(0..1_000_000_000).contains(&it.tv_nsec)) {
            return fail(d::EINVAL);
        }
        let deadline = timeout.map(|it| Instant::now() + Duration::new(it.tv_sec as u64, it.tv_nsec as u32));
        loop {
            let queues = QUEUES.lock().unwrap();
            let Some(&polls) = queues.get(&queue) else { return fail(d::EBADF) };
            if change_count == 1 {
                return change(polls, changes.read());
            }
            let count = harvest(polls, out, room as usize);
            drop(queues);
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if count > 0 || left == Some(Duration::ZERO) {
                return count as i32;
            }
            let millis = left.map_or(-1, |left| left.as_micros().div_ceil(1000).min(i32::MAX as u128) as i32);
            if checked(l::epoll_wait(queue, &mut l::epoll_event { events: 0, u64: 0 }, 1, millis)) == -1 {
                return -1;
            }
        }
    }
}
