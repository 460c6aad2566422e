//! The interpreter's instructions, which work on registers. `rimage.rt.open.Opcodes` has the same numbers.
//!
//! An instruction is a 64-bit word. From its lowest bit up it has the opcode in 8 bits, `A` and `B` in 16 each, and `C`
//! in 24. A register holds a reference or 64 bits, in which an `int` or a `float` is sign-extended.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "Java spells them so")]
#[allow(dead_code, reason = "most are found by their distance from the first of a family")]
#[rustfmt::skip]
pub enum Opcode {
    // `A = B`, or the constant `C`, the next word, null, or the object that site `C` links to.
    MOVE, MOVE_REF, CONST, CONST_WIDE, NULL, LINKED,
    // `A = B op C`, in the order of `Arith`. Those that end in `K` take `C` as a constant.
    IADD, ISUB, IMUL, IDIV, IREM, IAND, IOR, IXOR, ISHL, ISHR, IUSHR, IADD_K, ISUB_K, IMUL_K, IDIV_K, IREM_K, IAND_K,
    IOR_K, IXOR_K, ISHL_K, ISHR_K, IUSHR_K, LADD, LSUB, LMUL, LDIV, LREM, LAND, LOR, LXOR, LSHL, LSHR, LUSHR, LADD_K,
    LSUB_K, LMUL_K, LDIV_K, LREM_K, LAND_K, LOR_K, LXOR_K, LSHL_K, LSHR_K, LUSHR_K, FADD, FSUB, FMUL, FDIV, FREM, DADD,
    DSUB, DMUL, DDIV, DREM,
    // `A = op B`. An `int` converts as a `long` does.
    INEG, LNEG, FNEG, DNEG, L2I, L2F, L2D, F2I, F2L, F2D, D2I, D2L, D2F, I2B, I2C, I2S,
    // `A = compare(B, C)`.
    LCMP, FCMPL, FCMPG, DCMPL, DCMPG,
    // Go to `C` if `A op B`, in the order of `Cond`. Those that end in `K` take `B` as a constant.
    IF_EQ, IF_NE, IF_LT, IF_GE, IF_GT, IF_LE, IF_EQ_K, IF_NE_K, IF_LT_K, IF_GE_K, IF_GT_K, IF_LE_K, IF_SAME,
    IF_NOT_SAME, IF_NULL, IF_NOT_NULL, GOTO,
    // Switch on `A`. `C` words follow, sorted, each a key above a target; and then the default target.
    TABLE_SWITCH, LOOKUP_SWITCH,
    // Act on `A`.
    RETURN, RETURN_REF, RETURN_VOID, THROW, MONITOR_ENTER, MONITOR_EXIT,
    // `A = B.length`, `A = B[C]` and `B[C] = A`.
    ARRAY_LENGTH, LOAD_BYTE, LOAD_CHAR, LOAD_SHORT, LOAD_INT, LOAD_LONG, LOAD_REF, STORE_BYTE, STORE_SHORT, STORE_INT,
    STORE_LONG, STORE_REF,
    // Reads `A` from, or writes it to, the field of `B` at site `C`. Linking replaces it by one of the next, with an
    // offset in `C`.
    FIELD, GET_BYTE, GET_CHAR, GET_SHORT, GET_INT, GET_LONG, GET_REF, PUT_BOOLEAN, PUT_BYTE, PUT_SHORT, PUT_INT,
    PUT_LONG, PUT_REF,
    // `A = ` site `C` with `B` arguments, or on the first of them. A word follows for each: its register, inverted for
    // a reference.
    CALL, CALL_ON,
    // With the class of site `C`: `A = new C`, `A = new C[B]`, `(C) B` and `A = B instanceof C`.
    NEW, NEW_ARRAY, CHECK_CAST, INSTANCE_OF,
}
