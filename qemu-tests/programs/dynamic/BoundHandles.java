// Checks that `Lookup.bind` finds a method in the class of its receiver, with no metadata.
// build: --reflection=inferred
import static java.lang.invoke.MethodHandles.lookup;
import static java.lang.invoke.MethodType.methodType;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

public class BoundHandles {
    static class Base {
        String name() { return "base"; }
        String inherited(int times) { return name().repeat(times); }
    }
    static class Derived extends Base {
        @Override String name() { return "derived"; }
    }

    public static void main(String[] args) throws Throwable {
        for (Base receiver : new Base[] {new Base(), new Derived()}) {
            System.out.println(lookup().bind(receiver, "name", methodType(String.class)).invoke());
            System.out.println(lookup().bind(receiver, "inherited", methodType(String.class, int.class)).invoke(2));
        }
        List<String> list = new ArrayList<>(List.of("a", "b"));
        System.out.println(lookup().bind(list, "indexOf", methodType(int.class, Object.class)).invoke("b"));
        Method parse = Integer.class.getMethod("parseInt", String.class);
        System.out.println(lookup().bind(parse, "invoke", methodType(Object.class, Object.class, Object[].class))
                .invoke(null, "12"));
        try {
            lookup().bind(new Derived(), "absent", methodType(void.class));
        } catch (NoSuchMethodException absent) {
            System.out.println("absent");
        }
    }
}
