//! A lock and a parker, over the platform's `wait` and `wake`.

use core::cell::UnsafeCell;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::Platform;

const FREE: u32 = 0;
const HELD: u32 = 1;
const CONTENDED: u32 = 2;
/// How often a thread spins before it sleeps. Sleeping and waking cost microseconds.
pub(crate) const SPINS: u32 = 200;

pub struct Lock<T> {
    state: AtomicU32,
    value: UnsafeCell<T>,
}

// SAFETY: only a guard reaches the value, and there is one at a time. What the runtime locks belongs to no thread.
unsafe impl<T> Sync for Lock<T> {}

pub struct Guard<'a, T> {
    lock: &'a Lock<T>,
    platform: &'a dyn Platform,
}

impl<T> Lock<T> {
    pub const fn new(value: T) -> Lock<T> {
        Lock { state: AtomicU32::new(FREE), value: UnsafeCell::new(value) }
    }

    pub fn try_lock<'a>(&'a self, platform: &'a dyn Platform) -> Option<Guard<'a, T>> {
        self.state.compare_exchange(FREE, HELD, Acquire, Relaxed).ok().map(|_| Guard { lock: self, platform })
    }

    pub fn lock<'a>(&'a self, platform: &'a dyn Platform) -> Guard<'a, T> {
        acquire(&self.state, platform);
        Guard { lock: self, platform }
    }
}

#[inline(never)]
fn acquire(state: &AtomicU32, platform: &dyn Platform) {
    for _ in 0..SPINS {
        if state.load(Relaxed) == FREE && state.compare_exchange(FREE, HELD, Acquire, Relaxed).is_ok() {
            return;
        }
        core::hint::spin_loop();
    }
    while state.swap(CONTENDED, Acquire) != FREE {
        platform.wait(state, CONTENDED, None);
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: this is the only guard.
        unsafe { &*self.lock.value.get() }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: this is the only guard, and it is borrowed mutably.
        unsafe { &mut *self.lock.value.get() }
    }
}

impl<T> Drop for Guard<'_, T> {
    fn drop(&mut self) {
        if self.lock.state.swap(FREE, Release) == CONTENDED {
            self.platform.wake(&self.lock.state, 1);
        }
    }
}

/// A permit that one thread waits for, and that any thread or signal handler can grant.
#[derive(Default)]
pub struct Parker(AtomicU32);

impl Parker {
    const EMPTY: u32 = 0;
    const GRANTED: u32 = 1;
    const PARKED: u32 = u32::MAX;

    pub const fn new() -> Parker {
        Parker(AtomicU32::new(Parker::EMPTY))
    }

    /// Takes the permit, waiting for it for at most `timeout` nanoseconds.
    pub fn park(&self, platform: &dyn Platform, timeout: Option<u64>) {
        // This turns `GRANTED` into `EMPTY`, and `EMPTY` into `PARKED`.
        if self.0.fetch_sub(1, Acquire) != Parker::GRANTED {
            if timeout != Some(0) {
                self.await_permit(platform, timeout);
            }
            self.0.swap(Parker::EMPTY, Acquire);
        }
    }

    /// It loops because a signal ends a wait early, which programs that pause with `parkNanos` do not expect.
    fn await_permit(&self, platform: &dyn Platform, mut left: Option<u64>) {
        let deadline = left.map(|left| platform.nanoseconds().saturating_add(left));
        while left != Some(0) {
            platform.wait(&self.0, Parker::PARKED, left);
            if self.0.load(Relaxed) != Parker::PARKED {
                return;
            }
            left = deadline.map(|deadline| deadline.saturating_sub(platform.nanoseconds()));
        }
    }

    pub fn unpark(&self, platform: &dyn Platform) {
        if self.0.swap(Parker::GRANTED, Release) == Parker::PARKED {
            platform.wake(&self.0, 1);
        }
    }
}
