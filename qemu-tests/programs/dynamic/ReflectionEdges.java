// Checks reflection's messages and corners, and constants that reach a lookup through wrappers, merges and tables.
// stress: 50
// needs: host
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

public class ReflectionEdges {
    @Retention(RetentionPolicy.RUNTIME) @interface Note { String value() default "none"; Class<?>[] types() default {int[][].class}; }

    sealed interface Shape permits Circle, Box {}
    record Circle(@Note("r") double radius, List<String>[] tags) implements Shape {}
    static final class Box<T extends Comparable<T> & Cloneable> extends ArrayList<Map.Entry<T, ? super Long>> implements Shape {
        static final int LIMIT = 7;
        static String label = "box";
        volatile long count;
        final char mark = '#';
        Object any;
        class Lid { Lid(@Note int width) {} }
        <E extends Exception> T[] pick(E fault, List<? extends T> from) throws E { return null; }
    }
    interface Greeter { default String greet() { return "hello"; } static int answer() { return 42; } }
    static class Plain implements Greeter { public int one = 1; public Plain() {} Plain(long wide) { one = (int) wide; } }
    abstract static class Vague { Vague() {} }
    static class Parallel extends ClassLoader { static { registerAsParallelCapable(); } }
    static class Failing { static { if (true) throw new IllegalStateException("init"); } static void call() {} }
    static class Lazy { static { System.out.println("Lazy initialized"); } static int value = 3; }
    enum Coin { HEADS }

    static void show(String title, Callable<Object> action) {
        try {
            System.out.println(title + ": " + action.call());
        } catch (Throwable t) {
            System.out.println(title + ": " + t);
        }
    }

    static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static List<String> sorted(Object[] items) {
        return Arrays.stream(items).map(Object::toString).sorted().toList();
    }

    public static void main(String[] args) throws Exception {
        Box<?> box = new Box<>();
        show("wrapper", () -> field(Box.class, "label").get(null) + " " + field(Plain.class, "one").getLong(new Plain()));
        show("merge", () -> Class.forName(args.length == 0 ? "ReflectionEdges$Plain" : "ReflectionEdges$Vague").getSimpleName());
        for (Class<?> type : new Class<?>[] {Plain.class, Vague.class}) show("table", () -> sorted(type.getDeclaredConstructors()));
        show("getClass", () -> new Plain().getClass().getField("one").get(new Plain()));

        show("static final", () -> { field(Box.class, "LIMIT").setInt(null, 1); return null; });
        show("wrong value", () -> { field(Box.class, "count").set(box, "text"); return null; });
        show("null value", () -> { field(Box.class, "count").set(box, null); return null; });
        show("wrong holder", () -> field(Box.class, "count").get("text"));
        show("narrowing", () -> field(Box.class, "count").getInt(box));
        show("char", () -> field(Box.class, "mark").getFloat(box));
        show("primitive to object", () -> { field(Box.class, "any").setInt(box, 1); return null; });
        show("record field", () -> { field(Circle.class, "radius").setDouble(new Circle(1, null), 2); return null; });
        show("closed module", () -> { String.class.getDeclaredField("hash").get("x"); return null; });
        show("lazy", () -> { Field value = field(Lazy.class, "value"); System.out.println("looked up"); return value.get(null); });
        show("updater", () -> AtomicLongFieldUpdater.newUpdater(Box.class, args.length == 0 ? "count" : "any").addAndGet(box, 5));

        show("default", () -> Plain.class.getMethod("greet").invoke(new Plain()));
        show("interface static", () -> Greeter.class.getMethod("answer").invoke(null) + " " + sorted(Plain.class.getMethods()).size());
        show("not inherited", () -> Plain.class.getMethod("answer"));
        show("count", () -> Plain.class.getMethod("greet").invoke(new Plain(), 1));
        show("receiver", () -> Plain.class.getMethod("greet").invoke(1));
        show("mismatch", () -> Plain.class.getDeclaredConstructor(long.class).newInstance(1.5));
        show("widened", () -> Plain.class.getDeclaredConstructor(long.class).newInstance('a').one);
        show("abstract", () -> Vague.class.getDeclaredConstructor().newInstance());
        show("enum", () -> Coin.class.getDeclaredConstructors()[0].newInstance("TAILS", 1));
        show("failing", () -> Failing.class.getDeclaredMethod("call").invoke(null));
        show("library", () -> Integer.class.getMethod("parseInt", String.class, int.class).invoke(null, "ff", 16));

        for (RecordComponent part : Circle.class.getRecordComponents()) {
            show("component", () -> part + " " + part.getGenericType() + " " + sorted(part.getAnnotations())
                    + " " + part.getAccessor().invoke(new Circle(2.5, null)));
        }
        show("parameters", () -> Arrays.toString(Circle.class.getDeclaredConstructors()[0].getParameters()));
        show("inner", () -> Arrays.deepToString(Box.Lid.class.getDeclaredConstructors()[0].getParameterAnnotations()));
        show("generic", () -> Box.class.toGenericString() + " " + Box.class.getGenericSuperclass());
        show("generic method", () -> Box.class.getDeclaredMethod("pick", Exception.class, List.class).toGenericString());
        show("token", () -> new HashMap<String, List<Coin>>() {}.getClass().getGenericSuperclass());
        show("related", () -> sorted(Shape.class.getPermittedSubclasses()) + " " + sorted(Box.class.getDeclaredClasses())
                + " " + Plain.class.getPermittedSubclasses());
        class Local {}
        show("enclosing", () -> Local.class.getEnclosingMethod().getName() + " " + Plain.class.getEnclosingMethod());
        show("arrays", () -> Class.forName("[[Ljava.lang.String;").getSimpleName() + " " + int[].class.getDeclaredFields().length);
        show("no primitive", () -> Class.forName("int"));
        show("boot loader", () -> Class.forName("ReflectionEdges$Plain", false, null));
        show("delegation", () -> new ClassLoader(ReflectionEdges.class.getClassLoader()) {}.loadClass("ReflectionEdges$Plain"));
        show("package", () -> String.class.getPackage().getName() + " " + (Plain.class.getPackage() == Box.class.getPackage()));
        show("package by name", () -> Package.getPackage("java.util") + " " + Package.getPackage("no.such") + " "
                + Plain.class.getClassLoader().getDefinedPackage("java.util"));
        show("annotation's methods", () -> sorted(Arrays.stream(Box.Lid.class.getDeclaredConstructors()[0].getParameterAnnotations())
                .flatMap(Arrays::stream).findFirst().orElseThrow().annotationType().getMethods()));
        show("parallel", () -> ClassLoader.getSystemClassLoader().isRegisteredAsParallelCapable() + " "
                + new Parallel().isRegisteredAsParallelCapable() + " " + new Parallel() {}.isRegisteredAsParallelCapable());
        show("no name", () -> new ClassLoader() { final Class<?> found = findLoadedClass(null); }.found);
        show("assertion status", () -> new ClassLoader() { { setDefaultAssertionStatus(false); } }.getName());
        show("library", () -> {
            try {
                System.loadLibrary("no-such-library");
                return "loaded";
            } catch (UnsatisfiedLinkError e) {
                return System.mapLibraryName("absent");
            }
        });
        show("unsafe", () -> {
            Object unsafe = field(Class.forName("sun.misc.Unsafe"), "theUnsafe").get(null);
            return ((Plain) ((sun.misc.Unsafe) unsafe).allocateInstance(Plain.class)).one;
        });
    }
}
