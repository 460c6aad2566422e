//! The System V convention. A thunk passes its number in `r11d`.

use core::arch::naked_asm;

use super::{Call, THUNK_SIZE};

pub const FIXED_THUNK_SIZE: usize = 11;

#[unsafe(naked)]
pub unsafe extern "C" fn call_out(call: &mut Call) {
    naked_asm!(
        "push rbp; mov rbp, rsp; push rbx; push rbx; mov rbx, rdi",
        "mov rsi, [rbx + 136]; mov rcx, [rbx + 152]; jrcxz 3f",
        "2: push qword ptr [rsi + rcx - 8]; sub rcx, 8; jnz 2b",
        "3:",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        r"movq xmm\n, qword ptr [rbx + 72 + 8 * \n]",
        ".endr",
        "mov rdi, [rbx]; mov rsi, [rbx + 8]; mov rdx, [rbx + 16]; mov rcx, [rbx + 24]",
        "mov r8, [rbx + 32]; mov r9, [rbx + 40]; mov rax, [rbx + 48]",
        "call qword ptr [rbx + 144]",
        "mov [rbx], rax; mov [rbx + 8], rdx; movq qword ptr [rbx + 72], xmm0; movq qword ptr [rbx + 80], xmm1",
        "mov rbx, [rbp - 8]; leave; ret",
    )
}

/// Where every thunk jumps.
///
/// # Safety
/// The arguments are those that Java expects for the number.
#[unsafe(naked)]
pub unsafe extern "C" fn call_in() {
    naked_asm!(
        "push rbp; mov rbp, rsp; sub rsp, 176",
        "mov [rsp], rdi; mov [rsp + 8], rsi; mov [rsp + 16], rdx; mov [rsp + 24], rcx",
        "mov [rsp + 32], r8; mov [rsp + 40], r9",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        r"movq qword ptr [rsp + 72 + 8 * \n], xmm\n",
        ".endr",
        "lea rax, [rbp + 16]; mov [rsp + 136], rax",
        "mov rdi, rsp; mov esi, r11d; call {}",
        "mov rax, [rsp]; mov rdx, [rsp + 8]; movq xmm0, qword ptr [rsp + 72]; movq xmm1, qword ptr [rsp + 80]",
        "leave; ret",
        sym super::enter,
    )
}

/// Each is `mov r11d, NUMBER` and a `jmp`, as bytes so that all have one size.
#[unsafe(naked)]
pub unsafe extern "C" fn fixed_thunks() {
    naked_asm!(
        ".set .Lthunk_number, 0",
        ".rept {count}",
        ".byte 0x41, 0xbb; .long .Lthunk_number",
        ".byte 0xe9; .long ({count} - 1 - .Lthunk_number) * {size}",
        ".set .Lthunk_number, .Lthunk_number + 1",
        ".endr",
        "jmp {target}",
        count = const rimage_abi::foreign::FIXED_THUNKS,
        size = const FIXED_THUNK_SIZE,
        target = sym call_in,
    )
}

/// `mov r11d, NUMBER; movabs r10, call_in; jmp r10`
pub fn write_thunk(code: &mut [u8; THUNK_SIZE], number: u32) {
    let target = (call_in as *const () as usize).to_le_bytes();
    let parts: [&[u8]; 5] = [&[0x41, 0xbb], &number.to_le_bytes(), &[0x49, 0xba], &target, &[0x41, 0xff, 0xe2]];
    code.iter_mut().zip(parts.into_iter().flatten()).for_each(|(slot, byte)| *slot = *byte);
}
