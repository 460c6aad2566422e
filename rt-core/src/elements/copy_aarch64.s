// The labels are numbers, since ELF and Mach-O spell local names differently.
.p2align 4
    add x4, x1, x2
    add x5, x0, x2
    cmp x2, 16
    b.lo 6f
    cmp x2, 32
    b.hi 1f
    ldr q0, [x1]
    ldur q3, [x4, -16]
    str q0, [x0]
    stur q3, [x5, -16]
    ret
1:  // above 32 bytes
    ldp q0, q1, [x1]
    ldp q2, q3, [x4, -32]
    subs x7, x2, 64
    b.ls 5f
    sub x3, x0, x1
    cmp x3, x2
    b.lo 3f
    mov x6, x0
2:  // forwards
    ldp q4, q5, [x1, 32]!
    stp q4, q5, [x6, 32]!
    subs x7, x7, 32
    b.hi 2b
    b 5f
3:  // backwards
    sub x4, x4, 32
    sub x6, x5, 32
4:  ldp q4, q5, [x4, -32]!
    stp q4, q5, [x6, -32]!
    subs x7, x7, 32
    b.hi 4b
5:  // both ends
    stp q0, q1, [x0]
    stp q2, q3, [x5, -32]
    ret
6:  // below 16 bytes
    tbz x2, 3, 7f
    ldr x6, [x1]
    ldur x7, [x4, -8]
    str x6, [x0]
    stur x7, [x5, -8]
    ret
7:  // below 8
    tbz x2, 2, 8f
    ldr w6, [x1]
    ldur w7, [x4, -4]
    str w6, [x0]
    stur w7, [x5, -4]
    ret
8:  // below 4
    tbz x2, 1, 9f
    ldrh w6, [x1]
    ldurh w7, [x4, -2]
    strh w6, [x0]
    sturh w7, [x5, -2]
    ret
9:  cbz x2, 10f
    ldrb w6, [x1]
    strb w6, [x0]
10: ret
