// Checks that identity hashes survive moving, locking and waiting, leave the object's data alone, and are reasonably spread.
// run: -Xmx32m
// stress: 1000
import java.util.*;

public class IdentityHashes {
    static class Full { int a = -1, b = -1; }
    static Object sink;

    static Object make(int i) {
        return switch (i % 5) {
            case 0 -> new Object();
            case 1 -> new Full();
            case 2 -> { byte[] b = new byte[i % 23]; Arrays.fill(b, (byte) -1); yield b; }
            case 3 -> new Object[i % 4];
            default -> new String("s");
        };
    }

    static boolean intact(Object o) {
        if (o instanceof byte[] bytes) for (byte b : bytes) if (b != -1) return false;
        return !(o instanceof Full f) || (f.a & f.b) == -1;
    }

    public static void main(String[] args) throws InterruptedException {
        int count = 30_000, rounds = 6;
        Object[] objects = new Object[count];
        int[] hashes = new int[count];
        Map<Object, Integer> index = new IdentityHashMap<>();
        Arrays.setAll(objects, IdentityHashes::make);
        Object[] constants = {"literal", IdentityHashes.class, Thread.State.NEW, Boolean.TRUE};
        System.arraycopy(constants, 0, objects, 0, constants.length);

        // Object i is first hashed in round i % rounds, so hashes are taken at every age.
        for (int round = 0; round < rounds; round++) {
            for (int i = round; i < count; i += rounds) {
                if (i % 7 == 0) {
                    synchronized (objects[i]) { hashes[i] = System.identityHashCode(objects[i]); }
                } else {
                    hashes[i] = System.identityHashCode(objects[i]);
                }
                if (i % 4999 == 0) synchronized (objects[i]) { objects[i].wait(1); }
                index.put(objects[i], i);
            }
            synchronized (objects[round + 100]) {
                for (int i = 0; i < 40_000; i++) sink = new byte[500];
                if (round % 2 == 1) System.gc();
            }
            int changed = 0, lost = 0, damaged = 0;
            for (int i = 0; i < count; i++) {
                if (!intact(objects[i])) damaged++;
                if (i % rounds > round) continue;
                if (hashes[i] != System.identityHashCode(objects[i])) changed++;
                if (index.getOrDefault(objects[i], -1) != i) lost++;
            }
            System.out.println(index.size() + " hashed, " + changed + " changed, " + lost + " lost, " + damaged + " damaged");
        }
        System.out.println("spread " + (Arrays.stream(hashes).distinct().count() > count * 9 / 10)
                + ", null " + System.identityHashCode(null));
    }
}
