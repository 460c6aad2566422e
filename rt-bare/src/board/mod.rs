//! The firmware of an executable: it starts the board that the spec describes, runs the program once, and stops.

mod mmu;
mod semihosting;
mod timer;
mod uart;

use core::arch::{asm, global_asm};
use core::cell::Cell;
use core::ffi::CStr;
use core::sync::atomic::Ordering::SeqCst;

use rimage_abi::board::{Board, Interrupts, PowerOff};
use rt_core::options::parse_number;
use rt_core::report::{FATAL_EXIT_CODE, Line};
use rt_core::runtime::Image;
use rt_core::{Stream, dump};

use crate::firmware::{self, END_OF_INPUT, Firmware, HAS_STARTED, NO_INPUT_YET};
use crate::platform::instruction_set_field;
use crate::{OneCore, PLATFORM};

global_asm!(
    include_str!("reset.s"),
    enable_mmu = sym mmu::enable,
    boot = sym boot,
    crash = sym crash,
    interrupt = sym timer::interrupt,
);

// From the linker script.
unsafe extern "C" {
    #[link_name = "rimage_board"]
    safe static BOARD: Board;
    /// The end of the image.
    static rimage_bss_end: u8;
}

/// The number of input bytes that are left. A UART's input has no end, unless `rimage exec` passes its size instead of
/// the program's name.
static INPUT_LEFT: OneCore<Cell<Option<usize>>> = OneCore(Cell::new(None));

/// The exception level at which the boot loader entered the image.
static ENTRY_LEVEL: OneCore<Cell<u8>> = OneCore(Cell::new(0));

/// A device's register of 32 bits.
#[derive(Clone, Copy)]
struct Register(u64);

