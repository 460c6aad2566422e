//! What the start-up code of a bare-metal image knows of its board. The linker script writes it from the spec.

/// Defined by the linker script: a [`Board`].
pub const BOARD: &str = "rimage_board";
/// Defined by the runtime: where an executable starts.
pub const RESET: &str = "rimage_reset";
/// Defined by the runtime: what firmware calls, as `rimage.h` declares.
pub const FIRMWARE_EXPORTS: [&str; 2] = ["rimage_run", "rimage_tick"];

/// The translation tables cover the addresses below this.
pub const ADDRESS_LIMIT: u64 = 1 << 39;
/// The tables distinguish RAM from devices in blocks of this size.
pub const BLOCK_SIZE: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Uart {
    Pl011,
    Ns16550,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Interrupts {
    GicV2,
    GicV3,
    Bcm2836,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum PowerOff {
    Halt,
    PsciHvc,
    PsciSmc,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Board {
    pub ram_start: u64,
    pub ram_end: u64,
    pub uart: Uart,
    pub uart_address: u64,
    pub interrupts: Interrupts,
    /// The controller's registers for all cores, and those for the first.
    pub interrupts_shared: u64,
    pub interrupts_of_core: u64,
    pub power_off: PowerOff,
    /// Zero if the image must not use semihosting.
    pub semihosting: u64,
}

impl Board {
    pub fn words(&self) -> [u64; size_of::<Board>() / 8] {
        [
            self.ram_start,
            self.ram_end,
            self.uart as u64,
            self.uart_address,
            self.interrupts as u64,
            self.interrupts_shared,
            self.interrupts_of_core,
            self.power_off as u64,
            self.semihosting,
        ]
    }
}
