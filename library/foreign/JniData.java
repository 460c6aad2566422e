package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Arrays;
import jdk.internal.access.SharedSecrets;
import rimage.rt.ArrayAccess;
import rimage.rt.Imports;
import rimage.rt.Kinds;
import rimage.rt.NativeMemory;

/** JNI's functions for strings, arrays and buffers. Objects move, so C always gets a copy of their contents. */
final class JniData {
    /** The first function of each family of eight. A family is in the order of {@link #KINDS}. */
    private static final int NEW_ARRAY = 175;
    private static final int GET_ELEMENTS = 183;
    private static final int RELEASE_ELEMENTS = 191;
    private static final int GET_REGION = 199;
    private static final int SET_REGION = 207;
    private static final String KINDS = "ZBCSIJFD";

    private static final int JNI_COMMIT = 1;
    private static final int JNI_ABORT = 2;

    private JniData() {}

    static boolean covers(int number) {
        return number >= 163 && number < 215 || number >= 220 && number <= 225 || number >= 229 && number <= 231
                || number == 235;
    }

    static long run(JniThread thread, long call, int number) {
        long first = Jni.argument(call, 1);
        long second = Jni.argument(call, 2);
        long third = Jni.argument(call, 3);
        long fourth = Jni.argument(call, 4);
        boolean isInFamily = number >= NEW_ARRAY && number < SET_REGION + 8;
        switch (isInFamily ? number - (number - NEW_ARRAY) % 8 : number) {
            case 163: // NewString
                char[] chars = new char[(int) second];
                copy(chars, 0, chars.length, first, true);
                return thread.local(new String(chars));
            case 164: // GetStringLength
                return ((String) thread.get(first)).length();
            case 165, 224: // GetStringChars, GetStringCritical
                return elements(((String) thread.get(first)).toCharArray(), second);
            case 166, 170, 225: // ReleaseStringChars, ReleaseStringUTFChars, ReleaseStringCritical
                Imports.free(second);
                return 0;
            case 167: // NewStringUTF
                return thread.local(Texts.readModified(first));
            case 168, 235: // GetStringUTFLength, GetStringUTFLengthAsLong
                return Math.min(Texts.modifiedLength((String) thread.get(first)),
                        number == 168 ? Integer.MAX_VALUE - 1 : Long.MAX_VALUE);
            case 169: // GetStringUTFChars
                String text = (String) thread.get(first);
                long bytes = allocateCopy(Texts.modifiedLength(text) + 1, second);
                Texts.writeModified(text, bytes);
                return bytes;
            case 220, 221: // GetStringRegion, GetStringUTFRegion
                String part = ((String) thread.get(first)).substring((int) second, (int) second + (int) third);
                if (number == 220) {
                    copy(part.toCharArray(), 0, part.length(), fourth, false);
                } else if (fourth != 0) {
                    Texts.writeModified(part, fourth);
                }
                return 0;
            case 171: // GetArrayLength
                return Array.getLength(thread.get(first));
            case 172: // NewObjectArray
                Object[] objects = (Object[]) Array.newInstance((Class<?>) thread.get(second), (int) first);
                Arrays.fill(objects, thread.get(third));
                return thread.local(objects);
            case 173: // GetObjectArrayElement
                return thread.local(((Object[]) thread.get(first))[(int) second]);
            case 174: // SetObjectArrayElement
                ((Object[]) thread.get(first))[(int) second] = thread.get(third);
                return 0;
            case NEW_ARRAY:
                return thread.local(newArray(KINDS.charAt(number - NEW_ARRAY), (int) first));
            case GET_ELEMENTS:
                return elements(thread.get(first), second);
            case RELEASE_ELEMENTS:
                release(thread.get(first), second, (int) third);
                return 0;
            case 222: // GetPrimitiveArrayCritical
                return Critical.acquire(thread.get(first), second);
            case 223: // ReleasePrimitiveArrayCritical
                Critical.release(thread.get(first), second);
                return 0;
            case GET_REGION, SET_REGION:
                copy(thread.get(first), (int) second, (int) third, fourth, number >= SET_REGION);
                return 0;
            case 229: // NewDirectByteBuffer
                if (second != (int) second) {
                    throw new IllegalArgumentException("JNI NewDirectByteBuffer passed capacity > Integer.MAX_VALUE: ("
                            + second + ")");
                }
                return thread.local(SharedSecrets.getJavaNioAccess()
                        .newDirectByteBuffer(first, (int) second, null, null));
            case 230: // GetDirectBufferAddress
                return thread.get(first) instanceof Buffer buffer && buffer.isDirect()
                        ? SharedSecrets.getJavaNioAccess().getBufferAddress(buffer) : 0;
            default: // GetDirectBufferCapacity
                return thread.get(first) instanceof Buffer buffer && buffer.isDirect() ? buffer.capacity() : -1;
        }
    }

