// Checks computed serial ids, and the forms of lambdas, proxies, exceptions, arrays and Externalizable classes.
// stress: 2000
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class SerialForms {
    protected abstract static class Ünusual implements Comparable<Ünusual>, Serializable {
        static int counter = 1;
        private static int hidden;
        protected transient volatile long[] cache;
        Ünusual() {}
        private Ünusual(int unused) {}
        public synchronized int compareTo(Ünusual other) { return 0; }
        static void list(String... names) {}
    }
    static class Concrete extends Ünusual {}
    static class Announced implements Serializable { static { System.out.println("initialized for its id"); } }
    public static class Manual implements Externalizable {
        int value;
        public Manual() {}
        public void writeExternal(ObjectOutput out) throws IOException { out.writeInt(value + 1); }
        public void readExternal(ObjectInput in) throws IOException { value = in.readInt(); }
    }
    record Answer(String text) implements InvocationHandler, Serializable {
        public Object invoke(Object proxy, Method method, Object[] args) { return text; }
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        copy(args.length == 0 ? new Concrete() : new Announced());
        for (Class<?> type : List.of(Ünusual.class, Concrete.class, Manual.class, Announced.class, int[][].class, Concrete[].class)) {
            System.out.println(ObjectStreamClass.lookup(type).getSerialVersionUID());
        }
        int step = args.length + 3;
        System.out.println(copy((IntUnaryOperator & Serializable) n -> n + step).applyAsInt(1) + " " + copy(new Manual()).value);
        System.out.println(copy(Proxy.newProxyInstance(SerialForms.class.getClassLoader(), new Class<?>[] {Runnable.class}, new Answer("proxied"))));
        Throwable fault = copy(new IllegalStateException("outer", new IOException("inner")));
        System.out.println(fault + " " + fault.getCause() + " " + fault.getStackTrace()[0]);
        System.out.println(copy(List.of(new TreeSet<>(Set.of(2, 1)), new java.math.BigDecimal("1.50"), java.time.Duration.ofMinutes(3), String.class)));
    }
}
