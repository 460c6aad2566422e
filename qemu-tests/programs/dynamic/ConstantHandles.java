// Handles in static final fields, which become direct code, against the same handles when only the run knows them.
// stress: 200
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.WrongMethodTypeException;

public class ConstantHandles {
    static class Counter {
        volatile long total;
        byte small;

        Counter(long total) {
            this.total = total;
        }

        double scaled(float by, char more) {
            return total * by + more;
        }
    }

    static class Doubler extends Counter {
        Doubler() {
            super(2);
        }

        @Override
        double scaled(float by, char more) {
            return 2 * super.scaled(by, more);
        }
    }

    static class Late {
        static {
            System.out.println("Late is initialized");
        }

        static int twice(int value) {
            return 2 * value;
        }
    }

    static class Constant {
        static final MethodHandle MIX, ADAPTED, GUARDED, SCALED, MAKE, TOTAL, SET_SMALL, TWICE, SPREAD, MANY;

        static {
            try {
                MIX = lookup().findStatic(ConstantHandles.class, "mix", methodType(long.class, int.class, long.class, short.class));
                MethodHandle isOdd = lookup().findStatic(ConstantHandles.class, "isOdd", methodType(boolean.class, int.class));
                ADAPTED = permuteArguments(insertArguments(MIX, 1, 1L << 40), methodType(long.class, short.class, String.class, int.class), 2, 0);
                GUARDED = guardWithTest(isOdd, insertArguments(MIX, 1, -5L, (short) -7), dropArguments(constant(long.class, 9L), 0, int.class));
                SCALED = lookup().findVirtual(Counter.class, "scaled", methodType(double.class, float.class, char.class));
                MAKE = lookup().findConstructor(Counter.class, methodType(void.class, long.class));
                TOTAL = filterReturnValue(MAKE, lookup().findGetter(Counter.class, "total", long.class));
                SET_SMALL = explicitCastArguments(lookup().findSetter(Counter.class, "small", byte.class), methodType(void.class, Counter.class, double.class));
                TWICE = lookup().findStatic(Late.class, "twice", methodType(int.class, int.class));
                SPREAD = MIX.asSpreader(Object[].class, 3);
                MANY = lookup().findStatic(ConstantHandles.class, "many", methodType(String.class, int.class, long.class, float.class,
                        double.class, byte.class, char.class, short.class, boolean.class, String.class, int.class));
            } catch (ReflectiveOperationException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    interface Call {
        Object run() throws Throwable;
    }

    static long mix(int a, long b, short c) {
        return a * 31L + b / c;
    }

    static boolean isOdd(int value) {
        return (value & 1) != 0;
    }

    static String many(int a, long b, float c, double d, byte e, char f, short g, boolean h, String i, int j) {
        return a + " " + b + " " + c + " " + d + " " + e + " " + (int) f + " " + g + " " + h + " " + i + " " + j;
    }

    static MethodHandle hidden(MethodHandle handle) {
        return System.nanoTime() == 0 ? null : handle;
    }

    static void show(Call call) {
        try {
            System.out.println(call.run());
        } catch (WrongMethodTypeException | ArithmeticException | IllegalArgumentException failure) {
            System.out.println(failure);
        } catch (Throwable failure) {
            System.out.println(failure.getClass());
        }
    }

    public static void main(String[] args) throws Throwable {
        for (int i = -2; i < 2; i++) {
            int n = i;
            Counter counter = n == 1 ? null : n == 0 ? new Doubler() : (Counter) Constant.MAKE.invokeExact((long) n);
            show(() -> (long) Constant.MIX.invokeExact(n, 100L, (short) n));
            show(() -> (long) hidden(Constant.MIX).invokeExact(n, 100L, (short) n));
            show(() -> (int) Constant.MIX.invokeExact(n, 100L, (short) n));
            show(() -> Constant.MIX.invoke((Object) (byte) n, n, n < 0 ? (Object) (short) 3 : n == 0 ? "text" : null));
            show(() -> (long) Constant.ADAPTED.invokeExact((short) -300, "dropped", n));
            show(() -> (double) hidden(Constant.ADAPTED).invoke((byte) -3, null, 'c'));
            show(() -> (long) Constant.GUARDED.invokeExact(n) + " " + (long) hidden(Constant.GUARDED).invokeExact(n));
            show(() -> (double) Constant.SCALED.invokeExact(counter, -1.5f, '\uffff'));
            show(() -> (double) hidden(Constant.SCALED).bindTo(counter).invokeExact(-1.5f, '\uffff'));
            show(() -> (long) Constant.TOTAL.invokeExact(Long.MIN_VALUE - n));
            show(() -> {
                Constant.SET_SMALL.invokeExact(counter, n * 100.7);
                return counter.small;
            });
            show(() -> n < 0 ? "not yet" : (int) Constant.TWICE.invokeExact(n));
            show(() -> (long) Constant.SPREAD.invokeExact(n == 0 ? new Object[2] : new Object[] {n, 8L, (short) 2}));
            show(() -> (String) Constant.MANY.invokeExact(n, -2L, -0f, 4.5, (byte) -5, '\ufffe', (short) -7, n < 0, "nine", 10));
        }
        MutableCallSite site = new MutableCallSite(Constant.GUARDED);
        MethodHandle current = site.dynamicInvoker(), deep = identity(int.class);
        for (int i = 0; i < 3; i++) {
            System.out.println((long) current.invokeExact(5));
            site.setTarget(insertArguments(Constant.MIX, 1, (long) i, (short) 1));
        }
        for (int i = 0; i < 100; i++) {
            deep = filterArguments(deep, 0, i % 5 == 0 ? Constant.TWICE : identity(int.class));
        }
        System.out.println((int) deep.invokeExact(3));
    }
}
