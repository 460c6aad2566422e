// The memory routines that Rust expects of a C library. In Rust they would compile to calls of themselves.
// Short ranges are covered by two overlapping accesses; everything is loaded before it can be overwritten.

.section .text.memmove,"ax"
.globl memcpy, memmove
.p2align 4
memcpy:
memmove:
    add x4, x1, x2
    add x5, x0, x2
    cmp x2, 16
    b.lo .Lmove_below_16
    cmp x2, 32
    b.hi .Lmove_above_32
    ldr q0, [x1]
    ldur q3, [x4, -16]
    str q0, [x0]
    stur q3, [x5, -16]
    ret
.Lmove_above_32:
    ldp q0, q1, [x1]
    ldp q2, q3, [x4, -32]
    subs x7, x2, 64
    b.ls .Lmove_ends
    sub x3, x0, x1
    cmp x3, x2
    b.lo .Lmove_backwards
    mov x6, x0
.Lmove_next:
    ldp q4, q5, [x1, 32]!
    stp q4, q5, [x6, 32]!
    subs x7, x7, 32
    b.hi .Lmove_next
    b .Lmove_ends
.Lmove_backwards:
    sub x4, x4, 32
    sub x6, x5, 32
.Lmove_previous:
    ldp q4, q5, [x4, -32]!
    stp q4, q5, [x6, -32]!
    subs x7, x7, 32
    b.hi .Lmove_previous
.Lmove_ends:
    stp q0, q1, [x0]
    stp q2, q3, [x5, -32]
    ret
.Lmove_below_16:
    tbz x2, 3, .Lmove_below_8
    ldr x6, [x1]
    ldur x7, [x4, -8]
    str x6, [x0]
    stur x7, [x5, -8]
    ret
.Lmove_below_8:
    tbz x2, 2, .Lmove_below_4
    ldr w6, [x1]
    ldur w7, [x4, -4]
    str w6, [x0]
    stur w7, [x5, -4]
    ret
.Lmove_below_4:
    cbz x2, .Lmove_done
    lsr x2, x2, 1
    ldrb w3, [x1]
    ldrb w6, [x1, x2]
    ldurb w7, [x4, -1]
    strb w3, [x0]
    strb w6, [x0, x2]
    sturb w7, [x5, -1]
.Lmove_done:
    ret

.section .text.memset,"ax"
.globl memset
.p2align 4
memset:
    subs x3, x2, 32
    b.lo .Lset_below_32
    dup v0.16b, w1
    mov x4, x0
    add x5, x0, x3
.Lset_next:
    stp q0, q0, [x4], 32
    cmp x4, x5
    b.lo .Lset_next
    stp q0, q0, [x5]
    ret
.Lset_byte:
    strb w1, [x0, x2]
.Lset_below_32:
    subs x2, x2, 1
    b.hs .Lset_byte
    ret

.section .text.memcmp,"ax"
.globl memcmp, bcmp
.p2align 2
memcmp:
bcmp:
    mov w3, 0
.Lcompare_next:
    cbz x2, .Lcompare_done
    ldrb w3, [x0], 1
    ldrb w4, [x1], 1
    sub x2, x2, 1
    subs w3, w3, w4
    b.eq .Lcompare_next
.Lcompare_done:
    mov w0, w3
    ret

.section .text.strlen,"ax"
.globl strlen
.p2align 2
strlen:
    add x1, x0, 1
.Llength_next:
    ldrb w2, [x0], 1
    cbnz w2, .Llength_next
    sub x0, x0, x1
    ret

.text
