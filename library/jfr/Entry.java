package rimage.rt.jfr;

import java.util.ArrayList;
import java.util.List;
import jdk.jfr.internal.PlatformEventType;
import rimage.rt.management.Monitoring;

/** An encoded event on its way to a chunk, with the constants that it refers to. Making an entry takes no lock. */
final class Entry extends Bytes {
    /** The heap that an entry takes besides its bytes, roughly. */
    private static final int OVERHEAD = 160;

    final List<Object> constants = new ArrayList<>(4);
    Entry next;
    private int constantsSize;

    /** A stack trace, as the code offsets of its return addresses. The identifier is a hash of the offsets. */
    record Trace(long id, int[] offsets) {}

    /**
     * A constant that consists only of a name, such as the cause of a collection. Its identifier is the name's hash.
     */
    record Word(String type, String text) {
        long id() {
            return Integer.toUnsignedLong(text.hashCode()) + 1;
        }
    }

    /** A thread whose {@code Thread} object is gone, so that only its identifier is known. */
    record GoneThread(long id, boolean isVirtual) {
        /** A key distinct from the identifier, so that this constant does not hide one that has the thread's name. */
        long key() {
            return id | 1L << 55;
        }
    }

    Entry(PlatformEventType type, long start) {
        number(type.getId());
        number(start);
    }

    int weight() {
        return OVERHEAD + bytes.length + constantsSize;
    }

    private void constant(long id, Object constant) {
        number(id);
        constants.add(constant);
    }

    /** Writes a thread, given as a {@code Thread}, a {@link GoneThread} or null. */
    void thread(Object thread) {
        switch (thread) {
            case Thread known -> constant(known.threadId(), known);
            case GoneThread gone -> constant(gone.key(), gone);
            case null, default -> number(0);
        }
    }

    void type(Class<?> type) {
        if (type == null) {
            number(0);
        } else {
            type(Monitoring.typeNumber(type));
        }
    }

    void type(int number) {
        constant(number + 1, number);
    }

    void word(Word word) {
        constant(word.id(), word);
    }

    /** Writes the calling thread's stack trace, if the event's settings ask for one. */
    void ownStack(PlatformEventType type) {
        stack(type.getStackTraceEnabled() ? Monitoring.frames() : null);
    }

    void stack(int[] offsets) {
        if (offsets == null) {
            number(0);
            return;
        }
        long hash = 0;
        for (int offset : offsets) {
            hash = (Long.rotateLeft(hash, 29) + offset) * 0x9e3779b97f4a7c15L;
        }
        long id = hash >>> 1 | 1;
        constant(id, new Trace(id, offsets));
        constantsSize += offsets.length * Integer.BYTES;
    }
}
