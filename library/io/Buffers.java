package rimage.rt.io;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.Builder;
import rimage.rt.Words;

/** Reads {@code jdk.nio.maxCachedBufferSize} on first use, so that the JDK's class is initialized at build time. */
final class Buffers {
    static final long MAX_CACHED = limit(System.getProperty("jdk.nio.maxCachedBufferSize"));

    private Buffers() {}

    /** As in the JDK, what is not a size means no limit. */
    private static long limit(String value) {
        long limit = value == null ? -1 : Words.number(value);
        return limit < 0 ? Long.MAX_VALUE : limit;
    }

    @TargetClass(className = "sun.nio.ch.Util")
    static final class Target_Util {
        @Substitute
        private static long getMaxCachedBufferSize() {
            return Long.MAX_VALUE;
        }

        @Substitute
        private static boolean isBufferTooLarge(int size) {
            return !Builder.isBuilding() && size > MAX_CACHED;
        }
    }
}
