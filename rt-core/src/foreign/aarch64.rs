//! Arm's convention and Apple's, which differ only in what the Java half puts where. A thunk passes its number in `w9`.

use core::arch::naked_asm;

use super::{Call, THUNK_SIZE};

pub const FIXED_THUNK_SIZE: usize = 8;

#[unsafe(naked)]
pub unsafe extern "C" fn call_out(call: &mut Call) {
    naked_asm!(
        "stp x29, x30, [sp, -32]!",
        "mov x29, sp",
        "str x19, [sp, 16]",
        "mov x19, x0",
        "ldr x9, [x19, 136]",
        "ldr x10, [x19, 152]",
        "add x9, x9, x10",
        "cbz x10, 3f",
        "2: ldp x11, x12, [x9, -16]!",
        "stp x11, x12, [sp, -16]!",
        "subs x10, x10, 16",
        "b.ne 2b",
        "3: ldp x0, x1, [x19]",
        "ldp x2, x3, [x19, 16]",
        "ldp x4, x5, [x19, 32]",
        "ldp x6, x7, [x19, 48]",
        "ldr x8, [x19, 64]",
        "ldp d0, d1, [x19, 72]",
        "ldp d2, d3, [x19, 88]",
        "ldp d4, d5, [x19, 104]",
        "ldp d6, d7, [x19, 120]",
        "ldr x9, [x19, 144]",
        "blr x9",
        "stp x0, x1, [x19]",
        "stp d0, d1, [x19, 72]",
        "stp d2, d3, [x19, 88]",
        "mov sp, x29",
        "ldr x19, [sp, 16]",
        "ldp x29, x30, [sp], 32",
        "ret",
    )
}

/// Where every thunk jumps.
///
/// # Safety
/// The arguments are those that Java expects for the number.
#[unsafe(naked)]
pub unsafe extern "C" fn call_in() {
    naked_asm!(
        "stp x29, x30, [sp, -16]!",
        "mov x29, sp",
        "sub sp, sp, 176",
        "stp x0, x1, [sp]",
        "stp x2, x3, [sp, 16]",
        "stp x4, x5, [sp, 32]",
        "stp x6, x7, [sp, 48]",
        "str x8, [sp, 64]",
        "stp d0, d1, [sp, 72]",
        "stp d2, d3, [sp, 88]",
        "stp d4, d5, [sp, 104]",
        "stp d6, d7, [sp, 120]",
        "add x0, x29, 16",
        "str x0, [sp, 136]",
        "mov x0, sp",
        "mov w1, w9",
        "bl {}",
        "ldp x0, x1, [sp]",
        "ldp d0, d1, [sp, 72]",
        "ldp d2, d3, [sp, 88]",
        "mov sp, x29",
        "ldp x29, x30, [sp], 16",
        "ret",
        sym super::enter,
    )
}

#[unsafe(naked)]
pub unsafe extern "C" fn fixed_thunks() {
    naked_asm!(
        ".set Lthunk_number, 0",
        ".rept {count}",
        "mov w9, Lthunk_number",
        "b 2f",
        ".set Lthunk_number, Lthunk_number + 1",
        ".endr",
        "2: b {target}",
        count = const rimage_abi::foreign::FIXED_THUNKS,
        target = sym call_in,
    )
}

/// `ldr w9, NUMBER; ldr x16, TARGET; br x16`, and those two constants.
pub fn write_thunk(code: &mut [u8; THUNK_SIZE], number: u32) {
    let target = call_in as *const () as usize;
    let words = [0x1800_0069, 0x5800_0070, 0xd61f_0200, number, target as u32, (target >> 32) as u32];
    code.iter_mut().zip(words.into_iter().flat_map(u32::to_le_bytes)).for_each(|(slot, byte)| *slot = byte);
}
