// Checks that a class defined at run time works with compiled code, reflection, handles, proxies, threads and the collector.
// stress: 499
import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.*;

public class Citizens {
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Tag { String value(); int[] sizes() default {1, 2}; }

    public interface Greeter { String name(); default String greet() { return "hello " + name(); } }

    public static abstract class Base implements Greeter {
        protected long seen = 40;
        protected abstract double weigh(int a, long b, float c, Object d);
        public final String report() { return greet() + " " + weigh(1, 2, 3, this) + " " + seen; }
    }

    /** The loader below defines every class whose name has "Late". */
    @Tag("late")
    public static class Late<T extends Number> extends Base implements Serializable, Cloneable, Runnable {
        public static final String CONSTANT = "constant";
        static int made;
        volatile int count;
        List<T> items = new ArrayList<>();
        byte small = -3;

        public Late() { made++; }
        @Override public String name() { return getClass().getName(); }
        @Override public String greet() { return super.greet() + "!"; }
        @Override protected double weigh(int a, long b, float c, Object d) { seen += 2; return a + b + c; }
        public static <U> U same(@Tag(value = "p", sizes = {}) U value) throws IOException { return value; }
        public Object twin() throws CloneNotSupportedException { return clone(); }
        public void fail() { items = null; items.size(); }

        @Override public void run() {
            for (int i = 0; i < 100; i++) {
                synchronized (this) { count = count + 1; Thread.yield(); }
                AtomicIntegerFieldUpdater.newUpdater(Late.class, "count").get(this);
            }
        }

        public static Object lookup() { return MethodHandles.lookup(); }
        public static Class<?> sibling() throws Exception { return Class.forName("Citizens$LateKind"); }
    }

    public enum LateKind { ONE, TWO }

    public record LatePair(int left, List<String> right) implements Serializable {
        @Override public String toString() { return left + " " + right; }
    }

    public interface LateService { int twice(int n) throws IOException; }

    public static class Hidden implements Supplier<Object> {
        @Override public Object get() {
            try {
                return MethodHandles.classData(MethodHandles.lookup(), "_", String.class) + " " + getClass().isHidden();
            } catch (IllegalAccessException e) { return e; }
        }
    }

    static byte[] bytes(String name) {
        try (InputStream in = Citizens.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) { throw new UncheckedIOException(e); }
    }

