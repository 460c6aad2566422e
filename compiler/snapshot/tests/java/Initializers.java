import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;

/** A class whose name starts with Early must be initialized at build time, and one with Late must not. */
class Initializers {
    static class EarlyState {
        static int counter = 1;
        static final int[] TABLE = {1, 2};
        static final List<String> REGISTRY = new ArrayList<>();
        static final List<String> NAMES = List.of("a", "b".repeat(2));
        static final StringBuilder LOG = new StringBuilder("x");
        static final AtomicInteger NEXT = new AtomicInteger();
    }

    enum EarlyEnum { A, B { @Override int weight() { return 2; } }; int weight() { return 1; } }
    record EarlyRecord(int x) { static final EarlyRecord ORIGIN = new EarlyRecord(0); }
    static class EarlyEnumUser { static final Set<EarlyEnum> ALL = EnumSet.allOf(EarlyEnum.class); static final int N = EarlyEnum.values().length; }
    static class EarlyImmutableReader { static final int N = EarlyState.NAMES.get(1).hashCode() + EarlyState.TABLE.length + EarlyRecord.ORIGIN.x(); }
    static class EarlyCollections { static final Map<Object, Integer> MAP = new ConcurrentHashMap<>(Map.of("a", 1, EarlyEnum.A, 2)); }
    static class EarlyPattern { static final Pattern WORD = Pattern.compile("[a-z]+\\d*"); }
    static class EarlyLambda { static final IntUnaryOperator TWICE = x -> 2 * x; static final int FOUR = TWICE.applyAsInt(2); }
    static class EarlySeeded { static final long FIRST = new Random(42).nextLong(); }
    static class EarlyBig { static final BigInteger N = new BigInteger("123456789012345678901234567890"); }
    static class EarlyAsserting { static void check(int n) { assert n > 0; } }

    static class EarlyHandle {
        static final VarHandle VALUE;
        int value;
        static {
            try {
                VALUE = MethodHandles.lookup().findVarHandle(EarlyHandle.class, "value", int.class);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    }

    static class LateStaticReader { static final int N = EarlyState.counter; }
    static class LateStaticWriter { static { EarlyState.counter = 2; } }
    static class LateElementReader { static final int N = EarlyState.TABLE[0]; }
    static class LateElementWriter { static { EarlyState.TABLE[0] = 2; } }
    static class LateCloner { static final int[] COPY = EarlyState.TABLE.clone(); }
    static class LateCopier { static final int[] COPY = Arrays.copyOf(EarlyState.TABLE, 2); }
    static class LateFiller { static { System.arraycopy(new int[2], 0, EarlyState.TABLE, 0, 2); } }
    static class LateSizeReader { static final int N = EarlyState.REGISTRY.size(); }
    static class LateRegistrar { static { EarlyState.REGISTRY.add("late"); } }
    static class LateLogReader { static final String TEXT = EarlyState.LOG.toString(); }
    static class LateCounter { static final int ID = EarlyState.NEXT.incrementAndGet(); }
    static class LatePrinter { static { System.out.println(); } }
    static class LateStreamKeeper { static final Object OUT = System.out; }
    static class LateProperty { static final String VALUE = System.getProperty("any"); }
    static class LateEnvironment { static final String VALUE = System.getenv("HOME"); }
    static class LateLocale { static final String LOWER = "I".toLowerCase(); }
    static class LateLocaleSetter { static { Locale.setDefault(Locale.FRANCE); } }
    static class LateClock { static final long NOW = System.currentTimeMillis(); }
    static class LateSeed { static final Random RANDOM = new Random(); }
    static class LateThread { static final Thread THREAD = Thread.currentThread(); }
    static class LateProcessors { static final int N = Runtime.getRuntime().availableProcessors(); }
    static class LateDirectory { static final String PATH = new java.io.File("x").getAbsolutePath(); }
    static class LateTrace { static final Throwable TRACE = new Throwable(); }
    static class LateThrower { static final int N = Integer.parseInt("x"); }
    static class LateLarge { static final int[] TABLE = new int[100_000]; }
    static class LateHeir extends LatePrinter {}
    static class LateDependent { static final long N = LateClock.NOW; }
    static class LateCycleA { static int x = 1; static final int Y = LateCycleB.Z; }
    static class LateCycleB { static final int Z = LateCycleA.x; }
    static class LateParent { static final Object DEFAULT = new LateChild(); }
    static class LateChild extends LateParent { static final boolean SAW_PARENT = DEFAULT != null; }
}
