// Checks the conversions, bridges, markers and identities that LambdaMetafactory gives a lambda.
import java.io.Serializable;
import java.util.*;
import java.util.function.*;

public class LambdaShapes extends ArrayList<String> {
    interface Marker {}
    interface Loose { Object get(); }
    interface Tight { String get(); }
    interface Both extends Loose, Tight {}
    interface Wide { double apply(byte b, char c, short s, int i, long l, float f, double d, boolean z); }
    interface Noisy { int SIDE = note("Noisy initialized"); void run(); default void twice() { run(); run(); } }
    interface Quiet { int SIDE = note("Quiet initialized"); void run(); }
    interface Secretive { private String secret() { return "secret"; } default Supplier<String> leak() { return this::secret; } }
    static class Lazy { static { note("Lazy initialized"); } static int one() { return 1; } }

    static int note(String text) { System.out.println(text); return 0; }
    static double sum(double a, long b, int c, float d, float e, double f, Object g, Boolean h) { return a + b + c + d + e + f + (Double) g; }
    static <T> T same(T value) { return value; }
    static Runnable constant() { return () -> {}; }
    static Runnable capturing(int n) { return () -> note("" + n); }
    static String joined(String... parts) { return String.join("+", parts); }

    static void attempt(Runnable action) {
        try { action.run(); } catch (RuntimeException e) { System.out.println(e.getClass().getName()); }
    }

    @Override public String toString() { return "overridden"; }
    Supplier<String> inherited() { return super::toString; }
    BiConsumer<Integer, Integer> guarded() { return this::removeRange; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        Wide wide = LambdaShapes::sum;
        System.out.println(wide.apply((byte) -1, 'a', (short) 3, 4, 5, 6.5f, 7.25, true));
        ToLongFunction<Integer> unboxAndWiden = Integer::intValue;
        Function<Character, Double> throughDouble = Math::sqrt;
        IntUnaryOperator generic = LambdaShapes::same;
        ToDoubleFunction<Short> genericWiden = LambdaShapes::same;
        Predicate<Boolean> genericBoolean = LambdaShapes::same;
        LongFunction<Object> boxed = LambdaShapes::same;
        LongConsumer dropsResult = Math::abs;
        dropsResult.accept(1);
        System.out.println(unboxAndWiden.applyAsLong(7) + " " + throughDouble.apply('Q') + " " + generic.applyAsInt(1000) + " "
                + genericWiden.applyAsDouble((short) 2) + " " + genericBoolean.test(true) + " " + boxed.apply(3).getClass());
        attempt(() -> unboxAndWiden.applyAsLong(null));
        attempt(() -> ((Function) throughDouble).apply("text"));

        Both both = () -> "bridged";
        System.out.println(((Loose) both).get() + " " + ((Tight) both).get());
        Object marked = (Runnable & Marker & Serializable) () -> {};
        System.out.println((marked instanceof Marker) + " " + (marked instanceof Serializable) + " " + (constant() instanceof Serializable));
        System.out.println((constant() == constant()) + " " + (capturing(1) == capturing(1)) + " " + (capturing(1).getClass() == capturing(2).getClass()));
        Class<?> type = constant().getClass();
        System.out.println(type.getName().startsWith("LambdaShapes$$Lambda/0x") + " " + type.isSynthetic() + " " + type.isHidden() + " " + type.getSuperclass());

        Quiet quiet = () -> note("quiet");
        quiet.run();
        Noisy noisy = () -> note("noisy");
        noisy.twice();
        IntSupplier lazy = Lazy::one;
        note("before the call");
        lazy.getAsInt();

        IntFunction<long[][]> matrix = long[][]::new;
        UnaryOperator<int[]> copy = int[]::clone;
        BinaryOperator<String> varargs = LambdaShapes::joined;
        Function<List<?>, String> objectMethod = List::toString;
        Function<Integer, StringBuilder> constructor = StringBuilder::new;
        System.out.println(matrix.apply(2).length + " " + copy.apply(new int[] {4})[0] + " " + varargs.apply("a", "b") + " "
                + objectMethod.apply(List.of(1)) + " " + constructor.apply(40).capacity() + " " + new Secretive() {}.leak().get());
        var list = new LambdaShapes();
        list.addAll(List.of("a", "b", "c"));
        list.guarded().accept(0, 2);
        System.out.println(list.inherited().get());

        long big = 1L << 40; double half = 0.5; byte small = -3; char letter = 'x'; boolean flag = args.length == 0;
        Function<Long, Supplier<String>> nested = n -> () -> big + n + " " + half + small + letter + flag;
        System.out.println(nested.apply(1L).get());
    }
}
