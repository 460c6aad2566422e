package rimage.rt.zip;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import jdk.internal.misc.Unsafe;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Leaf;
import rimage.rt.platform.Platform;

/**
 * Implements {@code Inflater} and {@code Deflater} with the crate {@code rt-zip}. The crate works on Java arrays in
 * place, in steps that are short enough not to delay a collection.
 */
public final class Zip {
    private static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    /** A step's result packs the bytes read, the bytes written, and the flags below. */
    private static final int COUNT_BITS = 28;
    private static final long FINISHED = 1L << 56;
    private static final long CALL_AGAIN = 1L << 57;
    private static final long NEEDS_DICTIONARY = 1L << 58;
    private static final long NEEDS_ROOM = 1L << 59;
    private static final long BAD_DATA = 1L << 60;
    private static final long NO_MEMORY = 1L << 61;

    /** Upper bounds on the native memory that an inflater and a deflater take. */
    private static final long INFLATER_BYTES = 64 << 10;
    private static final long DEFLATER_BYTES = 400 << 10;

    private Zip() {}

    /** Returns 0 if there is no memory, as does {@link #deflaterNew}. */
    @Leaf("rt_inflater_new")
    static native long inflaterNew(boolean isRaw);

    @Leaf("rt_inflater_free")
    static native void inflaterFree(long stream);

    @Leaf("rt_inflater_reset")
    static native void inflaterReset(long stream);

    @Leaf("rt_inflater_checksum")
    static native int inflaterChecksum(long stream);

    @Leaf("rt_inflater_dictionary")
    static native boolean inflaterDictionary(long stream, Object base, long offset, int length);

    @Leaf("rt_inflater_message")
    static native long inflaterMessage(long stream);

    @Leaf("rt_inflate")
    static native long inflateStep(long stream, Object in, long inAt, int inSize, Object out, long outAt, int outSize);

    @Leaf("rt_deflater_new")
    static native long deflaterNew(int level, int strategy, boolean isRaw);

    @Leaf("rt_deflater_free")
    static native void deflaterFree(long stream);

    @Leaf("rt_deflater_reset")
    static native void deflaterReset(long stream);

    @Leaf("rt_deflater_checksum")
    static native int deflaterChecksum(long stream);

    @Leaf("rt_deflater_dictionary")
    static native boolean deflaterDictionary(long stream, Object base, long offset, int length);

    @Leaf("rt_deflate")
    static native long deflateStep(
            long stream, Object in, long inAt, int inSize, Object out, long outAt, int outSize, int request);

    /** Inflates raw deflate data that the builder embedded, whose inflated size is known. */
    public static byte[] inflate(byte[] data, int start, int size) {
        byte[] out = new byte[size];
        long stream = newInflater(true);
        long step = CALL_AGAIN;
        for (int read = start, written = 0; (step & CALL_AGAIN) != 0; written += count(step >>> COUNT_BITS)) {
            step = inflateStep(stream, data, BYTES + read, data.length - read, out, BYTES + written, size - written);
            read += count(step);
        }
        inflaterFree(stream);
        if ((step & NO_MEMORY) != 0) {
            throw new OutOfMemoryError();
        }
        return out;
    }

    static int count(long step) {
        return (int) step & (1 << COUNT_BITS) - 1;
    }

    /**
     * Packs a result as the JDK's native methods do. The top bit says that an inflater needs a dictionary, or that a
     * deflater has settings left to apply.
     */
    static long result(int read, int written, long step) {
        long isFinished = (step & FINISHED) != 0 ? 1 : 0;
        long needsMore = (step & (NEEDS_DICTIONARY | NEEDS_ROOM)) != 0 ? 1 : 0;
        return read | (long) written << 31 | isFinished << 62 | needsMore << 63;
    }

    static long newInflater(boolean isRaw) {
        long stream = inflaterNew(isRaw);
        return checkStream(stream == 0 && Platform.current().makeRoom(INFLATER_BYTES) ? inflaterNew(isRaw) : stream);
    }

    static long newDeflater(int level, int strategy, boolean isRaw) {
        long stream = deflaterNew(level, strategy, isRaw);
        boolean retries = stream == 0 && Platform.current().makeRoom(DEFLATER_BYTES);
        return checkStream(retries ? deflaterNew(level, strategy, isRaw) : stream);
    }

    private static long checkStream(long stream) {
        if (stream == 0) {
            throw new OutOfMemoryError();
        }
        return stream;
    }

    static void checkDictionary(boolean wasTaken) {
        if (!wasTaken) {
            throw new IllegalArgumentException();
        }
    }

    @TargetClass(Inflater.class)
    static final class Target_Inflater {
        /** The bytes that a call had read and written before it threw. */
        @Alias
        private int inputConsumed, outputConsumed;

        @Substitute
        private static void initIDs() {}

        @Substitute
        private static long init(boolean isRaw) {
            return newInflater(isRaw);
        }

