package rimage.rt.open;

import java.lang.reflect.Modifier;

/** A method's translated code. */
final class Body {
    final int registers;
    /** No later register ever holds a reference. */
    final int referenceRegisters;
    /** Whether the method has no handlers and is not synchronized. */
    final boolean isPlain;
    /** The register in which a handler finds its exception. */
    final int exceptionRegister;
    final long[] code;
    /** For each word of the code, the index of the bytecode instruction that it comes from. */
    private final int[] labels;
    /** For each bytecode instruction, its offset above its line. */
    private final int[] positions;
    /** For each handler: its first and its end label, where it starts, and the site of its class or -1. */
    final int[] handlers;
    /** {@link LoadedClass#links}. */
    Object[] links;

    Body(LoadedMethod method, Reply reply) {
        registers = reply.word();
        referenceRegisters = reply.word();
        exceptionRegister = reply.word();
        code = reply.numbers();
        labels = reply.words();
        positions = reply.words();
        handlers = reply.words();
        isPlain = handlers.length == 0 && !method.has(Modifier.SYNCHRONIZED);
    }

    int offsetAt(int pc) {
        return positions[labels[pc]] >>> 16;
    }

    /** Zero if the line is unknown. */
    int lineAt(int pc) {
        return positions[labels[pc]] & 0xffff;
    }

    /** Returns where the handler starts that catches an exception at {@code pc}, or -1. */
    int handler(LoadedClass owner, int pc, Throwable thrown) {
        for (int at = 0; at < handlers.length; at += 4) {
            int site = handlers[at + 3];
            if (handlers[at] <= labels[pc] && labels[pc] < handlers[at + 1]
                    && (site < 0 || ((Class<?>) Resolution.link(owner, site)).isInstance(thrown))) {
                return handlers[at + 2];
            }
        }
        return -1;
    }
}
