// Checks the questions that a Class answers without reflection, java.lang.reflect.Array, and the VM's own messages.
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public class ClassQueries {
    enum Loud {
        A, B { };

        static { System.out.println("Loud starts"); }
    }

    protected record Point(int x) implements Comparable<Point> {
        @Override public int hashCode() { return 1; }
        @Override public int compareTo(Point other) { return Integer.compare(x, other.x); }
    }

    private interface Marker {}

    static class Broken { static int value = Integer.parseInt("x"); }

    static void describe(Class<?> c) {
        System.out.println(String.join(" | ", c.toString(), c.getSimpleName(), c.getCanonicalName(), c.getTypeName(), c.descriptorString(),
                c.getPackageName(), Modifier.toString(c.getModifiers()), "" + c.getSuperclass(), Arrays.toString(c.getInterfaces()),
                c.getDeclaringClass() + " " + c.getEnclosingClass() + " " + c.getNestHost(), c.getModule().getName(),
                c.getClassLoader() == null ? "boot" : c.getClassLoader().getName(),
                "" + c.isEnum() + c.isRecord() + c.isAnonymousClass() + c.isLocalClass() + c.isMemberClass() + c.isInterface()));
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("ok");
        } catch (RuntimeException | LinkageError e) {
            System.out.println(e + (e.getCause() == null ? "" : ", from " + e.getCause()));
        }
    }

    public static void main(String[] args) {
        class Local {}
        for (Class<?> c : List.of(int.class, void.class, long[][].class, Map.Entry.class, Loud.class, Point.class, Marker[].class,
                Local.class, new Marker() {}.getClass(), java.sql.Date.class, Object.class)) {
            describe(c);
        }
        System.out.println("constants " + Arrays.toString(Loud.class.getEnumConstants()) + " " + String.class.getEnumConstants());
        describe(Loud.B.getClass());
        System.out.println(EnumSet.complementOf(EnumSet.of(Loud.A)) + " " + new EnumMap<>(Map.of(Loud.B, 1)));
        attempt(() -> Loud.valueOf("C"));

        Map<Point, Integer> colliding = new HashMap<>();
        for (int i = 0; i < 100; i++) colliding.put(new Point(i * 37 % 100), i);
        System.out.println(colliding.values());

        Object grid = Array.newInstance(args.length == 0 ? long.class : int.class, 2, 3);
        Array.set(Array.get(grid, 1), 2, 'A');
        Array.setInt(Array.get(grid, 0), 0, -5);
        System.out.println(Arrays.deepToString((Object[]) grid) + " " + Array.getLength(grid) + " " + Array.getDouble(Array.get(grid, 1), 2));
        System.out.println(Array.newInstance(colliding.keySet().iterator().next().getClass(), 1).getClass() + " " + Marker.class.arrayType());
        attempt(() -> Array.newInstance(void.class, 1));
        attempt(() -> Array.newInstance(int.class, -1));
        attempt(() -> Array.get(new int[1], 1));
        attempt(() -> Array.getLength("text"));
        attempt(() -> Array.getInt(new long[1], 0));
        attempt(() -> Array.getInt(new Integer[1], 0));
        attempt(() -> Array.set(new int[1], 0, 1L));
        attempt(() -> Array.set(new String[1], 0, 1));

        Object text = "text", ints = new int[1];
        attempt(() -> System.out.println((Integer) text));
        attempt(() -> System.out.println((Marker) text));
        attempt(() -> System.out.println((long[]) ints));
        attempt(() -> Point.class.cast(text));
        attempt(() -> System.arraycopy(text, 0, ints, 0, 1));
        attempt(() -> System.arraycopy(ints, 0, new Object[1], 0, 1));
        attempt(() -> System.arraycopy(ints, -1, ints, 0, 1));
        attempt(() -> System.arraycopy(ints, 0, ints, 0, -2));
        attempt(() -> System.arraycopy(new String[3], 0, new Object[2], 1, 2));
        attempt(() -> System.arraycopy(ints, 2, ints, 0, Integer.MAX_VALUE));
        attempt(() -> Arrays.copyOf(new Object[] {text}, 1, Integer[].class));
        attempt(() -> Arrays.copyOf(args, -1));
        attempt(() -> Broken.value++);
        attempt(() -> Broken.value++);
    }
}
