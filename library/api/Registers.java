package rimage.api;

import java.util.Objects;
import jdk.internal.misc.Unsafe;
import rimage.rt.Builder;
import rimage.rt.platform.Platform;

/**
 * The registers of a device on bare metal. Each method is exactly one access of its width, in program order. An offset
 * must lie within the range and be aligned for the access.
 */
public final class Registers {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final long address;
    private final long size;

    private Registers(long address, long size) {
        this.address = address;
        this.size = size;
    }

    /**
     * The {@code size} bytes at a physical address. Using an address where the board has no device ends the program.
     *
     * @throws IllegalArgumentException if the range is empty or negative, or overlaps the program's own memory
     * @throws UnsupportedOperationException under an operating system
     */
    public static Registers at(long address, long size) {
        Builder.refuse("uses a device's registers");
        if (address < 0 || size <= 0 || address + size < 0) {
            throw new IllegalArgumentException("the range of registers is empty or negative");
        } else if (Platform.current().isManagedMemory(address, size)) {
            throw new IllegalArgumentException("the range of registers overlaps the program's own memory");
        }
        return new Registers(address, size);
    }

    private long locate(long offset, int width) {
        long at = address + Objects.checkFromIndexSize(offset, width, size);
        if (at % width != 0) {
            throw new IllegalArgumentException("the offset " + offset + " is not aligned for " + width + " bytes");
        }
        return at;
    }

    public byte getByte(long offset) {
        return UNSAFE.getByteVolatile(null, locate(offset, Byte.BYTES));
    }

    public short getShort(long offset) {
        return UNSAFE.getShortVolatile(null, locate(offset, Short.BYTES));
    }

    public int getInt(long offset) {
        return UNSAFE.getIntVolatile(null, locate(offset, Integer.BYTES));
    }

    public long getLong(long offset) {
        return UNSAFE.getLongVolatile(null, locate(offset, Long.BYTES));
    }

    public void setByte(long offset, byte value) {
        UNSAFE.putByteVolatile(null, locate(offset, Byte.BYTES), value);
    }

    public void setShort(long offset, short value) {
        UNSAFE.putShortVolatile(null, locate(offset, Short.BYTES), value);
    }

    public void setInt(long offset, int value) {
        UNSAFE.putIntVolatile(null, locate(offset, Integer.BYTES), value);
    }

    public void setLong(long offset, long value) {
        UNSAFE.putLongVolatile(null, locate(offset, Long.BYTES), value);
    }
}
