// Checks that a thread which races with a copy, a clone or a fill sees each element whole.
// stress: 5000
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

public class WholeElements {
    static final int ROUNDS = 60_000;
    /** Its last elements are a tail after any size of block. */
    static final int LENGTH = 11;

    static volatile boolean isOver;

    /** The writer stores one of two values, as its argument says, until the reader has looked often enough. */
    static void race(String name, IntConsumer writer, BooleanSupplier isWhole) throws InterruptedException {
        writer.accept(0);
        isOver = false;
        Thread thread = Thread.ofPlatform().start(() -> {
            for (int which = 0; !isOver; which ^= 1) {
                writer.accept(which);
            }
        });
        boolean wasWhole = true;
        for (int i = 0; i < ROUNDS; i++) {
            wasWhole &= isWhole.getAsBoolean();
            if (i % 1000 == 0) {
                // With one processor, waking up stops the writer anywhere.
                Thread.sleep(1);
            }
        }
        isOver = true;
        thread.join();
        System.out.println(name + (wasWhole ? " whole" : " torn"));
    }

    public static void main(String[] args) throws InterruptedException {
        int length = LENGTH + args.length, last = length - 1;

        // The two values differ in more than one byte of their addresses.
        Object first = "in the image", second = new Object();
        Object[][] objects = new Object[2][length];
        Arrays.fill(objects[0], first);
        Arrays.fill(objects[1], second);
        Object[] shared = new Object[length];
        race("references", which -> System.arraycopy(objects[which], 0, shared, 0, length), () -> hasOnly(shared, first, second));
        race("clone", which -> Arrays.fill(shared, objects[which][0]), () -> hasOnly(shared.clone(), first, second));

        long[][] longs = {new long[length], new long[length]};
        Arrays.fill(longs[1], -1);
        long[] sharedLongs = new long[length];
        race("longs", which -> System.arraycopy(longs[which], 0, sharedLongs, 0, length), () -> isEither(sharedLongs[last], -1));
        MemorySegment segment = MemorySegment.ofArray(sharedLongs);
        race("fill", which -> segment.fill((byte) -which), () -> isEither(sharedLongs[last], -1));

        short[][] shorts = {{0}, {-1}};
        short[] sharedShorts = new short[1];
        race("one short", which -> System.arraycopy(shorts[which], 0, sharedShorts, 0, 1 + args.length), () -> isEither(sharedShorts[0], -1));

        IntBuffer[] bigEndian = {ByteBuffer.allocate(4 * length).asIntBuffer(), ByteBuffer.allocate(4 * length).asIntBuffer().put(0, 1)};
        int[] sharedInts = new int[length];
        race("swapped", which -> bigEndian[which].get(0, sharedInts), () -> isEither(sharedInts[0], 1));
    }

    static boolean hasOnly(Object[] array, Object first, Object second) {
        for (Object seen : array) {
            if (seen != first && seen != second) {
                return false;
            }
        }
        return true;
    }

    static boolean isEither(long seen, long other) {
        return seen == 0 || seen == other;
    }
}