        private long run(long stream, Object in, long inAt, int inSize, Object out, long outAt, int outSize)
                throws DataFormatException {
            int read = 0;
            int written = 0;
            long step;
            do {
                step = inflateStep(stream, in, inAt + read, inSize - read, out, outAt + written, outSize - written);
                read += count(step);
                written += count(step >>> COUNT_BITS);
            } while ((step & CALL_AGAIN) != 0);
            if ((step & NO_MEMORY) != 0) {
                throw new OutOfMemoryError();
            } else if ((step & BAD_DATA) != 0) {
                inputConsumed = read;
                outputConsumed = written;
                long message = inflaterMessage(stream);
                throw new DataFormatException(message == 0 ? null : NativeMemory.decode(NativeMemory.bytes(message)));
            }
            return result(read, written, step);
        }

        @Substitute
        private long inflateBytesBytes(long stream, byte[] in, int inStart, int inSize,
                byte[] out, int outStart, int outSize) throws DataFormatException {
            return run(stream, in, BYTES + inStart, inSize, out, BYTES + outStart, outSize);
        }

        @Substitute
        private long inflateBytesBuffer(long stream, byte[] in, int inStart, int inSize,
                long out, int outSize) throws DataFormatException {
            return run(stream, in, BYTES + inStart, inSize, null, out, outSize);
        }

        @Substitute
        private long inflateBufferBytes(long stream, long in, int inSize,
                byte[] out, int outStart, int outSize) throws DataFormatException {
            return run(stream, null, in, inSize, out, BYTES + outStart, outSize);
        }

        @Substitute
        private long inflateBufferBuffer(long stream, long in, int inSize,
                long out, int outSize) throws DataFormatException {
            return run(stream, null, in, inSize, null, out, outSize);
        }

        @Substitute
        private static void setDictionary(long stream, byte[] bytes, int start, int length) {
            checkDictionary(inflaterDictionary(stream, bytes, BYTES + start, length));
        }

        @Substitute
        private static void setDictionaryBuffer(long stream, long address, int length) {
            checkDictionary(inflaterDictionary(stream, null, address, length));
        }

        @Substitute
        private static int getAdler(long stream) {
            return inflaterChecksum(stream);
        }

        @Substitute
        private static void reset(long stream) {
            inflaterReset(stream);
        }

        @Substitute
        private static void end(long stream) {
            inflaterFree(stream);
        }
    }

    @TargetClass(Deflater.class)
    static final class Target_Deflater {
        /**
         * The JDK sets the lowest bit of {@code settings} to request a change. A step takes the settings above the
         * flush mode's bits.
         */
        private static final int SETTINGS_SHIFT = 3;

        @Substitute
        private static long init(int level, int strategy, boolean isRaw) {
            if (level < Deflater.DEFAULT_COMPRESSION || level > Deflater.BEST_COMPRESSION) {
                throw new IllegalArgumentException();
            }
            return newDeflater(level, strategy, isRaw);
        }

        private static long run(long stream, Object in, long inAt, int inSize,
                Object out, long outAt, int outSize, int flush, int settings) {
            int request = settings != 0 ? settings << SETTINGS_SHIFT : flush;
            int read = 0;
            int written = 0;
            long step;
            do {
                int room = outSize - written;
                step = deflateStep(stream, in, inAt + read, inSize - read, out, outAt + written, room, request);
                read += count(step);
                written += count(step >>> COUNT_BITS);
            } while ((step & CALL_AGAIN) != 0);
            if ((step & BAD_DATA) != 0) {
                throw new InternalError("stream error");
            }
            return result(read, written, step);
        }

        @Substitute
        private long deflateBytesBytes(long stream, byte[] in, int inStart, int inSize,
                byte[] out, int outStart, int outSize, int flush, int settings) {
            return run(stream, in, BYTES + inStart, inSize, out, BYTES + outStart, outSize, flush, settings);
        }

        @Substitute
        private long deflateBytesBuffer(long stream, byte[] in, int inStart, int inSize,
                long out, int outSize, int flush, int settings) {
            return run(stream, in, BYTES + inStart, inSize, null, out, outSize, flush, settings);
        }

        @Substitute
        private long deflateBufferBytes(long stream, long in, int inSize,
                byte[] out, int outStart, int outSize, int flush, int settings) {
            return run(stream, null, in, inSize, out, BYTES + outStart, outSize, flush, settings);
        }

        @Substitute
        private long deflateBufferBuffer(long stream, long in, int inSize,
                long out, int outSize, int flush, int settings) {
            return run(stream, null, in, inSize, null, out, outSize, flush, settings);
        }

        @Substitute
        private static void setDictionary(long stream, byte[] bytes, int start, int length) {
            checkDictionary(deflaterDictionary(stream, bytes, BYTES + start, length));
        }

        @Substitute
        private static void setDictionaryBuffer(long stream, long address, int length) {
            checkDictionary(deflaterDictionary(stream, null, address, length));
        }

        @Substitute
        private static int getAdler(long stream) {
            return deflaterChecksum(stream);
        }

        @Substitute
        private static void reset(long stream) {
            deflaterReset(stream);
        }

        @Substitute
        private static void end(long stream) {
            deflaterFree(stream);
        }
    }

    /** Zip files count their openings for tools such as jstat, which cannot attach to an image. */
    @TargetClass(className = "jdk.internal.perf.Perf")
    static final class Target_Perf {
        @Substitute
        private static void registerNatives() {}

        @Substitute
        ByteBuffer createLong(String name, int variability, int units, long value) {
            return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(0, value);
        }
    }
}
