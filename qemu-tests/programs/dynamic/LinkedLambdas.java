// Checks direct calls of LambdaMetafactory, with which libraries make accessors and act on a caller's behalf.
// stress: 500
import static java.lang.invoke.MethodType.methodType;

import java.io.IOException;
import java.lang.invoke.*;
import java.util.Arrays;
import java.util.function.*;

public class LinkedLambdas {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private long total;

    private long add(long amount) { return total += amount; }
    private short small() { return (short) total; }
    static String join(String prefix, int count, Object[] rest) { return prefix + count + Arrays.toString(rest); }
    static void fail() throws IOException { throw new IOException("checked"); }

    static MethodHandle link(String name, MethodType factory, MethodType erased, MethodHandle body, MethodType dynamic) throws Exception {
        return LambdaMetafactory.metafactory(LOOKUP, name, factory, erased, body, dynamic).getTarget();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        Class<?> self = LinkedLambdas.class;
        MethodHandle maker = link("get", methodType(Supplier.class), methodType(Object.class),
                LOOKUP.findConstructor(self, methodType(void.class)), methodType(self));
        LinkedLambdas made = ((Supplier<LinkedLambdas>) maker.invoke()).get();
        System.out.println(maker.invoke() == maker.invoke());

        MethodHandle add = LOOKUP.findVirtual(self, "add", methodType(long.class, long.class));
        ((ObjIntConsumer<Object>) link("accept", methodType(ObjIntConsumer.class), methodType(void.class, Object.class, int.class),
                add, methodType(void.class, self, int.class)).invoke()).accept(made, 70_000);
        var small = (ToLongFunction<Object>) link("applyAsLong", methodType(ToLongFunction.class), methodType(long.class, Object.class),
                LOOKUP.findVirtual(self, "small", methodType(short.class)), methodType(long.class, self)).invoke();
        System.out.println(small.applyAsLong(made));

        var joining = (Function<Object[], String>) link("apply", methodType(Function.class, String.class, int.class), MethodType.genericMethodType(1),
                LOOKUP.findStatic(self, "join", methodType(String.class, String.class, int.class, Object[].class)),
                methodType(String.class, Object[].class)).invoke("n", 2);
        System.out.println(joining.andThen(String::toUpperCase).apply(new Object[] {"a", null}));

        MethodType plain = methodType(void.class);
        for (Runnable faulty : new Runnable[] {() -> small.applyAsLong("text"),
                (Runnable) link("run", methodType(Runnable.class), plain, LOOKUP.findStatic(self, "fail", plain), plain).invoke()}) {
            try {
                faulty.run();
            } catch (Exception thrown) {
                System.out.println(thrown.getClass());
            }
        }
        for (MethodHandle unfit : new MethodHandle[] {add, add.bindTo(made).asType(methodType(void.class, Long.class)).bindTo(1L)}) {
            try {
                link("run", methodType(Runnable.class), plain, unfit, plain);
            } catch (LambdaConversionException refused) {
                System.out.println("refused");
            }
        }
    }
}
