package rimage.rt.lang;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import jdk.internal.misc.Unsafe;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/**
 * Replaces the loops over strings and arrays that HotSpot has vectorized intrinsics for with calls of the Rust runtime.
 * The JDK's own code still handles short inputs and invalid ranges. A native method that takes UTF-16 counts in chars,
 * and accepts a {@code byte[]} or a {@code char[]}, whose elements start at the same offset.
 */
final class Text {
    /** The shortest length at which a native call is faster than the Java loop. */
    private static final int LONG = 16;
    private static final long BASE = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    private Text() {}

    @Kernel("rt_find_byte")
    static native int findByte(byte[] array, int start, int length, int wanted);

    @Kernel("rt_find_char")
    static native int findChar(byte[] array, int start, int length, int wanted);

    @Kernel("rt_search_bytes")
    static native int searchBytes(byte[] array, int start, int length, byte[] wanted, int wantedLength);

    @Kernel("rt_search_chars")
    static native int searchChars(byte[] array, int start, int length, byte[] wanted, int wantedLength);

    @Kernel("rt_search_latin1_in_chars")
    static native int searchLatin1InChars(byte[] array, int start, int length, byte[] wanted, int wantedLength);

    @Kernel("rt_count_positives")
    static native int countPositives(byte[] array, int start, int length);

    @Kernel("rt_widen")
    static native void widen(byte[] from, int fromStart, Object to, int toStart, int length);

    @Kernel("rt_narrow")
    static native int narrow(Object from, int fromStart, byte[] to, int toStart, int length, int max);

    @Kernel("rt_hash_latin1")
    static native int hashLatin1(int first, byte[] array, int start, int length);

    @Kernel("rt_hash_bytes")
    static native int hashBytes(int first, byte[] array, int start, int length);

    @Kernel("rt_hash_chars")
    static native int hashChars(int first, Object array, int start, int length);

    @Kernel("rt_hash_ints")
    static native int hashInts(int first, int[] array, int start, int length);

    @ForceInline
    static boolean isLongWithin(int size, int start, int length) {
        return length >= LONG && start >= 0 && start <= size - length;
    }

    /** Whether a search for a substring is valid and has many places to try. A size is that of a whole array. */
    @ForceInline
    static boolean isLongSearch(int size, int length, int wantedSize, int wantedLength, int start) {
        return wantedLength > 0 && wantedLength <= wantedSize && isLongWithin(size, start, length - start)
                && length - start - wantedLength >= LONG;
    }

    /** Makes a search's result absolute. */
    @ForceInline
    static int from(int start, int found) {
        return found < 0 ? -1 : start + found;
    }

    @TargetClass(className = "java.lang.StringLatin1")
    static final class Target_StringLatin1 {
        @Original("indexOf")
        private static native int indexOfInJava(byte[] value, int length, byte[] wanted, int wantedLength, int start);

        @Original("indexOfChar")
        private static native int indexOfCharInJava(byte[] value, int wanted, int start, int end);

        @Original("inflate")
        private static native void inflateInJava(byte[] from, int fromStart, char[] to, int toStart, int length);

        /**
         * Compares eight bytes at a time, from the word that holds the array's length to its padding, which is zero.
         */
        @Substitute
        @RunTimeOnly
        static boolean equals(byte[] a, byte[] b) {
            long end = BASE + a.length;
            if (a.length != b.length) {
                return false;
            }
            for (long at = BASE - Integer.BYTES; at < end; at += Long.BYTES) {
                if (NativeMemory.UNSAFE.getLong(a, at) != NativeMemory.UNSAFE.getLong(b, at)) {
                    return false;
                }
            }
            return true;
        }

        @Substitute
        @RunTimeOnly
        private static int indexOfChar(byte[] value, int wanted, int start, int end) {
            if (!isLongWithin(value.length, start, end - start)) {
                return indexOfCharInJava(value, wanted, start, end);
            }
            int index = start + findByte(value, start, end - start, wanted);
            return index < end ? index : -1;
        }

