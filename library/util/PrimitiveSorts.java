package rimage.rt.util;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/**
 * Leaves the sorting of primitives to the Rust runtime, whose sort does not branch on the elements. The JDK checks the
 * range, sets NaNs aside, and splits a range that would keep a collection waiting.
 */
final class PrimitiveSorts {
    private static final int LONGEST = 1 << 18;
    private static final String SORTS = "java.util.DualPivotQuicksort";

    private PrimitiveSorts() {}

    @Kernel("rt_sort_ints")
    static native void sortAtOnce(int[] array, int start, int length);

    @Kernel("rt_sort_longs")
    static native void sortAtOnce(long[] array, int start, int length);

    @Kernel("rt_sort_floats")
    static native void sortAtOnce(float[] array, int start, int length);

    @Kernel("rt_sort_doubles")
    static native void sortAtOnce(double[] array, int start, int length);

    @TargetClass(className = SORTS, innerClass = "Sorter")
    static final class Target_Sorter {}

    @TargetClass(className = SORTS)
    static final class Target_DualPivotQuicksort {
        @Original("sort")
        private static native void split(Target_Sorter sorter, int[] array, int bits, int low, int high);

        @Substitute
        @RunTimeOnly
        static void sort(Target_Sorter sorter, int[] array, int bits, int low, int high) {
            if (high - low <= LONGEST) {
                sortAtOnce(array, low, Math.max(high - low, 0));
            } else {
                split(sorter, array, bits, low, high);
            }
        }

        @Original("sort")
        private static native void split(Target_Sorter sorter, long[] array, int bits, int low, int high);

        @Substitute
        @RunTimeOnly
        static void sort(Target_Sorter sorter, long[] array, int bits, int low, int high) {
            if (high - low <= LONGEST) {
                sortAtOnce(array, low, Math.max(high - low, 0));
            } else {
                split(sorter, array, bits, low, high);
            }
        }

        @Original("sort")
        private static native void split(Target_Sorter sorter, float[] array, int bits, int low, int high);

        @Substitute
        @RunTimeOnly
        static void sort(Target_Sorter sorter, float[] array, int bits, int low, int high) {
            if (high - low <= LONGEST) {
                sortAtOnce(array, low, Math.max(high - low, 0));
            } else {
                split(sorter, array, bits, low, high);
            }
        }

        @Original("sort")
        private static native void split(Target_Sorter sorter, double[] array, int bits, int low, int high);

        @Substitute
        @RunTimeOnly
        static void sort(Target_Sorter sorter, double[] array, int bits, int low, int high) {
            if (high - low <= LONGEST) {
                sortAtOnce(array, low, Math.max(high - low, 0));
            } else {
                split(sorter, array, bits, low, high);
            }
        }
    }
}
