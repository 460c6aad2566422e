// From a boot loader's jump, with the MMU off, to Rust at EL1. Threads run on SP_EL0, and handlers on SP_EL1.

.section .text.rimage_reset,"ax"
.globl rimage_reset
.p2align 2
rimage_reset:
    msr daifset, 0xf
    mrs x0, mpidr_el1
    tst x0, 0xffffff
    b.ne .Lother_core
    mov x0, 0x0800              // only the bits that must be one: no MMU, no caches, little-endian
    movk x0, 0x30d0, lsl 16
    msr sctlr_el1, x0
    adr x1, .Lat_el1
    mov x2, 0x3c5               // EL1, with interrupts masked
    mrs x19, currentel
    lsr x19, x19, 2             // the level of entry, for `boot`
    cmp x19, 2
    b.lo .Lat_el1
    b.eq .Lat_el2
    // No firmware has run before this one. Arm's Cortex-A34, A35, A53, A57, A72 and A73 must have SMPEN set in
    // CPUECTLR_EL1 before their caches are on. No other CPU is known to have that bit.
    mrs x0, midr_el1
    lsr w3, w0, 24
    cmp w3, 0x41
    b.ne .Lleave_el3
    ubfx w3, w0, 4, 12
    .irp part, 0xd02, 0xd03, 0xd04, 0xd07, 0xd08, 0xd09
    cmp w3, \part
    b.eq .Ljoin_coherency
    .endr
    b .Lleave_el3
.Ljoin_coherency:
    mrs x0, s3_1_c15_c2_1
    orr x0, x0, 1 << 6
    msr s3_1_c15_c2_1, x0
    isb
.Lleave_el3:
    mov x0, 0x430               // EL1 is 64-bit, and stays secure
    msr scr_el3, x0
    msr cptr_el3, xzr
    msr spsr_el3, x2
    msr elr_el3, x1
    eret
.Lat_el2:
    mov x0, 1 << 31             // EL1 is 64-bit, and nothing traps
    msr hcr_el2, x0
    mov x0, 0x33ff
    msr cptr_el2, x0
    mov x0, 3
    msr cnthctl_el2, x0
    msr cntvoff_el2, xzr
    mrs x0, id_aa64pfr0_el1
    tst x0, 0xf << 24
    b.eq .Lleave_el2
    mov x0, 0xf                 // EL1 may use the system registers of a GICv3
    msr icc_sre_el2, x0
    isb
    msr ich_hcr_el2, xzr
.Lleave_el2:
    msr spsr_el2, x2
    msr elr_el2, x1
    eret
.Lat_el1:
    mov x0, 3 << 20             // floating point
    msr cpacr_el1, x0
    adrp x0, .Lvectors
    add x0, x0, :lo12:.Lvectors
    msr vbar_el1, x0
    isb
    adrp x0, rimage_bss_start
    add x0, x0, :lo12:rimage_bss_start
    adrp x1, rimage_bss_end
    add x1, x1, :lo12:rimage_bss_end
.Lzero_next:
    dc civac, x0                // a line that the loader left would hide these stores once caches are on
    stp xzr, xzr, [x0], 16
    cmp x0, x1
    b.lo .Lzero_next
    msr spsel, 1
    adrp x0, .Lhandler_stack_top
    add sp, x0, :lo12:.Lhandler_stack_top
    msr spsel, 0
    adrp x0, .Lboot_stack_top
    add sp, x0, :lo12:.Lboot_stack_top
    bl {enable_mmu}
    mov x0, x19
    b {boot}
.Lother_core:
    wfi
    b .Lother_core

// Gives -1 if no debugger or emulator takes the call.
.globl rimage_semihost
rimage_semihost:
    hlt 0xf000
    ret

.Lsynchronous:
    stp x0, x1, [sp, -16]!
    mrs x0, elr_el1
    adr x1, rimage_semihost
    cmp x0, x1
    b.ne .Lcrash
    add x0, x0, 4
    msr elr_el1, x0
    ldp x0, x1, [sp], 16
    mov x0, -1
    eret
.Lcrash:
    mrs x0, esr_el1
    mrs x1, elr_el1
    mrs x2, far_el1
    mov x3, x29
    b {crash}

.Linterrupt:
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,30
    str x\n, [sp, -16]!
    .endr
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    str q\n, [sp, -16]!
    .endr
    bl {interrupt}
    .irp n, 31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0
    ldr q\n, [sp], 16
    .endr
    .irp n, 30,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0
    ldr x\n, [sp], 16
    .endr
    eret

// For each stack pointer: a synchronous exception, an IRQ, an FIQ and a system error. Nothing runs below EL1.
.p2align 11
.Lvectors:
    .rept 2
    .irp handler, .Lsynchronous, .Linterrupt, .Lcrash, .Lcrash
    .p2align 7
    b \handler
    .endr
    .endr

.section .bss.rimage_stacks,"aw",@nobits
.p2align 4
    .skip 8192
.Lhandler_stack_top:
    .skip 4096
.Lboot_stack_top:

.text
