package rimage.rt.foreign;

import rimage.rt.BuildOptions;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;

/** Facts about the target's C ABI, and the Rust runtime's functions for calls between Java and C. */
final class Native {
    static final boolean IS_X86 = BuildOptions.isSystemV();
    static final boolean IS_APPLE = BuildOptions.isApple();
    /** Whether the process has a dynamic linker. */
    static final boolean LOADS_LIBRARIES = BuildOptions.loadsLibraries();
    /** The names of the symbols that statically linked objects define, sorted. */
    static final String[] LINKED = BuildOptions.linkedSymbols();
    static final boolean HAS_LINKED = LINKED.length > 0;
    static final String FIX = "build the image with --target " + BuildOptions.dynamicTarget();

    private Native() {}

    /** Runs a {@link Call}. Returns 0 without calling C if too little stack is left. */
    @Transition("rt_call_out")
    static native int callOut(long call);

    /**
     * Like {@link #callOut}, but first adds each object's address to the word that the same index of {@code words}
     * points to.
     */
    @Leaf("rt_call_out_with_objects")
    static native int callOutWithObjects(long call, Object[] objects, long[] words, int count);

    /** Calls a function after {@link Call#prepare}, and returns the bits of its integer or floating-point result. */
    @Transition("rt_call_in_registers")
    static native long callInRegisters(long a, long b, long c, long d, long e, long f, long function,
            boolean givesFloat, double s, double t, double u, double v, double w, double x, double y, double z);

    /** The bytes of stack that are left. It may give 0 instead. */
    @Leaf("rt_stack_room")
    static native long stackRoom();

    @Leaf("rt_has_room_for_c")
    static native int hasRoomForC();

    /** Returns the address of {@code errno}, or 0 if there is no C library. */
    @Leaf("rt_errno_address")
    static native long errnoAddress();

    /** The address of {@code dlsym}. */
    @Leaf("rt_symbol_finder")
    static native long symbolFinder();

    @Leaf("rt_linked_symbol")
    static native long linkedSymbol(int index);

    @Leaf("rt_fixed_thunk")
    static native long fixedThunk(int number);

    /** Makes {@link Upcall#THUNKS_AT_ONCE} thunks and returns the first, or 0 if no memory can be made executable. */
    @Leaf("rt_make_thunks")
    static native long makeThunks(int firstNumber);
}
