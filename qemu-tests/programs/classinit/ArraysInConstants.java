// Checks that a later initializer sees what the program has stored in an array that an immutable object of the JDK holds,
// or in a static field that a handle reads.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

public class ArraysInConstants {
    static class Table {
        static final int[] ROW = {1, 2};
        static final String[] NAMES = {"old"};
        static final List<int[]> ONE = List.of(ROW);
        static final List<int[]> TWO = List.of(new int[1], ROW);
        static final List<int[]> MANY = List.of(ROW, ROW, ROW);
        static final Map<String, int[]> VALUE = Map.of("row", ROW);
        static final Map<String[], String> KEY = Map.of(NAMES, "names");
        static final Map<String, int[]> ENTRIES = Map.ofEntries(Map.entry("a", ROW), Map.entry("b", ROW));
        static final Map.Entry<String, int[]> ENTRY = Map.entry("row", ROW);
        static final Set<int[]> SET = Set.of(ROW);
        static final Optional<int[]> OPTIONAL = Optional.of(ROW);
    }

    static class Counter {
        static int count = 1;
    }

    static class Handles {
        static final VarHandle COUNT;

        static {
            try {
                COUNT = MethodHandles.lookup().findStaticVarHandle(Counter.class, "count", int.class);
            } catch (ReflectiveOperationException failure) {
                throw new AssertionError(failure);
            }
        }
    }

    interface ByHandle { int SEEN = (int) Handles.COUNT.get(); }
    interface One { int SEEN = Table.ONE.get(0)[0]; }
    interface Two { int SEEN = Table.TWO.get(1)[0]; }
    interface Many { int SEEN = Table.MANY.get(2)[0]; }
    interface Value { int SEEN = Table.VALUE.get("row")[0]; }
    interface Key { String SEEN = Table.KEY.entrySet().iterator().next().getKey()[0]; }
    interface Entries { int SEEN = Table.ENTRIES.get("b")[0]; }
    interface Entry { int SEEN = Table.ENTRY.getValue().clone()[0]; }
    interface InSet { int SEEN = Table.SET.iterator().next()[0]; }
    interface InOptional { int SEEN = Table.OPTIONAL.get()[0]; }
    interface Direct { int SEEN = Table.ROW[0]; }

    public static void main(String[] args) {
        Table.ROW[0] = 5;
        Table.NAMES[0] = "new";
        Counter.count = 2;
        System.out.println(ByHandle.SEEN);
        System.out.println(One.SEEN + " " + Two.SEEN + " " + Many.SEEN + " " + Value.SEEN + " " + Key.SEEN);
        System.out.println(Entries.SEEN + " " + Entry.SEEN + " " + InSet.SEEN + " " + InOptional.SEEN + " " + Direct.SEEN);
    }
}
