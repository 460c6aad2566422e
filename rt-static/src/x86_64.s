# The memory routines that Rust expects of a C library. In Rust they would compile to calls of themselves.

.section .text.memmove,"ax"
.globl memcpy, memmove
memcpy:
memmove:
    jmp {copy}

.section .text.memset,"ax"
.globl memset
memset:
    jmp {fill}

.section .text.memcmp,"ax"
.globl memcmp, bcmp
memcmp:
bcmp:
    xor eax, eax
    xor ecx, ecx
.Lcompare_next:
    cmp rcx, rdx
    je .Lcompare_done
    movzx eax, byte ptr [rdi + rcx]
    movzx r8d, byte ptr [rsi + rcx]
    inc rcx
    sub eax, r8d
    jz .Lcompare_next
.Lcompare_done:
    ret

.section .text.strlen,"ax"
.globl strlen
strlen:
    or rax, -1
.Llength_next:
    inc rax
    cmp byte ptr [rdi + rax], 0
    jne .Llength_next
    ret

.text
