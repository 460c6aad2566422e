package rimage.rt.open;

/** The interpreter's instructions. {@code rt-core/loader/src/opcodes.rs} says what each does. */
interface Opcodes {
    int MOVE = 0, MOVE_REF = 1, CONST = 2, CONST_WIDE = 3, NULL = 4, LINKED = 5;
    int IADD = 6, ISUB = 7, IMUL = 8, IDIV = 9, IREM = 10, IAND = 11, IOR = 12, IXOR = 13, ISHL = 14, ISHR = 15,
            IUSHR = 16, IADD_K = 17, ISUB_K = 18, IMUL_K = 19, IDIV_K = 20, IREM_K = 21, IAND_K = 22, IOR_K = 23,
            IXOR_K = 24, ISHL_K = 25, ISHR_K = 26, IUSHR_K = 27, LADD = 28, LSUB = 29, LMUL = 30, LDIV = 31, LREM = 32,
            LAND = 33, LOR = 34, LXOR = 35, LSHL = 36, LSHR = 37, LUSHR = 38, LADD_K = 39, LSUB_K = 40, LMUL_K = 41,
            LDIV_K = 42, LREM_K = 43, LAND_K = 44, LOR_K = 45, LXOR_K = 46, LSHL_K = 47, LSHR_K = 48, LUSHR_K = 49,
            FADD = 50, FSUB = 51, FMUL = 52, FDIV = 53, FREM = 54, DADD = 55, DSUB = 56, DMUL = 57, DDIV = 58,
            DREM = 59;
    int INEG = 60, LNEG = 61, FNEG = 62, DNEG = 63, L2I = 64, L2F = 65, L2D = 66, F2I = 67, F2L = 68, F2D = 69,
            D2I = 70, D2L = 71, D2F = 72, I2B = 73, I2C = 74, I2S = 75;
    int LCMP = 76, FCMPL = 77, FCMPG = 78, DCMPL = 79, DCMPG = 80;
    int IF_EQ = 81, IF_NE = 82, IF_LT = 83, IF_GE = 84, IF_GT = 85, IF_LE = 86, IF_EQ_K = 87, IF_NE_K = 88,
            IF_LT_K = 89, IF_GE_K = 90, IF_GT_K = 91, IF_LE_K = 92, IF_SAME = 93, IF_NOT_SAME = 94, IF_NULL = 95,
            IF_NOT_NULL = 96, GOTO = 97;
    int TABLE_SWITCH = 98, LOOKUP_SWITCH = 99;
    int RETURN = 100, RETURN_REF = 101, RETURN_VOID = 102, THROW = 103, MONITOR_ENTER = 104, MONITOR_EXIT = 105;
    int ARRAY_LENGTH = 106, LOAD_BYTE = 107, LOAD_CHAR = 108, LOAD_SHORT = 109, LOAD_INT = 110, LOAD_LONG = 111,
            LOAD_REF = 112, STORE_BYTE = 113, STORE_SHORT = 114, STORE_INT = 115, STORE_LONG = 116, STORE_REF = 117;
    int FIELD = 118, GET_BYTE = 119, GET_CHAR = 120, GET_SHORT = 121, GET_INT = 122, GET_LONG = 123, GET_REF = 124,
            PUT_BOOLEAN = 125, PUT_BYTE = 126, PUT_SHORT = 127, PUT_INT = 128, PUT_LONG = 129, PUT_REF = 130;
    int CALL = 131, CALL_ON = 132;
    int NEW = 133, NEW_ARRAY = 134, CHECK_CAST = 135, INSTANCE_OF = 136;
}
