package rimage.rt.open;

/** A symbolic reference in a class's code, with the outcome of resolving it. */
final class Site {
    /** The kinds, as in {@code rt-core/loader/src/sites.rs}. */
    static final int NUMBER = 1, STRING = 2, CLASS = 3, METHOD_TYPE = 4, METHOD_HANDLE = 5, DYNAMIC = 6, CALL_SITE = 7,
            FIELD = 8, METHOD = 9, NEW = 10, NESTED_ARRAYS = 11;
    /** The bits of a member's detail. Above the first, a method or a handle has its reference kind (JVMS 5.4.3.5). */
    static final int IN_INTERFACE = 1, STATIC = 2, WRITES = 4, OUTSIDE_INITIALIZER = 8;
    static final int INVOKE_VIRTUAL = 5, INVOKE_STATIC = 6, INVOKE_SPECIAL = 7, INVOKE_INTERFACE = 9;

    final int kind;
    /** For a number, 0 to 3 stand for {@code int}, {@code long}, {@code float} and {@code double}. */
    final int detail;
    /** A class's name, or a string. */
    final String owner;
    final String name;
    final String descriptor;
    /** A number's halves, or the sites of a bootstrap method and of its arguments. */
    final int[] operands;

    /** What the site has resolved to, or the {@code LinkageError} that it keeps failing with. */
    volatile Object outcome;

    Site(Reply reply) {
        kind = reply.word();
        detail = reply.word();
        owner = reply.text();
        name = reply.text();
        descriptor = reply.text();
        operands = reply.words();
    }

    boolean has(int bit) {
        return (detail & bit) != 0;
    }

    int referenceKind() {
        return detail >> 1;
    }
}