impl Register {
    fn get(self) -> u32 {
        // SAFETY: a register is made only from the spec's addresses of devices, which lie outside RAM.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn set(self, value: u32) {
        // SAFETY: as in `get`.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }
}

unsafe extern "C" fn boot(entry_level: u8) -> ! {
    ENTRY_LEVEL.set(entry_level);
    uart::start();
    semihosting::start();
    // SAFETY: the vectors are in place. From here on a write that the bus refuses is reported, and not lost.
    unsafe { asm!("msr daifclr, 4", options(nostack)) };
    if entry_level == 3 && BOARD.interrupts == Interrupts::GicV3 {
        write_error(
            b"error: the image was entered at EL3, where it cannot set up a GICv3\n  \
              fix: enter it at EL2 or EL1, from firmware that has done so\n",
        );
        stop(1);
    }
    timer::start(Image::linked(0).header.has_polls != 0);
    let free = &raw const rimage_bss_end as usize..BOARD.ram_end as usize;
    // SAFETY: nothing else uses the RAM above the image.
    let (count, values, memory) = unsafe { semihosting::arguments(free.clone()) };
    if count != 0 {
        // SAFETY: the first value is a C string.
        let name = unsafe { CStr::from_ptr(*values) };
        INPUT_LEFT.set(name.to_bytes().strip_prefix(b"input=").and_then(parse_number));
    }
    let epoch_offset = semihosting::seconds().map_or(0, |it| it * 1_000_000_000 - timer::nanoseconds() as i64);
    let firmware = Firmware {
        memory,
        memory_size: free.end - memory,
        write: Some(write),
        nanoseconds: Some(timer::nanoseconds),
        epoch_offset,
        read: Some(read),
        idle: Some(timer::idle),
        entropy: Some(entropy),
    };
    // SAFETY: the MMU is on, the rest of RAM is unused, and this is the only run.
    stop(unsafe { firmware::run(firmware, memory - BOARD.ram_start as usize, count, values) })
}

unsafe extern "C" fn write(stream: i32, bytes: *const u8, count: usize) {
    // SAFETY: the runtime passes a slice.
    let bytes = unsafe { core::slice::from_raw_parts(bytes, count) };
    if stream == 1 { uart::write(bytes) } else { write_error(bytes) }
}

fn write_error(bytes: &[u8]) {
    if !semihosting::write_error(bytes) {
        uart::write(bytes);
    }
}

extern "C" fn read() -> i32 {
    if INPUT_LEFT.get() == Some(0) {
        return END_OF_INPUT;
    }
    let byte = uart::read().inspect(|_| INPUT_LEFT.update(|left| left.map(|left| left - 1)));
    byte.map_or(NO_INPUT_YET, i32::from)
}

unsafe extern "C" fn entropy(bytes: *mut u8, count: usize) -> i32 {
    const RNDR: u32 = 60;
    const ATTEMPTS: usize = 100;
    let draw = || {
        let (value, has_failed): (u64, u64);
        // SAFETY: it only reads the random number register, which the CPU has.
        unsafe { asm!("mrs {}, s3_3_c2_c4_0", "cset {}, eq", out(reg) value, out(reg) has_failed, options(nostack)) };
        (has_failed == 0).then_some(value.to_le_bytes())
    };
    if instruction_set_field(RNDR) == 0 {
        return -1;
    }
    for start in (0..count).step_by(8) {
        let Some(word) = (0..ATTEMPTS).find_map(|_| draw()) else { return -1 };
        // SAFETY: the runtime passes room for `count` bytes.
        unsafe { bytes.add(start).copy_from_nonoverlapping(word.as_ptr(), word.len().min(count - start)) };
    }
    0
}

unsafe extern "C" fn crash(syndrome: usize, pc: usize, address: usize, frame_pointer: usize) -> ! {
    const DATA_ABORT: usize = 0x25;
    const SYSTEM_ERROR: usize = 0x2f;
    // A second crash, in the report or in a device of the spec, must not be reported in the same way.
    if !HAS_STARTED.swap(false, SeqCst) {
        semihosting::write_error(b"fatal error: the processor took an exception; check the addresses in the spec\n");
        semihosting::exit(FATAL_EXIT_CODE);
        power_off();
    }
    let mut line = Line::new(&PLATFORM, Stream::Error);
    if syndrome >> 26 == DATA_ABORT {
        line.text("fatal error: cannot access the address 0x").number(address, 16);
    } else if syndrome >> 26 == SYSTEM_ERROR {
        line.text("fatal error: the board refused an earlier access (SError)");
    } else {
        line.text("fatal error: the processor took an exception");
    }
    line.text(", at pc 0x").number(pc, 16).text(" with syndrome 0x").number(syndrome, 16).end();
    // SAFETY: the runtime has started, and the code that crashed never resumes.
    unsafe { dump::exit_after_crash(dump::Interruption { pc, frame_pointer }) }
}

fn stop(code: i32) -> ! {
    uart::flush();
    semihosting::exit(code);
    if code != 0 {
        let code = code as u8;
        let digits = [code / 100, code / 10 % 10, code % 10].map(|digit| b'0' + digit);
        uart::write(b"exit code ");
        uart::write(&digits[usize::from(code < 100) + usize::from(code < 10)..]);
        uart::write(b"\n");
        uart::flush();
    }
    power_off()
}

fn power_off() -> ! {
    const SYSTEM_OFF: usize = 0x8400_0008;
    timer::stop();
    // PSCI is implemented by firmware, which must run at a higher exception level than the image's entry.
    let firmware_level = if BOARD.power_off == PowerOff::PsciHvc { 2 } else { 3 };
    // SAFETY: the program has ended, so nothing depends on what the board's firmware does.
    unsafe {
        match BOARD.power_off {
            PowerOff::Halt => {}
            _ if ENTRY_LEVEL.get() >= firmware_level => write_error(
                b"error: cannot power off: the image was entered at the level of PSCI's firmware, or above it\n  \
                  fix: enter it lower, or change `power-off` in the board's spec\n",
            ),
            PowerOff::PsciHvc => asm!("hvc 0", in("x0") SYSTEM_OFF, clobber_abi("C")),
            PowerOff::PsciSmc => asm!("smc 0", in("x0") SYSTEM_OFF, clobber_abi("C")),
        }
        loop {
            asm!("wfi");
        }
    }
}