    private static Object newArray(char kind, int length) {
        return switch (kind) {
            case 'Z' -> new boolean[length];
            case 'B' -> new byte[length];
            case 'C' -> new char[length];
            case 'S' -> new short[length];
            case 'I' -> new int[length];
            case 'J' -> new long[length];
            case 'F' -> new float[length];
            default -> new double[length];
        };
    }

    private static int elementSize(Object array) {
        char kind = Kinds.of(array.getClass().getComponentType());
        if (kind == 'L') {
            throw new IllegalArgumentException("not an array of primitives: " + array.getClass().getName());
        }
        return Kinds.size(kind);
    }

    private static void copy(Object array, int start, int count, long address, boolean isInward) {
        int length = Array.getLength(array);
        if (count < 0) {
            throw new ArrayIndexOutOfBoundsException("Length " + count + " is negative");
        } else if (start < 0 || start > length - count) {
            throw new ArrayIndexOutOfBoundsException(
                    "Array region " + start + ".." + ((long) start + count) + " out of bounds for length " + length);
        }
        int size = elementSize(array);
        long offset = ArrayAccess.baseOffset(size) + (long) start * size;
        if (isInward) {
            Imports.copy(null, address, array, offset, (long) count * size);
        } else {
            Imports.copy(array, offset, null, address, (long) count * size);
        }
    }

    private static long allocateCopy(long bytes, long isCopy) {
        if (isCopy != 0) {
            UNSAFE.putByte(isCopy, (byte) 1);
        }
        return NativeMemory.allocate(bytes);
    }

    /** Copies an array to native memory. Two zero bytes follow the copy, to terminate a string. */
    private static long elements(Object array, long isCopy) {
        long bytes = (long) Array.getLength(array) * elementSize(array);
        long address = allocateCopy(bytes + 2, isCopy);
        copy(array, 0, Array.getLength(array), address, false);
        Kinds.write(address + bytes, 2, 0);
        return address;
    }

    private static void release(Object array, long address, int mode) {
        if (mode != JNI_ABORT) {
            copy(array, 0, Array.getLength(array), address, true);
        }
        if (mode != JNI_COMMIT) {
            Imports.free(address);
        }
    }

    /**
     * {@code GetPrimitiveArrayCritical} and its release. HotSpot hands out the array itself, and C code relies on that:
     * it takes one array twice, shares an array among threads, and releases with any mode. So a pristine copy is kept
     * after the one that C gets, and only the bytes that C has changed are written back.
     */
    private static final class Critical {
        private Critical() {}

        static long acquire(Object array, long isCopy) {
            long bytes = (long) Array.getLength(array) * elementSize(array);
            long address = allocateCopy(2 * bytes + 1, isCopy);
            copy(array, 0, Array.getLength(array), address, false);
            Imports.copy(null, address, null, address + bytes, bytes);
            return address;
        }

        static void release(Object array, long address) {
            long bytes = (long) Array.getLength(array) * elementSize(array);
            long base = ArrayAccess.baseOffset(elementSize(array));
            for (long at = 0, same; at < bytes
                    && (same = Imports.mismatch(null, address + at, null, address + bytes + at, bytes - at)) >= 0; ) {
                for (at += same; at < bytes && UNSAFE.getByte(address + at) != UNSAFE.getByte(address + bytes + at);
                        at++) {
                    UNSAFE.putByte(array, base + at, UNSAFE.getByte(address + at));
                }
            }
            Imports.free(address);
        }
    }
}