    static class Loader extends ClassLoader {
        Loader() { super("late", Citizens.class.getClassLoader()); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null || !name.contains("Late")) return known != null ? known : super.loadClass(name, resolve);
            byte[] bytes = bytes(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static void typesAndCalls(Class<?> late) throws Exception {
        Base base = (Base) late.getConstructor().newInstance();
        show(base.report(), base instanceof Runnable, base instanceof Comparable, late.getMethod("twin").invoke(base).getClass() == late);
        Object[] array = (Object[]) Array.newInstance(late, 1);
        array[0] = base;
        show(array.getClass().getName(), array instanceof Greeter[], array instanceof String[], array.clone().getClass() == array.getClass());
        try { array[0] = "text"; } catch (ArrayStoreException e) { show(e); }
        try { show((Supplier<?>) base); } catch (ClassCastException e) { show(e.getMessage().replaceAll("@\\w+", "")); }
        try {
            late.getMethod("fail").invoke(base);
        } catch (InvocationTargetException e) {
            show(e.getCause().getMessage(), e.getCause().getStackTrace()[0]);
        }
    }

    static void reflection(Class<?> late) throws Throwable {
        Method same = late.getMethod("same", Object.class);
        show(late.toGenericString(), late.getAnnotation(Tag.class).value(), same.toGenericString(), same.getParameterAnnotations()[0][0].annotationType());
        show(Arrays.stream(late.getDeclaredFields()).map(Field::toGenericString).toList(), late.getField("CONSTANT").get(null));
        Class<?> kind = (Class<?>) late.getMethod("sibling").invoke(null);
        show(kind.getEnumConstants(), kind.getClassLoader().getName(), late.getProtectionDomain().getClassLoader() == kind.getClassLoader());
        MethodHandles.Lookup inside = (MethodHandles.Lookup) late.getMethod("lookup").invoke(null);
        Object instance = inside.findConstructor(late, MethodType.methodType(void.class)).invoke();
        VarHandle small = inside.findVarHandle(late, "small", byte.class);
        show(inside, small.getAndAdd(instance, (byte) 5), small.get(instance), inside.findStaticGetter(late, "made", int.class).invoke());

        Class<?> pair = late.getClassLoader().loadClass("Citizens$LatePair");
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        new ObjectOutputStream(stream).writeObject(pair.getConstructors()[0].newInstance(4, List.of("r")));
        show(pair.getRecordComponents(), ObjectStreamClass.lookup(late).getSerialVersionUID(),
                new ObjectInputStream(new ByteArrayInputStream(stream.toByteArray())) {
                    @Override protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                        return Class.forName(type.getName(), false, late.getClassLoader());
                    }
                }.readObject());

        Class<?> service = late.getClassLoader().loadClass("Citizens$LateService");
        Object proxy = Proxy.newProxyInstance(service.getClassLoader(), new Class<?>[] {service, Greeter.class},
                (self, method, arguments) -> method.isDefault() ? InvocationHandler.invokeDefault(self, method)
                        : arguments == null ? "proxy" : 2 * (int) arguments[0]);
        show(service.getMethod("twice", int.class).invoke(proxy, 21), ((Greeter) proxy).greet(), Proxy.isProxyClass(proxy.getClass()));
    }

    static void threads(Class<?> late) throws Exception {
        Runnable shared = (Runnable) late.getConstructor().newInstance();
        List<Thread> all = new ArrayList<>();
        for (int i = 0; i < 6; i++) all.add((i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(shared));
        for (Thread thread : all) thread.join();
        Field count = late.getDeclaredField("count");
        count.setAccessible(true);
        show(count.get(shared));
    }

    static void factories() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Class<?> hidden = lookup.defineHiddenClassWithClassData(bytes("Citizens$Hidden"), "data", true).lookupClass();
        show(((Supplier<?>) hidden.getConstructor().newInstance()).get(), hidden.getName().startsWith("Citizens$Hidden/0x"));
        MethodHandle upper = lookup.findVirtual(String.class, "toUpperCase", MethodType.methodType(String.class));
        MethodType name = MethodType.methodType(String.class);
        show(((Greeter) LambdaMetafactory.metafactory(lookup, "name", MethodType.methodType(Greeter.class, String.class), name, upper, name)
                .getTarget().invoke("lambda")).greet());
        show(MethodHandleProxies.asInterfaceInstance(Greeter.class, upper.bindTo("handle")).greet());
        show(StringConcatFactory.makeConcatWithConstants(lookup, "concat", MethodType.methodType(String.class, int.class, double.class), "\1 and \1")
                .getTarget().invoke(1, 2.5));
    }

    static WeakReference<ClassLoader> useAll() throws Throwable {
        Class<?> late = new Loader().loadClass("Citizens$Late");
        show(late == new Loader().loadClass("Citizens$Late"));
        typesAndCalls(late);
        reflection(late);
        threads(late);
        return new WeakReference<>(late.getClassLoader());
    }

    static WeakReference<ClassLoader> useBriefly() throws Throwable {
        Base base = (Base) new Loader().loadClass("Citizens$Late").getConstructor().newInstance();
        base.report();
        WeakReference<ClassLoader> loader = new WeakReference<>(base.getClass().getClassLoader());
        System.gc();
        show("an instance keeps its loader", loader.get() != null, base.report());
        return loader;
    }

    public static void main(String[] args) throws Throwable {
        useAll();
        factories();
        WeakReference<ClassLoader> loader = useBriefly();
        System.gc();
        show("unloaded", loader.get() == null);
    }
}
