// Closes shared arenas while platform and virtual threads read them. A large one is unmapped, so a late read would crash.
// stress: 2000
// needs: system
import java.lang.foreign.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

public class SharedArenas {
    static final int SIZE = 1 << 20;

    static void readUntilClosed(MemorySegment segment, int style) {
        ByteBuffer buffer = segment.asByteBuffer();
        byte[] copy = new byte[style == 2 ? SIZE : 0];
        for (int at = 0;; at = (at + 4099) % SIZE) {
            byte read = switch (style) {
                case 0 -> (byte) buffer.getLong(at & -8);
                case 1 -> buffer.get(at);
                default -> { buffer.get(0, copy); yield copy[at]; }
            };
            if (read != 7) throw new AssertionError("read " + read + " from freed memory");
        }
    }

    public static void main(String[] args) throws InterruptedException {
        AtomicInteger refused = new AtomicInteger();
        for (int round = 0; round < 12; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(SIZE).fill((byte) 7);
            CountDownLatch started = new CountDownLatch(2);
            int style = round % 3;
            List<Thread> threads = new ArrayList<>();
            for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
                threads.add(builder.start(() -> {
                    Arena.ofShared().close();
                    started.countDown();
                    try {
                        readUntilClosed(segment, style);
                    } catch (IllegalStateException closed) {
                        refused.incrementAndGet();
                    }
                }));
            }
            started.await();
            Thread.sleep(2);
            arena.close();
            for (Thread thread : threads) thread.join();
        }
        System.out.println(refused + " readers saw their arena close");
    }
}
