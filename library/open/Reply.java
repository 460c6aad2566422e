package rimage.rt.open;

import static rimage.rt.NativeMemory.UNSAFE;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import rimage.rt.ArrayAccess;
import rimage.rt.Imports;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;

/** The answer of {@code rt-core/loader} to a request about a class file. That crate describes the encoding. */
public final class Reply implements AutoCloseable {
    public static final int DESCRIBE = 0, DECLARE = 1, TRANSLATE = 2, VERIFY_AND_TRANSLATE = 3, NULL_MESSAGE = 4,
            JOIN = 5;
    private static final int MALFORMED = 1, UNKNOWN_VERSION = 2, ILL_TYPED = 3;

    private final ArrayList<String> texts = new ArrayList<>();
    private final long start;
    private long at;

    private Reply(long start) {
        this.start = start;
        at = start + Integer.BYTES;
    }

    @Transition("rt_open_request")
    private static native long request(int request, long input, int size, int textSize, int number);

    @Leaf("rt_open_free_reply")
    private static native void free(long reply);

    /** Throws HotSpot's error if the file is refused. {@code name} is for that error, and may be null. */
    static Reply to(int request, byte[] file, String name, String text, int number) {
        byte[] more = text.getBytes(StandardCharsets.UTF_8);
        long input = Imports.allocate(1L + file.length + more.length);
        long words = 0;
        if (input != 0) {
            Imports.copy(file, ArrayAccess.baseOffset(1), null, input, file.length);
            Imports.copy(more, ArrayAccess.baseOffset(1), null, input + file.length, more.length);
            words = request(request, input, file.length, more.length, number);
            Imports.free(input);
        }
        if (words == 0) {
            throw new OutOfMemoryError("Metaspace");
        }
        Reply reply = new Reply(words);
        int status = reply.word();
        if (status == 0) {
            return reply;
        }
        try (reply) {
            throw refusal(status, name == null ? "<Unknown>" : name, reply.text());
        }
    }

    private static LinkageError refusal(int status, String name, String cause) {
        return switch (status) {
            case ILL_TYPED -> new VerifyError(cause);
            case UNKNOWN_VERSION -> new UnsupportedClassVersionError(name
                    + " has been compiled by a more recent version of the Java Runtime (class file version " + cause
                    + "), this version of the Java Runtime only recognizes class file versions up to 69.0");
            default -> new ClassFormatError(name + " is not a valid class file: " + cause);
        };
    }

    @Override
    public void close() {
        free(start);
    }

    public int word() {
        return UNSAFE.getInt(null, (at += Integer.BYTES) - Integer.BYTES);
    }

    public boolean flag() {
        return word() != 0;
    }

    public long number() {
        return word() & 0xffffffffL | (long) word() << 32;
    }

    private <T> T fill(T array, int elementSize, long length) {
        Imports.copy(null, at, array, ArrayAccess.baseOffset(elementSize), length * elementSize);
        at += length * elementSize + 3 & ~3;
        return array;
    }

    /** Returns null in place of an empty array. */
    public byte[] bytes() {
        int length = word();
        return length == 0 ? null : fill(new byte[length], Byte.BYTES, length);
    }

    int[] words() {
        int length = word();
        return fill(new int[length], Integer.BYTES, length);
    }

    long[] numbers() {
        int length = word();
        return fill(new long[length], Long.BYTES, length);
    }

    public String text() {
        int head = word();
        if (head == 0 || (head & 1) != 0) {
            return head == 0 ? null : texts.get(head >> 1);
        }
        texts.add(new String(fill(new char[head / 2 - 1], Character.BYTES, head / 2 - 1)));
        return texts.getLast();
    }

    public String[] texts() {
        String[] all = new String[word()];
        for (int i = 0; i < all.length; i++) {
            all[i] = text();
        }
        return all;
    }
}
