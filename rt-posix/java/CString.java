package rimage.rt.posix;

import rimage.rt.Imports;
import rimage.rt.NativeMemory;

/** A zero-terminated copy of a string, in native memory. */
public final class CString implements AutoCloseable {
    public final long address;

    public CString(byte[] bytes) {
        address = NativeMemory.allocate(bytes.length + 1L);
        NativeMemory.write(address, bytes, 0, bytes.length);
        NativeMemory.UNSAFE.putByte(null, address + bytes.length, (byte) 0);
    }

    public CString(String text) {
        this(NativeMemory.encode(text));
    }

    @Override
    public void close() {
        Imports.free(address);
    }
}