        @Substitute
        @RunTimeOnly
        static int indexOf(byte[] value, int length, byte[] wanted, int wantedLength, int start) {
            return isLongSearch(value.length, length, wanted.length, wantedLength, start)
                    ? from(start, searchBytes(value, start, length - start, wanted, wantedLength))
                    : indexOfInJava(value, length, wanted, wantedLength, start);
        }

        @Substitute
        @RunTimeOnly
        static void inflate(byte[] from, int fromStart, char[] to, int toStart, int length) {
            if (isLongWithin(from.length, fromStart, length) && isLongWithin(to.length, toStart, length)) {
                widen(from, fromStart, to, toStart, length);
            } else {
                inflateInJava(from, fromStart, to, toStart, length);
            }
        }
    }

    @TargetClass(className = "java.lang.StringUTF16")
    static final class Target_StringUTF16 {
        @Original("indexOfUnsafe")
        private static native int indexOfInJava(byte[] value, int length, byte[] wanted, int wantedLength, int start);

        @Original("indexOfLatin1Unsafe")
        private static native int indexOfLatin1InJava(byte[] value, int length, byte[] wanted, int wantedLength,
                int start);

        @Original("indexOfChar")
        private static native int indexOfCharInJava(byte[] value, int wanted, int start, int end);

        @Original("inflate")
        private static native void inflateInJava(byte[] from, int fromStart, byte[] to, int toStart, int length);

        @Original("compress")
        private static native int compressInJava(char[] from, int fromStart, byte[] to, int toStart, int length);

        @Original("compress")
        private static native int compressInJava(byte[] from, int fromStart, byte[] to, int toStart, int length);

        @Original("getChars")
        private static native void getCharsInJava(byte[] from, int start, int end, char[] to, int toStart);

        /** Omits the bounds check, as HotSpot does, since every caller has checked the index. */
        @Substitute
        @RunTimeOnly
        @ForceInline
        static char getChar(byte[] value, int index) {
            return NativeMemory.UNSAFE.getChar(value, BASE + ((long) index << 1));
        }

        @Substitute
        @RunTimeOnly
        private static int indexOfChar(byte[] value, int wanted, int start, int end) {
            if (wanted != (char) wanted || !isLongWithin(value.length >> 1, start, end - start)) {
                return indexOfCharInJava(value, wanted, start, end);
            }
            int index = start + findChar(value, start, end - start, wanted);
            return index < end ? index : -1;
        }

        @Substitute
        @RunTimeOnly
        private static int indexOfUnsafe(byte[] value, int length, byte[] wanted, int wantedLength, int start) {
            return isLongSearch(value.length >> 1, length, wanted.length >> 1, wantedLength, start)
                    ? from(start, searchChars(value, start, length - start, wanted, wantedLength))
                    : indexOfInJava(value, length, wanted, wantedLength, start);
        }

        @Substitute
        @RunTimeOnly
        static int indexOfLatin1Unsafe(byte[] value, int length, byte[] wanted, int wantedLength, int start) {
            return isLongSearch(value.length >> 1, length, wanted.length, wantedLength, start)
                    ? from(start, searchLatin1InChars(value, start, length - start, wanted, wantedLength))
                    : indexOfLatin1InJava(value, length, wanted, wantedLength, start);
        }

        @Substitute
        @RunTimeOnly
        static void inflate(byte[] from, int fromStart, byte[] to, int toStart, int length) {
            if (from != to && isLongWithin(from.length, fromStart, length)
                    && isLongWithin(to.length >> 1, toStart, length)) {
                widen(from, fromStart, to, toStart, length);
            } else {
                inflateInJava(from, fromStart, to, toStart, length);
            }
        }

        @Substitute
        @RunTimeOnly
        static int compress(char[] from, int fromStart, byte[] to, int toStart, int length) {
            return isLongWithin(from.length, fromStart, length) && isLongWithin(to.length, toStart, length)
                    ? narrow(from, fromStart, to, toStart, length, 0xff)
                    : compressInJava(from, fromStart, to, toStart, length);
        }

