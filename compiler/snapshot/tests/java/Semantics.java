import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The interpreter and HotSpot must give the same report. */
public class Semantics {
    enum Suit { CLUBS, HEARTS { @Override public String toString() { return "hearts"; } } }

    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Pair(Shape left, Shape right) implements Shape {}

    static class Cell {
        static long total = 5;
        volatile int count;
        byte small = -2;
        char letter = '\uffff';
        boolean flag = true;
    }

    public static void main(String[] args) throws Exception {
        System.out.print(report());
    }

    static String report() throws Exception {
        List<Object> lines = new ArrayList<>();
        arithmetic(lines, Integer.MIN_VALUE, -1, Double.NaN);
        failures(lines, 0, new Integer[1]);
        memory(lines);
        library(lines);
        lines.add(finallyOrder(new StringBuilder(), 3));
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    static void arithmetic(List<Object> lines, int min, int minusOne, double nan) {
        lines.add(min / minusOne + " " + min % minusOne + " " + (min >>> 33) + " " + ((long) min << 65));
        lines.add((int) nan + " " + (long) (1e30 * minusOne) + " " + (nan < 0) + (nan != nan) + " " + 0.0 * minusOne);
        int a = 1, b = 2;
        for (int i = 0; i < 5; i++) {
            int swapped = a;
            a = b;
            b = swapped;
        }
        lines.add(a + " " + b + " " + switch (min) { case 7 -> "seven"; case Integer.MIN_VALUE -> "least"; default -> "other"; });
    }

    static void failures(List<Object> lines, int zero, Object[] integers) {
        List<Runnable> failing = List.of(
                () -> lines.add(1 / zero),
                () -> lines.add(integers[zero - 1]),
                () -> lines.add(new int[zero - 3]),
                () -> integers[0] = "text",
                () -> lines.add((String[]) integers),
                () -> lines.add((Cell) (Object) "text"),
                () -> System.arraycopy(integers, 1, integers, 0, 1),
                () -> System.arraycopy(new int[1], 0, new long[1], 0, 1),
                () -> System.arraycopy(new Object[] {"text"}, 0, integers, 0, 1),
                () -> System.arraycopy(new String[] {"text"}, 0, integers, 0, 1),
                () -> "abc".substring(2, 1),
                () -> java.util.Objects.checkFromIndexSize(2, 5, 3));
        for (Runnable action : failing) {
            try {
                action.run();
            } catch (RuntimeException e) {
                lines.add(e);
            }
        }
    }

    static void memory(List<Object> lines) throws Exception {
        Cell cell = new Cell();
        VarHandle small = MethodHandles.lookup().findVarHandle(Cell.class, "small", byte.class);
        VarHandle total = MethodHandles.lookup().findStaticVarHandle(Cell.class, "total", long.class);
        lines.add((byte) small.getAndAdd(cell, (byte) 1) + " " + cell.small + " " + (int) cell.letter + " " + cell.flag);
        Cell.total++;
        lines.add((long) total.getAndAdd(10L) + " " + Cell.total);
        lines.add(AtomicIntegerFieldUpdater.newUpdater(Cell.class, "count").addAndGet(cell, 4) + " " + cell.count);
        long[][] rows = {{1, 2, 3}, null};
        long[][] copy = rows.clone();
        System.arraycopy(rows[0], 0, rows[0], 1, 2);
        lines.add(Arrays.deepToString(copy) + " " + Arrays.mismatch(new long[20], Arrays.copyOf(new long[] {0, 0, 1}, 20)));
    }

    static void library(List<Object> lines) {
        Object shape = new Pair(new Circle(1.5), null);
        lines.add(shape instanceof Pair(Circle(double radius), Shape _) ? shape + " " + radius : "no match");
        lines.add(EnumSet.allOf(Suit.class) + " " + Suit.valueOf("HEARTS").getDeclaringClass().getCanonicalName());
        lines.add(IntStream.range(0, 20).boxed().collect(Collectors.groupingBy(n -> n % 3, TreeMap::new, Collectors.counting())));
        lines.add(BigInteger.TWO.pow(200).mod(BigInteger.valueOf(1_000_003)));
        lines.add(String.format(Locale.US, "%,12.3f|%-6s|%08x", 98765.4321, "ab", 255));
        lines.add("a1b22c".replaceAll("\\d+", "-") + " " + (new String("text").intern() == "text"));
        lines.add(int[][].class.getSimpleName() + " " + String.class.getModule() + " " + Suit.HEARTS.getClass().isAnonymousClass());
    }

    static StringBuilder finallyOrder(StringBuilder log, int depth) {
        try {
            if (depth == 0) {
                throw new IllegalStateException();
            }
            return finallyOrder(log, depth - 1);
        } catch (IllegalStateException e) {
            if (depth < 2) {
                throw e;
            }
            return log.append("caught ");
        } finally {
            log.append(depth).append(' ');
        }
    }
}
