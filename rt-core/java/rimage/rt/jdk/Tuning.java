package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.InjectAccessors;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.util.Arrays;
import rimage.rt.Builder;
import rimage.rt.Words;
import rimage.rt.annotate.DontInline;

/**
 * Tuning properties that programs and scripts commonly set. Each is read on first use and apart from its class, which
 * can then still be initialized at build time.
 */
final class Tuning {
    private Tuning() {}

    /** It has no initializer, which would bring the handling of failed ones into every program that sorts. */
    static final class Sorting {
        private static final int LEGACY = 1;
        private static final int DEFAULT = 2;

        /** Zero until the first sort. */
        private static int choice;

        private Sorting() {}

        static boolean get() {
            if (choice == 0) {
                choose();
            }
            return choice == LEGACY;
        }

        @DontInline
        private static void choose() {
            String value = System.getProperty("java.util.Arrays.useLegacyMergeSort", "");
            choice = Words.equalsIgnoringAsciiCase(value, "true") ? LEGACY : DEFAULT;
        }
    }

    /** Build-time code gets the default sort. Both are stable, and so agree for a comparator that keeps its contract. */
    @TargetClass(value = Arrays.class, innerClass = "LegacyMergeSort")
    static final class Target_LegacyMergeSort {
        @Alias
        @InjectAccessors(Sorting.class)
        private static boolean userRequested;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}
    }

    private static final class Buffers {
        static final long MAX_CACHED = limit(System.getProperty("jdk.nio.maxCachedBufferSize"));

        private Buffers() {}

        /** As in the JDK, what is not a size means no limit. */
        private static long limit(String value) {
            long limit = value == null ? -1 : Words.number(value);
            return limit < 0 ? Long.MAX_VALUE : limit;
        }
    }

    @TargetClass(className = "sun.nio.ch.Util")
    static final class Target_Util {
        @Substitute
        private static long getMaxCachedBufferSize() {
            return Long.MAX_VALUE;
        }

        @Substitute
        private static boolean isBufferTooLarge(int size) {
            return !Builder.isBuilding() && size > Buffers.MAX_CACHED;
        }
    }
}
