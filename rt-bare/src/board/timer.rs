//! The generic timer: the clock, sleep, and the end of each time slice.
//!
//! The timer's interrupt is the only one that is enabled, and it is pending exactly while the timer is due. Setting the
//! timer again therefore clears it, so the interrupt controller is not touched after start-up.

use core::arch::asm;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use rimage_abi::board::Interrupts;

use super::{BOARD, Register};
use crate::firmware::rimage_tick;

const NANOS_PER_SECOND: u64 = 1_000_000_000;
const SLICES_PER_SECOND: u64 = 500;
/// The virtual timer's number at a GIC, as Arm's base system architecture fixes it.
const INTERRUPT: u64 = 27;

static HAS_SLICES: AtomicBool = AtomicBool::new(false);

/// The timer's count, and how much that grows in a second.
fn count() -> (u64, u64) {
    let (count, frequency): (u64, u64);
    // SAFETY: it only reads registers.
    unsafe {
        asm!("isb", "mrs {}, cntvct_el0", "mrs {}, cntfrq_el0", out(reg) count, out(reg) frequency, options(nostack))
    };
    (count, frequency.max(1))
}

pub extern "C" fn nanoseconds() -> u64 {
    let (count, frequency) = count();
    count / frequency * NANOS_PER_SECOND + count % frequency * NANOS_PER_SECOND / frequency
}

fn set_alarm(count: u64) {
    // SAFETY: only this module uses the timer.
    unsafe {
        asm!("msr cntv_cval_el0, {}", "msr cntv_ctl_el0, {}", "isb", in(reg) count, in(reg) 1u64, options(nostack))
    };
}

fn start_slice() {
    let (count, frequency) = count();
    set_alarm(count + frequency / SLICES_PER_SECOND);
}

pub extern "C" fn interrupt() {
    start_slice();
    rimage_tick();
}

/// Masks the interrupt, which can still end a `wfi`, and turns the timer off.
pub fn stop() {
    // SAFETY: only this module uses the timer.
    unsafe { asm!("msr daifset, 2", "msr cntv_ctl_el0, xzr", "isb", options(nostack)) };
}

fn resume() {
    if HAS_SLICES.load(Relaxed) {
        start_slice();
        // SAFETY: the handler preserves every register.
        unsafe { asm!("msr daifclr, 2", options(nostack)) };
    }
}

pub extern "C" fn idle(deadline: u64) {
    stop();
    // An hour at a time keeps the count from overflowing.
    let left = deadline.saturating_sub(nanoseconds()).min(3600 * NANOS_PER_SECOND);
    let (count, frequency) = count();
    let (seconds, rest) = (left / NANOS_PER_SECOND, left % NANOS_PER_SECOND);
    set_alarm(count + seconds * frequency + (rest * frequency).div_ceil(NANOS_PER_SECOND));
    // SAFETY: it only waits.
    unsafe { asm!("dsb sy", "wfi", options(nostack)) };
    stop();
    resume();
}

/// Sets up the interrupt controller. A program that starts no thread needs no time slices.
pub fn start(has_slices: bool) {
    stop();
    let (shared, of_core) = (BOARD.interrupts_shared, BOARD.interrupts_of_core);
    match BOARD.interrupts {
        Interrupts::GicV2 => gic::start_v2(shared, of_core),
        Interrupts::GicV3 => gic::start_v3(shared, of_core),
        Interrupts::Bcm2836 => {
            const FIRST_CORE_TIMERS: u64 = 0x40;
            const VIRTUAL_TIMER_IRQ: u32 = 1 << 3;
            Register(shared + FIRST_CORE_TIMERS).set(VIRTUAL_TIMER_IRQ);
        }
    }
    HAS_SLICES.store(has_slices, Relaxed);
    resume();
}

mod gic {
    use super::{INTERRUPT, Register, asm};

    const CONTROL: u64 = 0;
    const TYPE: u64 = 4;
    const GROUPS: u64 = 0x80;
    const ENABLE: u64 = 0x100;
    const DISABLE: u64 = 0x180;
    const PRIORITIES: u64 = 0x400;
    const ANY_PRIORITY: u32 = 0xff;

    /// `private` has the registers of the core's own interrupts.
    fn enable_only_timer(distributor: u64, private: u64) {
        let last_word = u64::from(Register(distributor + TYPE).get() & 0x1f);
        (1..=last_word).for_each(|word| Register(distributor + DISABLE + 4 * word).set(!0));
        Register(private + DISABLE).set(!0);
        Register(private + PRIORITIES + INTERRUPT / 4 * 4).set(0x8080_8080);
        Register(private + ENABLE).set(1 << INTERRUPT);
    }

    pub fn start_v2(distributor: u64, cpu_interface: u64) {
        const PRIORITY_MASK: u64 = 4;
        enable_only_timer(distributor, distributor);
        Register(distributor + CONTROL).set(1);
        Register(cpu_interface + PRIORITY_MASK).set(ANY_PRIORITY);
        Register(cpu_interface + CONTROL).set(1);
    }

    pub fn start_v3(distributor: u64, redistributor: u64) {
        const AFFINITY_ROUTING: u32 = 1 << 4;
        const GROUP_1: u32 = 1 << 1;
        const WAKER: u64 = 0x14;
        const MAY_SLEEP: u32 = 1 << 1;
        const IS_ASLEEP: u32 = 1 << 2;
        const PRIVATE_FRAME: u64 = 0x1_0000;
        Register(distributor + CONTROL).set(AFFINITY_ROUTING | GROUP_1);
        let waker = Register(redistributor + WAKER);
        waker.set(waker.get() & !MAY_SLEEP);
        while waker.get() & IS_ASLEEP != 0 {}
        Register(redistributor + PRIVATE_FRAME + GROUPS).set(!0);
        enable_only_timer(distributor, redistributor + PRIVATE_FRAME);
        // SAFETY: these registers are the core's side of the controller, and interrupts are masked.
        unsafe {
            asm!("msr icc_sre_el1, {on}", "isb", "msr icc_pmr_el1, {mask}", "msr icc_igrpen1_el1, {on}", "isb",
                on = in(reg) 1u64, mask = in(reg) u64::from(ANY_PRIORITY), options(nostack));
        }
    }
}
