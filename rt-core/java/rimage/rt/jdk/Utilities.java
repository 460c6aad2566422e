package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.BufferedWriter;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import rimage.rt.Imports;
import rimage.rt.Target_Class;
import rimage.rt.annotate.BuildTimeOnly;

/** Cuts in {@code java.util} and its helpers, each of which would tie a common operation to a large part of the JDK. */
final class Utilities {
    private Utilities() {}

    @TargetClass(className = "jdk.internal.util.Preconditions")
    static final class Target_Preconditions {
        /** The same texts without {@code String.format}. The JDK asks only for these three kinds. */
        @Substitute
        private static String outOfBoundsMessage(String kind, List<? extends Number> args) {
            long first = args.get(0).longValue();
            long second = args.get(1).longValue();
            if (kind.equals("checkIndex")) {
                return "Index " + first + " out of bounds for length " + second;
            }
            String start = kind.equals("checkFromIndexSize") ? first + " + " : "";
            return "Range [" + first + ", " + start + second + ") out of bounds for length " + args.get(2).longValue();
        }
    }

    @TargetClass(className = "jdk.internal.util.ArraysSupport")
    static final class Target_ArraysSupport {
        /** The index of the first element that differs, or the complement of how many are left unchecked: none. */
        @Substitute
        static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2Size) {
            return (int) (Imports.mismatch(a, aOffset, b, bOffset, (long) length << log2Size) >> log2Size);
        }
    }

    /** The JDK parses the class's generic signature. */
    static Class<?> selfComparableClass(Object key) {
        return key != null && Target_Class.of(key.getClass()).selfComparable ? key.getClass() : null;
    }

    @TargetClass(HashMap.class)
    static final class Target_HashMap {
        @Substitute
        static Class<?> comparableClassFor(Object key) {
            return selfComparableClass(key);
        }
    }

    @TargetClass(ConcurrentHashMap.class)
    static final class Target_ConcurrentHashMap {
        @Alias
        private static int NCPU;

        /** It only decides how threads share a resize, and there is one thread. */
        @Substitute
        private static void runtimeSetup() {
            NCPU = 1;
        }

        @Substitute
        static Class<?> comparableClassFor(Object key) {
            return selfComparableClass(key);
        }
    }

    @TargetClass(className = "java.math.BigInteger$RecursiveOp")
    static final class Target_RecursiveOp {
        /** It would size {@code parallelMultiply} by the common pool. Left at zero, no multiplication ever forks. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}
    }

    @TargetClass(BufferedWriter.class)
    static final class Target_BufferedWriter {
        /** The buffer grows when it must. A full one in each standard stream would be 32 KB of every image. */
        @Substitute
        @BuildTimeOnly
        private static int initialBufferSize() {
            return 128;
        }
    }
}
