package org.graalvm.nativeimage.c.type;

import static rimage.rt.NativeMemory.UNSAFE;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import jdk.internal.access.SharedSecrets;
import org.graalvm.word.PointerBase;
import org.graalvm.word.UnsignedWord;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.foreign.Texts;
import rimage.rt.foreign.Word;

/** Converts between Java's values and C's. Text is UTF-8 unless a charset is given. */
public final class CTypeConversion {
    private CTypeConversion() {}

    /** Native memory that lasts until it is closed. */
    public interface CCharPointerHolder extends AutoCloseable {
        CCharPointer get();

        @Override
        void close();
    }

    public interface CCharPointerPointerHolder extends AutoCloseable {
        CCharPointerPointer get();

        @Override
        void close();
    }

    private record Bytes(long address) implements CCharPointerHolder {
        @Override
        public CCharPointer get() {
            return Word.of(address);
        }

        @Override
        public void close() {
            Imports.free(address);
        }
    }

    private record Strings(long address, int count) implements CCharPointerPointerHolder {
        @Override
        public CCharPointerPointer get() {
            return Word.of(address);
        }

        @Override
        public void close() {
            for (int i = 0; i < count; i++) {
                Imports.free(NativeMemory.pointer(address, i));
            }
            Imports.free(address);
        }
    }

    public static CCharPointerHolder toCBytes(byte[] bytes) {
        return new Bytes(bytes == null ? 0 : Texts.toC(bytes));
    }

    public static CCharPointerHolder toCString(CharSequence text) {
        return toCBytes(text == null ? null : NativeMemory.encode(text.toString()));
    }

    /** Copies the strings into an array that ends with a null pointer. */
    public static CCharPointerPointerHolder toCStrings(CharSequence[] texts) {
        long address = NativeMemory.allocate((texts.length + 1L) * Long.BYTES);
        for (int i = 0; i <= texts.length; i++) {
            UNSAFE.putLong(address + (long) i * Long.BYTES,
                    i == texts.length ? 0 : toCString(texts[i]).get().rawValue());
        }
        return new Strings(address, texts.length);
    }

    public static UnsignedWord toCString(CharSequence text, CCharPointer buffer, UnsignedWord size) {
        return toCString(text, sun.nio.cs.UTF_8.INSTANCE, buffer, size);
    }

    /**
     * Returns the length without the terminating zero. With a null buffer and a size of 0, it only measures the text.
     */
    public static UnsignedWord toCString(CharSequence text, Charset charset, CCharPointer buffer, UnsignedWord size) {
        byte[] bytes = text.toString().getBytes(charset);
        if (Word.bitsOf(buffer) != 0 || size.notEqual(0)) {
            if (Word.bitsOf(buffer) == 0 || size.belowOrEqual(bytes.length)) {
                throw new IllegalArgumentException("The buffer is too small for " + bytes.length + " bytes and a zero");
            }
            NativeMemory.write(buffer.rawValue(), bytes, 0, bytes.length);
            buffer.write(bytes.length, (byte) 0);
        }
        return Word.of(bytes.length);
    }

    public static String toJavaString(CCharPointer text) {
        return Word.bitsOf(text) == 0 ? null : NativeMemory.decode(NativeMemory.bytes(text.rawValue()));
    }

    public static String utf8ToJavaString(CCharPointer text) {
        return toJavaString(text);
    }

    public static String toJavaString(CCharPointer text, UnsignedWord length) {
        return toJavaString(text, length, sun.nio.cs.UTF_8.INSTANCE);
    }

    public static String toJavaString(CCharPointer text, UnsignedWord length, Charset charset) {
        return Word.bitsOf(text) == 0
                ? null : new String(NativeMemory.bytes(text.rawValue(), Math.toIntExact(length.rawValue())), charset);
    }

    public static byte toCBoolean(boolean value) {
        return (byte) (value ? 1 : 0);
    }

    public static boolean toBoolean(int value) {
        return value != 0;
    }

    public static boolean toBoolean(PointerBase pointer) {
        return Word.bitsOf(pointer) != 0;
    }

    /** Returns a view of native memory in the machine's byte order. */
    public static ByteBuffer asByteBuffer(PointerBase address, int size) {
        return SharedSecrets.getJavaNioAccess().newDirectByteBuffer(address.rawValue(), size, null, null)
                .order(ByteOrder.nativeOrder());
    }
}
