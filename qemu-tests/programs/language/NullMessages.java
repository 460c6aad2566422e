// Checks the message of each NullPointerException that the JVM throws: what failed, and how the null was computed.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

public class NullMessages {
    interface Action {
        void run() throws Throwable;
    }

    static class Child extends NullMessages {
        static Child absent;
    }

    static String missing;
    static int zero;
    static NullMessages[][][][][][] cube = new NullMessages[1][1][1][1][1][1];
    static Object sink;
    int[] counts;
    int index;
    long size;
    NullMessages next;
    NullMessages self = this;

    static void show(Action action) {
        try {
            action.run();
            System.out.println("nothing thrown");
        } catch (Throwable failure) {
            System.out.println(failure);
        }
    }

    static <T> T none() {
        return null;
    }

    NullMessages find(Object key, String[] names, StringBuilder text, long wide, Map.Entry<?, ?> entry, ObjectsLike[][] more) {
        return next;
    }

    static class ObjectsLike {}

    private void hidden() {}

    static int parameter(long wide, String text) {
        return text.length();
    }

    int reassigned(String text, boolean resets) {
        if (resets) {
            text = missing;
        }
        return text.length();
    }

    static int inLoop(String text) {
        for (int sum = 0; ; text = missing) {
            sum += text.length();
        }
    }

    static int inHandler(String text) {
        text = missing;
        try {
            return 1 / zero;
        } catch (ArithmeticException failure) {
            return text.length();
        }
    }

    int ownField() {
        return next.index;
    }

    static String caughtInPlace(NullMessages node) {
        try {
            return "sum " + (node.self.index + node.next.index + node.counts.length);
        } catch (NullPointerException failure) {
            return failure.getMessage();
        }
    }

    static void arrays() {
        show(() -> { boolean[] a = none(); sink = a[0]; });
        show(() -> { byte[] a = none(); a[0] = 1; });
        show(() -> { char[] a = none(); a[0]++; });
        show(() -> { short[] a = none(); a[0] = 1; });
        show(() -> { int[] a = none(); a[0] = 1; });
        show(() -> { long[] a = none(); a[0] = 1; });
        show(() -> { float[] a = none(); sink = a[0]; });
        show(() -> { double[] a = none(); a[0] += 1; });
        show(() -> { String[] a = none(); a[0] = ""; });
        show(() -> { String[] a = none(); sink = a.clone(); });
        show(() -> { int[] a = none(); for (int element : a) sink = element; });
        show(() -> cube[0][0][0][0][0][0].index++);
        NullMessages[] row = new NullMessages[40_001];
        int[] indices = {7};
        byte[] bytes = {7};
        show(() -> row[100].index++);
        show(() -> row[1000].index++);
        show(() -> row[40_000].index++);
        show(() -> row[zero].index++);
        show(() -> row[zero + 1].index++);
        show(() -> row[indices[0]].index++);
        show(() -> row[bytes[0]].index++);
        show(() -> row["".length()].index++);
        show(() -> { for (int i = 2; ; i++) row[i].hidden(); });
        show(() -> (new int[1][])[0][0]++);
    }

    public static void main(String[] args) {
        NullMessages node = new NullMessages();
        show(() -> missing.length());
        show(() -> node.next.next = node);
        show(() -> node.next.size = 1);
        show(() -> node.counts[0]++);
        show(() -> System.out.println(node.counts.length));
        show(() -> node.self.self.self.self.self.self.next.index++);
        show(() -> new NullMessages().next.index++);
        show(() -> Child.absent.hashCode());
        show(() -> Child.missing.isEmpty());
        show(() -> node.find(null, null, null, 0, null, null).find(null, null, null, 0, null, null));
        show(() -> node.self.find(null, null, null, 0, null, null).index++);
        show(() -> ((NullMessages) null).hidden());
        show(() -> ((String) sink).length());
        show(() -> (zero == 0 ? missing : "").length());
        show(() -> (missing = none()).length());
        show(() -> { int unboxed = Map.<String, Integer>of().get("key"); });
        show(() -> { List<String> list = none(); list.add(0, ""); });
        show(() -> { synchronized (node.next) { zero++; } });
        show(() -> { RuntimeException failure = none(); throw failure; });
        show(() -> { switch (missing) { case "a" -> zero++; default -> zero--; } });
        show(() -> parameter(0, null));
        show(() -> node.reassigned(null, false));
        show(() -> inLoop(""));
        show(() -> inHandler(""));
        show(node::ownField);
        System.out.println(caughtInPlace(node));
        arrays();

        show(() -> { MethodHandle handle = none(); int result = (int) handle.invokeExact("", 1); });
        show(() -> { VarHandle handle = none(); handle.set(node, 1); });
        show(() -> { Function<String, Integer> length = String::length; length.apply(null); });
        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("own"); });
        show(() -> Objects.requireNonNull(null));
        show(() -> System.arraycopy(null, 0, args, 0, 0));
        show(() -> {
            try {
                missing.length();
            } catch (NullPointerException failure) {
                throw failure.fillInStackTrace();
            }
        });
    }
}
