// Checks collections, streams, atomics, variable handles, buffers and java.time, as one thread uses them.
// stress: 50
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

public class EverydayData {
    /** Its initializer prints, so the compiler must find these handles for a class that starts at run time. */
    static class Node {
        static final VarHandle NEXT, TOTAL;
        static final AtomicLongFieldUpdater<Node> STAMP = AtomicLongFieldUpdater.newUpdater(Node.class, "stamp");
        static int total = 3;
        volatile Node next;
        volatile long stamp;

        static {
            System.out.println("Node starts");
            try {
                NEXT = MethodHandles.lookup().findVarHandle(Node.class, "next", Node.class);
                TOTAL = MethodHandles.lookup().findStaticVarHandle(Node.class, "total", int.class);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void collections() {
        List<Integer> numbers = new Random(7).ints(500, 0, 100).boxed().collect(Collectors.toCollection(LinkedList::new));
        Integer[] array = numbers.toArray(new Integer[0]);
        Arrays.sort(array, Comparator.reverseOrder());
        System.out.println(array[0] + " " + new PriorityQueue<>(numbers).peek() + " " + new ConcurrentSkipListSet<>(numbers).headSet(4)
                + " " + new ArrayDeque<>(numbers).reversed().peek() + " " + BitSet.valueOf(new long[] {37}));
        System.out.println(numbers.stream().collect(Collectors.partitioningBy(n -> n > 50, Collectors.averagingInt(n -> n))));
        System.out.println(Stream.iterate(1, n -> n * 3).limit(7).gather(Gatherers.windowFixed(3)).toList() + " "
                + IntStream.rangeClosed(1, 4).summaryStatistics());
        BlockingQueue<String> queue = new LinkedBlockingQueue<>(new CopyOnWriteArrayList<>(List.of("x", "y")));
        System.out.println(new ConcurrentLinkedDeque<>(queue).pollLast() + " " + CompletableFuture.completedFuture(2).thenApply(n -> n * 21).join());
        System.out.println(new SplittableRandom(1).nextLong() + " " + new Random(2).nextGaussian() + " "
                + (ThreadLocalRandom.current().nextInt(5) < 5) + " " + (Math.random() < 1));
    }

    static void memory() {
        Node node = new Node();
        System.out.println(Node.NEXT.compareAndSet(node, null, node) + " " + (node.next == node) + " " + (int) Node.TOTAL.getAndAdd(4)
                + " " + Node.total + " " + Node.STAMP.addAndGet(node, 9));
        LongAdder adder = new LongAdder();
        adder.add(5);
        AtomicReferenceArray<String> slots = new AtomicReferenceArray<>(2);
        System.out.println(adder + " " + slots.compareAndSet(1, null, "s") + slots + " " + new AtomicBoolean().getAndSet(true)
                + " " + new AtomicIntegerArray(3).addAndGet(2, 8));
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(64), ByteBuffer.allocateDirect(64))) {
            buffer.put((byte) 1).putDouble(0.1).asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9});
            System.out.println(buffer.order(ByteOrder.LITTLE_ENDIAN).getLong(13) + " " + buffer.clear().hashCode());
            java.util.zip.CRC32 crc = new java.util.zip.CRC32();
            crc.update(7);
            crc.update(buffer.position(3));
            System.out.println(crc.getValue());
        }
    }

    static void time() {
        ZonedDateTime moment = Instant.ofEpochSecond(1_711_846_800L).atZone(ZoneId.of("Europe/Paris"));
        System.out.println(moment + " " + moment.minusHours(1) + " " + moment.getDayOfWeek() + " " + Duration.ofMillis(98_765_432));
        System.out.println(LocalDate.parse("2024-02-29").plusYears(1).format(DateTimeFormatter.ofPattern("dd/MM/yyyy")) + " "
                + Period.between(LocalDate.EPOCH, moment.toLocalDate()) + String.format(" %tF %<tT", moment));
        System.out.println(ZoneId.systemDefault() + " " + TimeZone.getTimeZone("Asia/Kathmandu").getRawOffset() + " "
                + (LocalDate.now().getYear() > 2024));
    }

    public static void main(String[] args) {
        collections();
        memory();
        time();
    }
}
