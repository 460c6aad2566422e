// stress: 200
import static java.lang.foreign.MemoryLayout.PathElement.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads and writes memory segments through layouts and their handles. */
public class Segments {
    static final StructLayout POINT = MemoryLayout.structLayout(JAVA_INT.withName("x"), JAVA_FLOAT.withName("y"), ADDRESS.withName("next"));
    static final VarHandle X = POINT.varHandle(groupElement("x"));

    static void refused(Runnable action) {
        try {
            action.run();
            System.out.println("allowed");
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        MemorySegment points;
        try (Arena arena = Arena.ofShared()) {
            points = arena.allocate(POINT, 3);
            VarHandle y = MemoryLayout.sequenceLayout(3, POINT).varHandle(sequenceElement(), groupElement("y"));
            y.set(points, 0L, 2L, 2.5f);
            points.set(ADDRESS, 8, points.asSlice(16));
            System.out.println(points.get(JAVA_FLOAT, 36) + " " + (points.get(ADDRESS, 8).address() - points.address()));

            Runnable count = () -> {
                for (int i = 0; i < 1000; i++) {
                    int unused = (int) X.getAndAdd(points, 16L, 1);
                }
            };
            Thread other = Thread.ofPlatform().start(count);
            count.run();
            other.join();
            System.out.println((long) X.getVolatile(points, 16L) + " " + X.compareAndSet(points, 16L, 2000, -1) + " " + X.get(points, 16L));

            MemorySegment heap = MemorySegment.ofArray(new long[2]);
            heap.set(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 0, (short) 0x102);
            heap.set(JAVA_BOOLEAN, 2, true);
            heap.set(JAVA_CHAR_UNALIGNED, 3, 'a');
            heap.setAtIndex(JAVA_DOUBLE, 1, -2.0);
            System.out.println(Arrays.toString(heap.toArray(JAVA_BYTE)) + " " + arena.allocateFrom("é!").getString(0));

            refused(() -> points.get(JAVA_INT, 2));
            refused(() -> points.get(JAVA_LONG, 48));
            refused(() -> points.asReadOnly().set(JAVA_BYTE, 0, (byte) 1));
            refused(() -> X.set(points, 0L, 1.5));
            refused(() -> JAVA_INT_UNALIGNED.varHandle().getAndAdd(points, 0L, 1));
        }
        refused(() -> points.get(JAVA_INT, 0));
    }
}
