// Checks that young objects reachable only from old ones survive, for every way there is of storing a reference.
// run: -Xmx32m
// stress: 10000
import java.util.Arrays;
import java.util.concurrent.atomic.*;

public class OldToYoung {
    record Value(int round, int index) {}
    static class Holder { Value plain; volatile Value published; }

    static final int N = 2000, SPREAD = 97;
    static Value global;
    static Object sink;

    static void churn() {
        for (int i = 0; i < 30_000; i++) sink = new long[60];
    }

    static int wrong(Object found, int round, int index) {
        return found instanceof Value v && v.round() == round && v.index() == index ? 0 : 1;
    }

    public static void main(String[] args) {
        Holder[] holders = new Holder[N];
        Arrays.setAll(holders, i -> new Holder());
        Object[] large = new Object[N * SPREAD], copied = new Object[N], filled = new Object[N];
        Value[] checked = new Value[N];
        AtomicReferenceArray<Value> swapped = new AtomicReferenceArray<>(N), exchanged = new AtomicReferenceArray<>(N);
        System.gc();

        for (int round = 0; round < 12; round++) {
            Object[] young = new Object[N], youngToo = new Object[N];
            for (int i = 0; i < N; i++) {
                holders[i].plain = new Value(round, i);
                holders[i].published = new Value(round, -i);
                large[i * SPREAD + SPREAD - 1] = new Value(round, i);
                swapped.compareAndSet(i, swapped.get(i), new Value(round, i));
                exchanged.getAndSet(i, new Value(round, i));
                young[i] = new Value(round, i);
                youngToo[i] = new Value(round, i);
            }
            System.arraycopy(young, 0, copied, 0, N);
            System.arraycopy(youngToo, 0, checked, 0, N);
            Arrays.fill(filled, new Value(round, 7));
            global = new Value(round, 1);
            Object[] cloned = large.clone();
            young = youngToo = null;

            // The second churn comes with no new stores, so the pointers must stay remembered across collections.
            int faults = 0;
            for (int pass = 0; pass < 2; pass++) {
                churn();
                faults += wrong(global, round, 1);
                for (int i = 0; i < N; i++) {
                    int last = i * SPREAD + SPREAD - 1;
                    faults += wrong(holders[i].plain, round, i) + wrong(holders[i].published, round, -i) + wrong(large[last], round, i)
                            + wrong(swapped.get(i), round, i) + wrong(exchanged.get(i), round, i) + wrong(copied[i], round, i)
                            + wrong(checked[i], round, i) + wrong(filled[i], round, 7) + (cloned[last] == large[last] ? 0 : 1);
                }
            }
            System.out.println("round " + round + " faults " + faults + " " + checked[N - 1]);
        }
    }
}
