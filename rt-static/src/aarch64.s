// The memory routines that Rust expects of a C library. In Rust they would compile to calls of themselves.

.section .text.memmove,"ax"
.globl memcpy, memmove
.p2align 2
memcpy:
memmove:
    b {copy}

.section .text.memset,"ax"
.globl memset
.p2align 2
memset:
    b {fill}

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
