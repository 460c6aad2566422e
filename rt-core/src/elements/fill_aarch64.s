// The labels are numbers, since ELF and Mach-O spell local names differently.
.p2align 4
    dup v0.16b, w1
    add x5, x0, x2
    cmp x2, 32
    b.lo 2f
    mov x4, x0
    sub x5, x5, 32
1:  stp q0, q0, [x4], 32
    cmp x4, x5
    b.lo 1b
    stp q0, q0, [x5]
    ret
2:  // below 32 bytes
    tbz x2, 4, 3f
    str q0, [x0]
    stur q0, [x5, -16]
    ret
3:  // below 16
    tbz x2, 3, 4f
    str d0, [x0]
    stur d0, [x5, -8]
    ret
4:  // below 8
    tbz x2, 2, 5f
    str s0, [x0]
    stur s0, [x5, -4]
    ret
5:  // below 4
    tbz x2, 1, 6f
    str h0, [x0]
    stur h0, [x5, -2]
    ret
6:  cbz x2, 7f
    strb w1, [x0]
7:  ret
