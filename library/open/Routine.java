package rimage.rt.open;

/** What a call instruction links to. */
abstract class Routine {
    /** {@code code[at]} is the call, which names the registers of the arguments and of the result in the caller. */
    abstract void invoke(Frame caller, long[] code, int at);
}
