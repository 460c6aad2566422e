package rimage.rt.open;

import static rimage.rt.open.Instruction.a;
import static rimage.rt.open.Instruction.get;
import static rimage.rt.open.Instruction.set;

import rimage.rt.annotate.ForceInline;

/**
 * Calls compiled code for the interpreter. The compiler writes a subclass for each list of kinds of arguments, out of
 * the static methods here.
 */
abstract class Thunk {
    /** Like {@link Routine#invoke}, for the method that has this entry. */
    abstract void call(int entry, Frame caller, long[] code, int at);

    @ForceInline
    static Object argumentRef(Frame caller, long[] code, int at, int index) {
        return get(caller.references, ~get(code, at + 1L + index));
    }

    @ForceInline
    static void resultRef(Frame caller, long[] code, int at, Object value) {
        set(caller.references, a(get(code, at)), value);
    }

    @ForceInline
    static int argumentInt(Frame caller, long[] code, int at, int index) {
        return (int) argumentLong(caller, code, at, index);
    }

    @ForceInline
    static void resultInt(Frame caller, long[] code, int at, int value) {
        resultLong(caller, code, at, value);
    }

    @ForceInline
    static long argumentLong(Frame caller, long[] code, int at, int index) {
        return get(caller.numbers, get(code, at + 1L + index));
    }

    @ForceInline
    static void resultLong(Frame caller, long[] code, int at, long value) {
        set(caller.numbers, a(get(code, at)), value);
    }

    @ForceInline
    static float argumentFloat(Frame caller, long[] code, int at, int index) {
        return Float.intBitsToFloat((int) argumentLong(caller, code, at, index));
    }

    @ForceInline
    static void resultFloat(Frame caller, long[] code, int at, float value) {
        resultLong(caller, code, at, Float.floatToRawIntBits(value));
    }

    @ForceInline
    static double argumentDouble(Frame caller, long[] code, int at, int index) {
        return Double.longBitsToDouble(argumentLong(caller, code, at, index));
    }

    @ForceInline
    static void resultDouble(Frame caller, long[] code, int at, double value) {
        resultLong(caller, code, at, Double.doubleToRawLongBits(value));
    }
}
