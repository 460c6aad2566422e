// Checks the access modes of constant VarHandles, the conversions at their call sites, and how they fail.
import java.lang.invoke.*;
import java.nio.*;
import java.util.List;

public class VarHandles {
    static class Late { static int value = 5; static { System.out.println("Late initialized"); } }

    static class Own {
        static int value = 1;
        static final VarHandle VALUE;
        static {
            System.out.println("Own initialized");
            try { VALUE = MethodHandles.lookup().findStaticVarHandle(Own.class, "value", int.class); }
            catch (ReflectiveOperationException e) { throw new AssertionError(e); }
            VALUE.getAndAdd(10);
        }
    }

    boolean flag; byte small; char letter; short half; int count; long total; float ratio; double mean; String name;
    final int fixed = Integer.parseInt("9");
    static long shared;

    static final VarHandle FLAG, SMALL, LETTER, HALF, COUNT, TOTAL, RATIO, MEAN, NAME, FIXED, SHARED;
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle BIG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LITTLE = MethodHandles.byteBufferViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);

    static {
        try {
            var lookup = MethodHandles.lookup();
            FLAG = lookup.findVarHandle(VarHandles.class, "flag", boolean.class);
            SMALL = lookup.findVarHandle(VarHandles.class, "small", byte.class);
            LETTER = lookup.findVarHandle(VarHandles.class, "letter", char.class);
            HALF = lookup.findVarHandle(VarHandles.class, "half", short.class);
            COUNT = lookup.findVarHandle(VarHandles.class, "count", int.class);
            TOTAL = lookup.findVarHandle(VarHandles.class, "total", long.class);
            RATIO = lookup.findVarHandle(VarHandles.class, "ratio", float.class);
            MEAN = lookup.findVarHandle(VarHandles.class, "mean", double.class);
            NAME = lookup.findVarHandle(VarHandles.class, "name", String.class);
            FIXED = lookup.findVarHandle(VarHandles.class, "fixed", int.class);
            SHARED = lookup.findStaticVarHandle(VarHandles.class, "shared", long.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void attempt(Runnable action) {
        try { action.run(); System.out.println("fine"); } catch (RuntimeException e) { System.out.println(e.getClass().getName()); }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        var o = new VarHandles();
        System.out.println(FLAG.compareAndSet(o, false, true) + " " + (boolean) FLAG.getAndBitwiseXor(o, true) + " " + o.flag);
        System.out.println((byte) SMALL.getAndAdd(o, (byte) -100) + " " + (int) SMALL.getAndAdd(o, (byte) -100) + " " + o.small);
        System.out.println((int) LETTER.getAndSet(o, 'x') + " " + LETTER.getAcquire(o) + " " + HALF.compareAndExchange(o, (short) 0, (byte) -7) + " " + o.half);
        COUNT.setRelease(o, 'a');
        COUNT.getAndAdd(o, Integer.valueOf(3));
        COUNT.getAndAdd(o, (Object) (short) 10);
        TOTAL.setOpaque(o, 1 << 30);
        while (!TOTAL.weakCompareAndSet(o, 1 << 30, 1L << 40)) {}
        RATIO.setVolatile(o, 3L);
        System.out.println((double) COUNT.get(o) + " " + (Long) TOTAL.getVolatile(o) + " " + (float) RATIO.getAndAdd(o, 0.5f) + " " + o.ratio);
        System.out.println(MEAN.compareAndSet(o, -0.0, 1.0) + " " + MEAN.compareAndSet(o, 0.0, Double.NaN) + " " + o.mean);
        System.out.println(NAME.compareAndSet(o, null, "first") + " " + (String) NAME.getAndSet(o, "second") + " " + o.name + " " + FIXED.get(o));
        shared = 4;
        System.out.println((long) SHARED.getAndBitwiseOr(3) + " " + shared);

        int[] ints = {1, 2};
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8, 9};
        var buffer = ByteBuffer.wrap(bytes);
        LITTLE.set(buffer, 3, (short) 0x7f00);
        System.out.println(INTS.getAndAdd(ints, 1, 5) + " " + ints[1] + " " + Long.toHexString((long) BIG.get(bytes, 1)));
        for (VarHandle handle : List.of(SMALL, HALF, COUNT, TOTAL, MEAN)) System.out.println((double) handle.get(o));

        attempt(() -> FIXED.set(o, 1));
        attempt(() -> NAME.getAndAdd(o, "x"));
        attempt(() -> COUNT.set(o, 1L));
        attempt(() -> COUNT.set(o, "text"));
        attempt(() -> COUNT.set(o, (Object) "text"));
        attempt(() -> COUNT.set(o, (Integer) null));
        attempt(() -> COUNT.set(o));
        attempt(() -> COUNT.set((VarHandles) null, 1));
        attempt(() -> COUNT.set("text", 1));
        attempt(() -> NAME.set(o, new Object()));
        attempt(() -> System.out.println((Integer) NAME.get(o)));
        attempt(() -> System.out.println((short) COUNT.get(o)));
        attempt(() -> INTS.set(ints, 2, 0));
        attempt(() -> OBJECTS.set(new String[1], 0, 1));
        attempt(() -> BIG.get(bytes, 2));

        VarHandle exact = COUNT.withInvokeExactBehavior();
        attempt(() -> exact.set(o, 1));
        attempt(() -> exact.set(o, (short) 1));

        VarHandle late = MethodHandles.lookup().findStaticVarHandle(Late.class, "value", int.class);
        System.out.println("found");
        System.out.println((int) late.getAndAdd(1) + " " + Late.value);
        System.out.println((int) Own.VALUE.getAndAdd(100) + " " + Own.value);
    }
}