        @Substitute
        @RunTimeOnly
        static int compress(byte[] from, int fromStart, byte[] to, int toStart, int length) {
            return from != to && isLongWithin(from.length >> 1, fromStart, length)
                    && isLongWithin(to.length, toStart, length)
                    ? narrow(from, fromStart, to, toStart, length, 0xff)
                    : compressInJava(from, fromStart, to, toStart, length);
        }

        @Substitute
        @RunTimeOnly
        static void getChars(byte[] from, int start, int end, char[] to, int toStart) {
            int length = end - start;
            if (isLongWithin(from.length >> 1, start, length) && isLongWithin(to.length, toStart, length)) {
                Imports.copy(from, BASE + 2L * start, to, BASE + 2L * toStart, 2L * length);
            } else {
                getCharsInJava(from, start, end, to, toStart);
            }
        }
    }

    @TargetClass(className = "java.lang.StringCoding")
    static final class Target_StringCoding {
        @Original("countPositives")
        private static native int countPositivesInJava(byte[] array, int start, int length);

        @Original("implEncodeAsciiArray")
        private static native int encodeAsciiInJava(char[] from, int fromStart, byte[] to, int toStart, int length);

        @Substitute
        @RunTimeOnly
        static int countPositives(byte[] array, int start, int length) {
            return isLongWithin(array.length, start, length) ? Text.countPositives(array, start, length)
                    : countPositivesInJava(array, start, length);
        }

        @Substitute
        @RunTimeOnly
        static int implEncodeAsciiArray(char[] from, int fromStart, byte[] to, int toStart, int length) {
            return isLongWithin(from.length, fromStart, length) && isLongWithin(to.length, toStart, length)
                    ? narrow(from, fromStart, to, toStart, length, 0x7f)
                    : encodeAsciiInJava(from, fromStart, to, toStart, length);
        }
    }

    @TargetClass(className = "jdk.internal.util.ArraysSupport")
    static final class Target_ArraysSupport {
        @Original("unsignedHashCode")
        private static native int hashLatin1InJava(int first, byte[] array, int start, int length);

        @Original("utf16hashCode")
        private static native int hashUtf16InJava(int first, byte[] array, int start, int length);

        @Original("hashCode")
        private static native int hashInJava(int first, byte[] array, int start, int length);

        @Original("hashCode")
        private static native int hashInJava(int first, char[] array, int start, int length);

        @Original("hashCode")
        private static native int hashInJava(int first, int[] array, int start, int length);

        @Substitute
        @RunTimeOnly
        private static int unsignedHashCode(int first, byte[] array, int start, int length) {
            return isLongWithin(array.length, start, length) ? hashLatin1(first, array, start, length)
                    : hashLatin1InJava(first, array, start, length);
        }

        @Substitute
        @RunTimeOnly
        private static int utf16hashCode(int first, byte[] array, int start, int length) {
            return isLongWithin(array.length >> 1, start, length) ? hashChars(first, array, start, length)
                    : hashUtf16InJava(first, array, start, length);
        }

        @Substitute
        @RunTimeOnly
        private static int hashCode(int first, byte[] array, int start, int length) {
            return isLongWithin(array.length, start, length) ? hashBytes(first, array, start, length)
                    : hashInJava(first, array, start, length);
        }

        @Substitute
        @RunTimeOnly
        private static int hashCode(int first, char[] array, int start, int length) {
            return isLongWithin(array.length, start, length) ? hashChars(first, array, start, length)
                    : hashInJava(first, array, start, length);
        }

        @Substitute
        @RunTimeOnly
        private static int hashCode(int first, int[] array, int start, int length) {
            return isLongWithin(array.length, start, length) ? hashInts(first, array, start, length)
                    : hashInJava(first, array, start, length);
        }
    }
}
