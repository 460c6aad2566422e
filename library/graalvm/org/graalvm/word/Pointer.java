package org.graalvm.word;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.foreign.Word;

/** An address, with offsets in bytes. */
public interface Pointer extends UnsignedWord, PointerBase {
    @Override
    default Pointer add(UnsignedWord other) {
        return Word.of(rawValue() + other.rawValue());
    }

    @Override
    default Pointer add(int other) {
        return Word.of(rawValue() + other);
    }

    @Override
    default Pointer subtract(UnsignedWord other) {
        return Word.of(rawValue() - other.rawValue());
    }

    @Override
    default Pointer subtract(int other) {
        return Word.of(rawValue() - other);
    }

    @Override
    default Pointer and(UnsignedWord other) {
        return Word.of(rawValue() & other.rawValue());
    }

    @Override
    default Pointer and(int other) {
        return Word.of(rawValue() & other);
    }

    @Override
    default Pointer or(UnsignedWord other) {
        return Word.of(rawValue() | other.rawValue());
    }

    @Override
    default Pointer or(int other) {
        return Word.of(rawValue() | other);
    }

    default byte readByte(int offset) {
        return UNSAFE.getByte(rawValue() + offset);
    }

    default void writeByte(int offset, byte value) {
        UNSAFE.putByte(rawValue() + offset, value);
    }

    default byte readByte(WordBase offset) {
        return UNSAFE.getByte(rawValue() + offset.rawValue());
    }

    default void writeByte(WordBase offset, byte value) {
        UNSAFE.putByte(rawValue() + offset.rawValue(), value);
    }

    default char readChar(int offset) {
        return UNSAFE.getChar(rawValue() + offset);
    }

    default void writeChar(int offset, char value) {
        UNSAFE.putChar(rawValue() + offset, value);
    }

    default char readChar(WordBase offset) {
        return UNSAFE.getChar(rawValue() + offset.rawValue());
    }

    default void writeChar(WordBase offset, char value) {
        UNSAFE.putChar(rawValue() + offset.rawValue(), value);
    }

    default short readShort(int offset) {
        return UNSAFE.getShort(rawValue() + offset);
    }

    default void writeShort(int offset, short value) {
        UNSAFE.putShort(rawValue() + offset, value);
    }

    default short readShort(WordBase offset) {
        return UNSAFE.getShort(rawValue() + offset.rawValue());
    }

    default void writeShort(WordBase offset, short value) {
        UNSAFE.putShort(rawValue() + offset.rawValue(), value);
    }

    default int readInt(int offset) {
        return UNSAFE.getInt(rawValue() + offset);
    }

    default void writeInt(int offset, int value) {
        UNSAFE.putInt(rawValue() + offset, value);
    }

    default int readInt(WordBase offset) {
        return UNSAFE.getInt(rawValue() + offset.rawValue());
    }

    default void writeInt(WordBase offset, int value) {
        UNSAFE.putInt(rawValue() + offset.rawValue(), value);
    }

    default long readLong(int offset) {
        return UNSAFE.getLong(rawValue() + offset);
    }

    default void writeLong(int offset, long value) {
        UNSAFE.putLong(rawValue() + offset, value);
    }

    default long readLong(WordBase offset) {
        return UNSAFE.getLong(rawValue() + offset.rawValue());
    }

    default void writeLong(WordBase offset, long value) {
        UNSAFE.putLong(rawValue() + offset.rawValue(), value);
    }

    default float readFloat(int offset) {
        return UNSAFE.getFloat(rawValue() + offset);
    }

    default void writeFloat(int offset, float value) {
        UNSAFE.putFloat(rawValue() + offset, value);
    }

    default float readFloat(WordBase offset) {
        return UNSAFE.getFloat(rawValue() + offset.rawValue());
    }

    default void writeFloat(WordBase offset, float value) {
        UNSAFE.putFloat(rawValue() + offset.rawValue(), value);
    }

    default double readDouble(int offset) {
        return UNSAFE.getDouble(rawValue() + offset);
    }

    default void writeDouble(int offset, double value) {
        UNSAFE.putDouble(rawValue() + offset, value);
    }

    default double readDouble(WordBase offset) {
        return UNSAFE.getDouble(rawValue() + offset.rawValue());
    }

    default void writeDouble(WordBase offset, double value) {
        UNSAFE.putDouble(rawValue() + offset.rawValue(), value);
    }

    default <T extends WordBase> T readWord(int offset) {
        return Word.of(UNSAFE.getLong(rawValue() + offset));
    }

    default void writeWord(int offset, WordBase value) {
        UNSAFE.putLong(rawValue() + offset, Word.bitsOf(value));
    }

    default <T extends WordBase> T readWord(WordBase offset) {
        return Word.of(UNSAFE.getLong(rawValue() + offset.rawValue()));
    }

    default void writeWord(WordBase offset, WordBase value) {
        UNSAFE.putLong(rawValue() + offset.rawValue(), Word.bitsOf(value));
    }
}
