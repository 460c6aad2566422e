package rimage.rt.foreign;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.graalvm.word.WordBase;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.Kinds;
import rimage.rt.Words;

/** Binds and calls the methods that have {@code @CFunction}, and serves the rest of GraalVM's interface to C. */
public final class CFunctions {
    private static final Map<String, Bound> BOUND = new ConcurrentHashMap<>();

    private record Bound(long function, String kinds) {}

    private CFunctions() {}

    /**
     * The compiler turns the body of a {@code @CFunction} method into a call of this. {@code libraries} lists the
     * values of {@code @CLibrary}.
     */
    static Object call(String key, String symbol, String libraries, Object[] arguments) {
        Builder.refuse("calls a C function");
        Bound bound = BOUND.get(key);
        if (bound == null) {
            bound = new Bound(find(symbol, libraries), Kinds.ofMethod(key.substring(key.indexOf('('))));
            BOUND.put(key, bound);
        }
        return invoke(bound.function, bound.kinds, arguments);
    }

    /** The compiler turns a call of a method with {@code @InvokeCFunctionPointer} into a call of this. */
    static Object callPointer(WordBase function, String kinds, Object[] arguments) {
        if (Word.bitsOf(function) == 0) {
            throw new NullPointerException("The C function pointer is null");
        }
        return invoke(function.rawValue(), kinds, arguments);
    }

    private static Object invoke(long function, String kinds, Object[] arguments) {
        long[] bits = new long[arguments.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Word.toC(arguments[i], kinds.charAt(i));
        }
        return Word.toJava(Call.invoke(function, kinds, bits), kinds.charAt(bits.length));
    }

    private static long find(String symbol, String libraries) {
        long function = Symbols.standard(symbol);
        for (String library : Words.of(libraries, ' ')) {
            function = function != 0
                    ? function : Symbols.inLibrary(Symbols.open(System.mapLibraryName(library)), symbol);
        }
        if (function == 0) {
            throw new UnsatisfiedLinkError("There is no C function " + symbol
                    + ": name its library with @CLibrary or --link");
        }
        return function;
    }

    /**
     * Resizes a block, or frees it if the size is 0. It uses C's allocator if there is one, since C may free the block.
     */
    public static long reallocate(long address, long bytes) {
        long result = 0;
        if (bytes == 0 && Native.LOADS_LIBRARIES) {
            call("free(J)V", "free", "", new Object[] {address});
        } else if (Native.LOADS_LIBRARIES) {
            result = (Long) call("realloc(JJ)J", "realloc", "", new Object[] {address, bytes});
        } else if (bytes == 0) {
            Imports.free(address);
        } else {
            result = address == 0 ? Imports.allocate(bytes) : Imports.reallocate(address, bytes);
        }
        if (result == 0 && bytes != 0) {
            throw new OutOfMemoryError("Unable to allocate " + bytes + " bytes");
        }
        return result;
    }

    /** Returns the address by which C knows the isolate. */
    public static long isolate() {
        return Native.fixedThunk(0);
    }
}
