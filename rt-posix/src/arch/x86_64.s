# The memory routines that Rust expects of a C library. In Rust they would compile to calls of themselves.
# Short ranges are covered by two overlapping accesses; everything is loaded before it can be overwritten.

.section .text.memmove,"ax"
.globl memcpy, memmove
.p2align 4
memcpy:
memmove:
    mov rax, rdi
    cmp rdx, 16
    jb .Lmove_below_16
    movups xmm0, [rsi]
    movups xmm3, [rsi + rdx - 16]
    cmp rdx, 32
    jbe .Lmove_ends
    movups xmm1, [rsi + 16]
    movups xmm2, [rsi + rdx - 32]
    cmp rdx, 64
    jbe .Lmove_wide_ends
    mov rcx, rdi
    sub rcx, rsi
    cmp rcx, rdx
    jb .Lmove_backwards
    # `rep movsb` wins on long ranges, unless they are close together. Copies of references stay below this length.
    cmp rdx, 2048
    jb .Lmove_forwards
    neg rcx
    cmp rcx, 64
    jb .Lmove_forwards
    mov rcx, rdx
    rep movsb
    ret
.Lmove_forwards:
    mov ecx, 32
    lea r8, [rdx - 32]
.Lmove_next:
    movups xmm4, [rsi + rcx]
    movups xmm5, [rsi + rcx + 16]
    movups [rdi + rcx], xmm4
    movups [rdi + rcx + 16], xmm5
    add rcx, 32
    cmp rcx, r8
    jb .Lmove_next
    jmp .Lmove_wide_ends
.Lmove_backwards:
    lea rcx, [rdx - 32]
.Lmove_previous:
    movups xmm4, [rsi + rcx - 32]
    movups xmm5, [rsi + rcx - 16]
    movups [rdi + rcx - 32], xmm4
    movups [rdi + rcx - 16], xmm5
    sub rcx, 32
    cmp rcx, 32
    ja .Lmove_previous
.Lmove_wide_ends:
    movups [rdi + 16], xmm1
    movups [rdi + rdx - 32], xmm2
.Lmove_ends:
    movups [rdi], xmm0
    movups [rdi + rdx - 16], xmm3
    ret
.Lmove_below_16:
    cmp edx, 8
    jb .Lmove_below_8
    mov rcx, [rsi]
    mov rsi, [rsi + rdx - 8]
    mov [rdi], rcx
    mov [rdi + rdx - 8], rsi
    ret
.Lmove_below_8:
    cmp edx, 4
    jb .Lmove_below_4
    mov ecx, [rsi]
    mov esi, [rsi + rdx - 4]
    mov [rdi], ecx
    mov [rdi + rdx - 4], esi
    ret
.Lmove_below_4:
    test edx, edx
    jz .Lmove_done
    movzx ecx, byte ptr [rsi]
    movzx r8d, byte ptr [rsi + rdx - 1]
    mov r9d, edx
    shr r9d, 1
    movzx esi, byte ptr [rsi + r9]
    mov [rdi], cl
    mov [rdi + r9], sil
    mov [rdi + rdx - 1], r8b
.Lmove_done:
    ret

.section .text.memset,"ax"
.globl memset
.p2align 4
memset:
    mov rax, rdi
    cmp rdx, 16
    jb .Lset_below_16
    cmp rdx, 2048
    jae .Lset_long
    movzx esi, sil
    imul esi, esi, 0x01010101
    movd xmm0, esi
    pshufd xmm0, xmm0, 0
.Lset_next:
    movups [rdi + rdx - 16], xmm0
    sub rdx, 16
    cmp rdx, 16
    ja .Lset_next
    movups [rdi], xmm0
    ret
.Lset_long:
    mov rcx, rdx
    mov rdx, rdi
    mov eax, esi
    rep stosb
    mov rax, rdx
    ret
.Lset_byte:
    mov [rdi + rdx], sil
.Lset_below_16:
    sub edx, 1
    jae .Lset_byte
    ret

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
