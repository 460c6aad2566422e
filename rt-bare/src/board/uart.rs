//! The console, by polling. It keeps the speed and the framing that the boot loader has set.

use rimage_abi::board::Uart;

use super::{BOARD, Register};

const DATA: u64 = 0;

mod pl011 {
    pub const FLAGS: u64 = 0x18;
    pub const IS_BUSY: u32 = 1 << 3;
    pub const HAS_NO_INPUT: u32 = 1 << 4;
    pub const IS_FULL: u32 = 1 << 5;
    pub const CONTROL: u64 = 0x30;
    /// The UART, its transmitter and its receiver.
    pub const ENABLE: u32 = 0x301;
}

/// A 16550 whose registers are four bytes apart.
mod ns16550 {
    pub const LINE_STATUS: u64 = 0x14;
    pub const HAS_INPUT: u32 = 1;
    pub const HAS_ROOM: u32 = 1 << 5;
    pub const IS_IDLE: u32 = 1 << 6;
}

fn register(offset: u64) -> Register {
    Register(BOARD.uart_address + offset)
}

/// Whether a PL011's flag is clear, or a 16550's is set.
fn is(pl011_opposite: u32, ns16550_flag: u32) -> bool {
    match BOARD.uart {
        Uart::Pl011 => register(pl011::FLAGS).get() & pl011_opposite == 0,
        Uart::Ns16550 => register(ns16550::LINE_STATUS).get() & ns16550_flag != 0,
    }
}

pub fn start() {
    if BOARD.uart == Uart::Pl011 {
        register(pl011::CONTROL).set(register(pl011::CONTROL).get() | pl011::ENABLE);
    }
}

pub fn write(bytes: &[u8]) {
    for &byte in bytes {
        while !is(pl011::IS_FULL, ns16550::HAS_ROOM) {}
        register(DATA).set(byte.into());
    }
}

pub fn read() -> Option<u8> {
    is(pl011::HAS_NO_INPUT, ns16550::HAS_INPUT).then(|| register(DATA).get() as u8)
}

pub fn flush() {
    while !is(pl011::IS_BUSY, ns16550::IS_IDLE) {}
}
