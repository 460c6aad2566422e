package rimage.rt.fonts;

import static rimage.rt.NativeMemory.UNSAFE;

import java.nio.ByteBuffer;
import jdk.internal.misc.Unsafe;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;

/** A font that the crate {@code rt-fonts} has opened. It makes one call at a time, and copies each answer. */
final class Face {
    private static final int BLOCK_SIZE = 64 << 10;

    /** The metrics are in the font's units, with y pointing up. */
    final int unitsPerEm;
    final int glyphCount;
    final int ascender;
    final int descender;
    final int lineHeight;
    final int widestAdvance;
    final Shaper shaper = new Shaper(this);

    /** Zero once the face is closed. */
    private long handle;

    private Face(long handle, int[] metrics) {
        this.handle = handle;
        unitsPerEm = metrics[0];
        glyphCount = metrics[1];
        ascender = metrics[2];
        descender = metrics[3];
        lineHeight = metrics[4];
        widestAdvance = metrics[5];
    }

    /** Returns null if the file is corrupt. */
    static Face open(Scalers.Target_FileFont font, int index, int fileSize) {
        long file = reserve(fileSize);
        if (file == 0) {
            return null;
        }
        int filled = 0;
        long handle;
        try {
            byte[] block = new byte[BLOCK_SIZE];
            while (filled < fileSize) {
                int wanted = Math.min(BLOCK_SIZE, fileSize - filled);
                ByteBuffer read = font.readBlock(filled, wanted);
                if (read == null || !read.hasRemaining()) {
                    break;
                }
                int length = Math.min(wanted, read.remaining());
                read.get(block, 0, length);
                NativeMemory.write(file + filled, block, 0, length);
                filled += length;
            }
        } finally {
            UNSAFE.setMemory(file + filled, fileSize - filled, (byte) 0);
            handle = open(file, fileSize, index);
        }
        long metrics = handle == 0 ? 0 : describe(handle);
        if (metrics == 0 && handle != 0) {
            close(handle);
        }
        return metrics == 0 ? null : new Face(handle, words(metrics, 6));
    }

    synchronized void close() {
        if (handle != 0) {
            close(handle);
            handle = 0;
        }
    }

    synchronized int glyphOf(char character) {
        return handle == 0 ? 0 : glyph(handle, character);
    }

    /** Prepares a size, in 64ths of a pixel, which {@link #freeSize} frees. Returns 0 if the font is corrupt. */
    synchronized long newSize(int size, int hinting) {
        return handle == 0 ? 0 : size(handle, size, hinting);
    }

    /** Returns null if the glyph is corrupt, or the font lacks it. */
    synchronized Outline outline(long size, int glyph) {
        long answer = handle == 0 || size == 0 ? 0 : outline(handle, size, glyph);
        return answer == 0 ? null : new Outline(words(answer, Outline.HEADER + 3 * UNSAFE.getInt(answer)));
    }

    /** Returns what {@code shaping.rs} describes, or null if the font is corrupt. */
    synchronized int[] shape(long run) {
        long answer = handle == 0 ? 0 : shape(handle, run);
        if (answer == 0) {
            return null;
        }
        int count = UNSAFE.getInt(answer);
        return words(answer, 1 + (count < 0 ? -count * 2 : count * Shaper.WORDS_PER_GLYPH));
    }

    /** Answers a question that {@link #shape} has asked. */
    synchronized void tell(int selector, int subject, int value) {
        if (handle != 0) {
            tell(handle, selector, subject, value);
        }
    }

    synchronized void forgetAdvances() {
        if (handle != 0) {
            forgetAdvances(handle);
        }
    }

    private static int[] words(long address, int count) {
        int[] words = new int[count];
        UNSAFE.copyMemory(null, address, words, Unsafe.ARRAY_INT_BASE_OFFSET, 4L * count);
        return words;
    }

    @Transition("rt_desktop_font_reserve")
    private static native long reserve(int length);

    @Transition("rt_desktop_font_open")
    private static native long open(long file, int length, int index);

    @Transition("rt_desktop_font_close")
    private static native void close(long face);

    @Transition("rt_desktop_font_describe")
    private static native long describe(long face);

    @Transition("rt_desktop_font_glyph")
    private static native int glyph(long face, int character);

    @Transition("rt_desktop_font_size")
    private static native long size(long face, int size, int hinting);

    @Transition("rt_desktop_font_size_free")
    static native void freeSize(long size);

    @Transition("rt_desktop_font_outline")
    private static native long outline(long face, long size, int glyph);

    @Transition("rt_desktop_font_shape")
    private static native long shape(long face, long run);

    @Transition("rt_desktop_font_tell")
    private static native void tell(long face, int selector, int subject, int value);

    @Transition("rt_desktop_font_forget_advances")
    private static native void forgetAdvances(long face);
}
