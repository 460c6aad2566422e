.p2align 4
    movzx esi, sil
    mov rax, 0x0101010101010101
    imul rsi, rax
    mov rax, rdi
    cmp rdx, 16
    jb .Lfill_below_16
    movq xmm0, rsi
    punpcklqdq xmm0, xmm0
    cmp rdx, 2048
    jae .Lfill_long
.Lfill_next:
    movups [rdi + rdx - 16], xmm0
    sub rdx, 16
    cmp rdx, 16
    ja .Lfill_next
    movups [rdi], xmm0
    ret
.Lfill_long:
    # The string instruction is fast only to an aligned address.
    movups [rdi], xmm0
    movups [rdi + rdx - 16], xmm0
    lea rcx, [rdi + rdx]
    add rdi, 15
    and rdi, -16
    sub rcx, rdi
    shr rcx, 3
    xchg rax, rsi
    rep stosq
    mov rax, rsi
    ret
.Lfill_below_16:
    cmp edx, 8
    jb .Lfill_below_8
    mov [rdi], rsi
    mov [rdi + rdx - 8], rsi
    ret
.Lfill_below_8:
    cmp edx, 4
    jb .Lfill_below_4
    mov [rdi], esi
    mov [rdi + rdx - 4], esi
    ret
.Lfill_below_4:
    cmp edx, 1
    jb .Lfill_done
    je .Lfill_byte
    mov [rdi], si
.Lfill_byte:
    mov [rdi + rdx - 1], sil
.Lfill_done:
    ret
