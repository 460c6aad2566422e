// Checks the rest of the method handle combinators, narrow types, and variable handles that are made at run time.
// stress: 500
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

public class HandleEdges {
    static class Base { String name() { return "base"; } }
    static class Derived extends Base {
        static short total;
        byte small;
        int count;
        @Override String name() { return "derived"; }
        static MethodHandle parent() throws ReflectiveOperationException {
            return lookup().findSpecial(Base.class, "name", methodType(String.class), Derived.class);
        }
    }

    static String narrow(boolean z, byte b, char c, short s, float f) { return z + " " + b + " " + c + " " + s + " " + f; }
    static boolean isEven(int n) { return n % 2 == 0; }
    static String cleanUp(Throwable fault, String result) { return result + "/" + fault; }
    static int sum(int total, Integer item) { return total + item; }
    static String text(int n) { return "#" + n; }
    static int number(String text) { return Integer.parseInt(text.substring(1)); }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = lookup();
        MethodHandle narrow = lookup.findStatic(HandleEdges.class, "narrow",
                methodType(String.class, boolean.class, byte.class, char.class, short.class, float.class));
        System.out.println((String) narrow.invokeExact(true, (byte) -1, 'x', (short) -2, 1.5f));
        System.out.println(insertArguments(narrow, 0, false, (byte) 3, 'y').invoke((byte) 4, 5L));
        System.out.println(explicitCastArguments(narrow, methodType(Object.class, int.class, int.class, long.class, double.class, int.class))
                .invoke(2, 300, 65L, 7.9, 1));
        MethodHandle isEven = lookup.unreflect(HandleEdges.class.getDeclaredMethod("isEven", int.class));
        System.out.println((boolean) isEven.invokeExact(4) + " " + isEven.invoke(3) + " " + lookup.revealDirect(isEven));

        Derived derived = new Derived();
        MethodHandle name = lookup.findVirtual(Base.class, "name", methodType(String.class));
        System.out.println(name.invoke(derived) + " " + Derived.parent().invoke(derived));
        System.out.println(lookup.findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1, 2)));
        System.out.println(lookup.findStatic(Arrays.class, "asList", methodType(List.class, Object[].class)).invoke(1, 'b', 3.0));
        lookup.findSetter(Derived.class, "small", byte.class).invoke(derived, (byte) -5);
        lookup.findStaticSetter(Derived.class, "total", short.class).invoke((short) 9);
        System.out.println(derived.small + " " + lookup.findStaticGetter(Derived.class, "total", short.class).invoke());

        MethodHandle cleanUp = lookup.findStatic(HandleEdges.class, "cleanUp", methodType(String.class, Throwable.class, String.class));
        System.out.println(tryFinally(name, cleanUp).invoke(derived));
        MethodHandle sum = lookup.findStatic(HandleEdges.class, "sum", methodType(int.class, int.class, Integer.class));
        System.out.println(iteratedLoop(null, null, sum).invoke(List.of(1, 2, 3)));
        MethodHandle text = lookup.findStatic(HandleEdges.class, "text", methodType(String.class, int.class));
        MethodHandle choose = tableSwitch(text, dropArguments(constant(String.class, "zero"), 0, int.class));
        System.out.println(choose.invoke(0) + " " + choose.invoke(8) + " " + zero(long.class).invoke() + " " + empty(text.type()).invoke(1));
        Object array = arrayConstructor(char[].class).invoke(2);
        arrayElementSetter(char[].class).invoke(array, 1, 'q');
        System.out.println(arrayElementGetter(char[].class).invoke(array, 1) + " " + arrayLength(char[].class).invoke(array));
        System.out.println(invoker(methodType(Object.class, Object.class)).invoke(text, 6) + " " + filterReturnValue(sum, text).invoke(1, 2));
        try {
            throwException(void.class, Exception.class).invoke(new java.io.IOException("thrown"));
        } catch (java.io.IOException e) {
            System.out.println(e);
        }
        try {
            publicLookup().findStatic(HandleEdges.class, "text", text.type());
        } catch (IllegalAccessException e) {
            System.out.println("refused");
        }

        VarHandle count = lookup.findVarHandle(Derived.class, args.length == 0 ? "count" : "small", int.class);
        System.out.println(count.getAndAdd(derived, 4) + " " + count.compareAndSet(derived, 4, 6) + " " + derived.count);
        System.out.println(count.toMethodHandle(VarHandle.AccessMode.GET).invoke(derived)
                + " " + count.isAccessModeSupported(VarHandle.AccessMode.GET_AND_ADD));
        MethodHandle number = lookup.findStatic(HandleEdges.class, "number", methodType(int.class, String.class));
        VarHandle asText = insertCoordinates(filterValue(count, number, text), 0, derived);
        System.out.println((String) asText.getAndSet("#11") + " " + derived.count);
        System.out.println(lookup.unreflectVarHandle(Derived.class.getDeclaredField("total")).getVolatile());
    }
}
