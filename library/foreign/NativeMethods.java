package rimage.rt.foreign;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import rimage.rt.Builder;
import rimage.rt.Kinds;
import rimage.rt.Stack;
import rimage.rt.Words;
import rimage.rt.reflect.NativeMember;

/** Binds and calls the application's JNI methods. A method's key has the form {@code com/acme/Crc.update([BI)I}. */
public final class NativeMethods {
    private static final Map<String, Bound> BOUND = new ConcurrentHashMap<>();

    /** Counts the calls of {@code RegisterNatives} and {@code UnregisterNatives}. */
    static volatile int changes;

    /** A method's C function. The first two kinds are those of the {@code JNIEnv} and of the receiver or class. */
    private record Bound(long function, String kinds) {
        static Bound of(long function, String key) {
            return new Bound(function, "LL".concat(Kinds.ofMethod(key.substring(key.indexOf('(')))));
        }
    }

    private NativeMethods() {}

    /** Calls a method that has no stub of its own. {@code subject} is the receiver or the class. */
    public static Object call(String key, Object subject, Object[] arguments) {
        Builder.refuse("calls a native method");
        Bound bound = bound(key);
        long[] bits = new long[arguments.length + 2];
        bits[0] = Jni.environment();
        JniThread thread = JniThread.current();
        int outer = thread.enterCall();
        try {
            bits[1] = thread.local(subject);
            for (int i = 2; i < bits.length; i++) {
                bits[i] = thread.toC(arguments[i - 2], bound.kinds.charAt(i));
            }
            long result = Call.invoke(bound.function, bound.kinds, bits);
            thread.throwPending();
            return thread.toJava(result, bound.kinds.charAt(bits.length));
        } finally {
            thread.leave(outer);
            Stack.unpin();
        }
    }

    static long function(String key) {
        return bound(key).function;
    }

    private static Bound bound(String key) {
        Bound bound = BOUND.get(key);
        return bound != null ? bound : bind(key);
    }

    private static Bound bind(String key) {
        int open = key.indexOf('(');
        String shortName = "Java_".concat(mangle(key.substring(0, open)));
        long function = JniLibraries.find(shortName);
        function = function != 0
                ? function : JniLibraries.find(shortName + "__" + mangle(key.substring(open + 1, key.indexOf(')'))));
        if (function == 0) {
            throw new UnsatisfiedLinkError(describe(key));
        }
        BOUND.putIfAbsent(key, Bound.of(function, key));
        return BOUND.getOrDefault(key, Bound.of(function, key));
    }

    private static String mangle(String name) {
        StringBuilder mangled = new StringBuilder();
        for (char c : name.toCharArray()) {
            if (c >= '0' && c <= '9' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z') {
                mangled.append(c);
            } else if (c == '/' || c == '.') {
                mangled.append('_');
            } else {
                int escape = "_;[".indexOf(c);
                mangled.append('_').append(escape + 1)
                        .append(escape < 0 ? Integer.toHexString(0x10000 | c).substring(1) : "");
            }
        }
        return mangled.toString();
    }

    /** Describes a method as HotSpot does in an {@code UnsatisfiedLinkError}. */
    private static String describe(String key) {
        int open = key.indexOf('(');
        int close = key.indexOf(')');
        String text = typeNames(key.substring(close + 1)) + " " + key.substring(0, open) + "("
                + typeNames(key.substring(open + 1, close));
        return "'" + text.replace('/', '.') + ")'";
    }

    private static String typeNames(String descriptors) {
        StringBuilder names = new StringBuilder();
        for (int start = 0, at = 0; at < descriptors.length(); at++) {
            char letter = descriptors.charAt(at);
            if (letter != '[') {
                int end = letter == 'L' ? descriptors.indexOf(';', at) : at;
                names.append(start == 0 ? "" : ", ").append(letter == 'L' ? descriptors.substring(at + 1, end)
                        : Words.at("boolean byte char short int long float double void", ' ',
                                "ZBCSIJFDV".indexOf(letter)));
                names.append("[]".repeat(at - start));
                at = end;
                start = end + 1;
            }
        }
        return names.toString();
    }

    private static String prefix(Class<?> owner) {
        return owner.getName().replace('.', '/').concat(".");
    }

    static void register(Class<?> owner, String name, String descriptor, long function) {
        String key = prefix(owner) + name + descriptor;
        if (!descriptor.startsWith("(") || !NativeMember.mayBeNative(owner, name, descriptor)) {
            throw new NoSuchMethodError(owner.getName() + "." + name + descriptor + " is not a native method");
        } else if (function == 0) {
            BOUND.remove(key);
        } else {
            BOUND.put(key, Bound.of(function, key));
        }
        noteChange();
    }

    static void unregister(Class<?> owner) {
        for (String key : BOUND.keySet()) {
            if (key.startsWith(prefix(owner))) {
                BOUND.remove(key);
            }
        }
        noteChange();
    }

    private static synchronized void noteChange() {
        changes++;
    }
}
