.p2align 4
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
    # A string instruction wins on long ranges, unless they are close together. It is atomic only for each of its units.
    cmp rdx, 2048
    jb .Lmove_forwards
    neg rcx
    cmp rcx, 64
    jb .Lmove_forwards
    # It is fast only to an aligned address. The ends are stored afterwards.
    add rdi, 31
    and rdi, -32
    sub rsi, rax
    add rsi, rdi
    lea rcx, [rax + rdx]
    sub rcx, rdi
    shr rcx, 3
    rep movsq
    mov rdi, rax
    jmp .Lmove_wide_ends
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
    cmp edx, 1
    jb .Lmove_done
    movzx ecx, byte ptr [rsi + rdx - 1]
    je .Lmove_byte
    movzx esi, word ptr [rsi]
    mov [rdi], si
    cmp edx, 2
    je .Lmove_done
.Lmove_byte:
    mov [rdi + rdx - 1], cl
.Lmove_done:
    ret
