// Checks arrays that take much of the heap: zeroing on reuse, reclamation, references in them, and sizes that cannot be met.
// run: -Xmx256m
// stress: 100000
import java.util.Arrays;

public class HugeArrays {
    static Object sink;

    static long sample(int megabytes) {
        long[] a = new long[megabytes << 17];
        long dirty = 0, sum = 0;
        for (int i = 0; i < a.length; i += 509) { dirty |= a[i]; a[i] = ~i; }
        dirty |= a[a.length - 1];
        a[a.length - 1] = -1;
        System.arraycopy(a, 0, a, 509, a.length - 509);
        for (int i = 0; i < a.length; i += 509) sum += a[i];
        return dirty != 0 ? 1 : sum;
    }

    static void references() {
        Object[] refs = new Object[6_000_000];
        for (int i = refs.length - 1; i >= 0; i -= 1009) { refs[i] = "e" + i; sink = new byte[20_000]; }
        Object[] grown = Arrays.copyOf(refs, refs.length + 1);
        refs = null;
        System.gc();
        long hash = 0;
        for (int i = grown.length - 2; i >= 0; i -= 1009) hash = hash * 31 + grown[i].hashCode();
        System.out.println("references " + hash + " " + grown[grown.length - 1]);
    }

    static void tooLarge(String name, Runnable allocate) {
        try {
            allocate.run();
            System.out.println(name + " fits");
        } catch (OutOfMemoryError e) {
            System.out.println(name + " is too large: " + e.getMessage());
        }
    }

    public static void main(String[] args) {
        tooLarge("the longest", () -> sink = new byte[Integer.MAX_VALUE - 2]);
        tooLarge("one longer", () -> sink = new byte[Integer.MAX_VALUE - 1]);
        for (int megabytes : new int[] {1, 40, 100, 3, 100, 70, 100}) System.out.println(megabytes + " MB " + sample(megabytes));
        references();

        // Byte sizes that wrap to something small when computed in 32 bits.
        int zero = args.length;
        tooLarge("byte[max]", () -> sink = new byte[Integer.MAX_VALUE - zero]);
        tooLarge("long[2^29]", () -> sink = new long[(1 << 29) + zero]);
        tooLarge("int[2^30 + 1]", () -> sink = new int[(1 << 30) + 1]);
        tooLarge("Object[2^30]", () -> sink = new Object[(1 << 30) + zero]);
        tooLarge("char[2][max]", () -> sink = new char[2][Integer.MAX_VALUE - 8]);
        System.out.println("afterwards " + sample(50));
    }
}
