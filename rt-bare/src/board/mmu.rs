//! Maps every address to itself: RAM as normal cacheable memory, and all else as devices.
//!
//! Until this has run, no access may be unaligned or exclusive. So it must not copy or fill memory in bulk.

use core::arch::asm;

use rimage_abi::board::{ADDRESS_LIMIT, BLOCK_SIZE};

use super::BOARD;

const ENTRIES: u64 = 512;
const GIB: u64 = ENTRIES * BLOCK_SIZE;

/// Attribute 0 is Device-nGnRE, and attribute 1 is write-back memory.
const ATTRIBUTES: u64 = 0xff04;
const TABLE: u64 = 0b11;
/// A block descriptor with its access flag set.
const BLOCK: u64 = 0b01 | 1 << 10;
/// A block of device memory, from which no instruction may be fetched.
const DEVICE: u64 = BLOCK | 0b11 << 53;
/// A block of normal, inner shareable memory.
const NORMAL: u64 = BLOCK | 1 << 2 | 0b11 << 8;
/// Pages of 4 KiB, cacheable and shared walks, no upper half, and physical addresses of 40 bits.
const CONTROL: u64 = (64 - ADDRESS_LIMIT.ilog2() as u64) | 0x3500 | 1 << 23 | 0b10 << 30 | 2 << 32;
/// The MMU, the data cache and the instruction cache.
const ENABLE: u64 = 1 | 1 << 2 | 1 << 12;

#[repr(align(4096))]
struct Table([u64; ENTRIES as usize]);

/// The level 1 table, and the level 2 tables for the two gibibytes in which RAM starts and ends.
static mut TABLES: [Table; 3] = [const { Table([0; _]) }; _];

/// # Safety
/// It is called once, with the MMU off.
pub unsafe extern "C" fn enable() {
    let is_ram = |start: u64, size: u64| start < BOARD.ram_end && BOARD.ram_start < start + size;
    let block = |start, size| start | if is_ram(start, size) { NORMAL } else { DEVICE };
    // SAFETY: only this function uses the tables, and each index is within one. The code and its stack lie in RAM,
    // which keeps its addresses.
    unsafe {
        let table = |number: usize| (&raw mut TABLES[number].0).cast::<u64>();
        let fill = |number, start, size| {
            (0..ENTRIES).for_each(|at| table(number).add(at as usize).write_volatile(block(start + at * size, size)));
        };
        let divide = |number, address: u64| {
            fill(number, address / GIB * GIB, BLOCK_SIZE);
            table(0).add((address / GIB) as usize).write_volatile(table(number) as u64 | TABLE);
        };
        fill(0, 0, GIB);
        divide(1, BOARD.ram_start);
        divide(2, BOARD.ram_end - 1);
        asm!(
            "msr mair_el1, {attributes}",
            "msr tcr_el1, {control}",
            "msr ttbr0_el1, {table}",
            "tlbi vmalle1",
            "ic iallu",
            "dsb sy",
            "isb",
            "mrs {scratch}, sctlr_el1",
            "orr {scratch}, {scratch}, {enable}",
            "msr sctlr_el1, {scratch}",
            "isb",
            attributes = in(reg) ATTRIBUTES,
            control = in(reg) CONTROL,
            table = in(reg) table(0),
            enable = in(reg) ENABLE,
            scratch = out(reg) _,
        );
    }
}
