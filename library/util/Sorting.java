package rimage.rt.util;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.InjectAccessors;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.util.Arrays;
import rimage.rt.Words;
import rimage.rt.annotate.DontInline;

/**
 * Reads {@code java.util.Arrays.useLegacyMergeSort} at the first sort, so that {@code Arrays} can be initialized at
 * build time. This class has no initializer, which would pull the handling of failed initializers into every program
 * that sorts.
 */
final class Sorting {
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

    /** Build-time code gets the default sort. Both sorts are stable, so they agree for any valid comparator. */
    @TargetClass(value = Arrays.class, innerClass = "LegacyMergeSort")
    static final class Target_LegacyMergeSort {
        @Alias
        @InjectAccessors(Sorting.class)
        private static boolean userRequested;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}
    }
}
