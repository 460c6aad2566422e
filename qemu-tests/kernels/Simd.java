// build: --add-modules jdk.incubator.vector
// java: --add-modules jdk.incubator.vector
// javac: --add-modules jdk.incubator.vector
import jdk.incubator.vector.*;

public class Simd {
    static final VectorSpecies<Integer> S = IntVector.SPECIES_PREFERRED;

    static int dot(int[] a, int[] b) {
        IntVector sum = IntVector.zero(S);
        for (int i = 0; i < a.length; i += S.length())
            sum = sum.add(IntVector.fromArray(S, a, i).mul(IntVector.fromArray(S, b, i)));
        return sum.reduceLanes(VectorOperators.ADD);
    }

    public static void main(String[] args) throws Throwable {
        Harness.add("vector-api-dot-4k", 20, () -> {
            int[] a = Harness.ints(4096, 1000, 1), b = Harness.ints(4096, 1000, 2);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    a[0] = i;
                    s += dot(a, b);
                }
                return s;
            };
        });
        Harness.run(args);
    }
}
