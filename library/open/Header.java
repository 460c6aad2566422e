package rimage.rt.open;

/** What a class file says about the class as a whole. Names are internal names. */
public final class Header {
    /** The bits that JVMS 4.1 assigns for a class. The others are ignored. */
    private static final int CLASS_FLAGS = 0x7631;

    public final int version;
    final int flags;
    public final String name;
    final String superclass;
    final String[] interfaces;
    final String sourceFile;
    /** Whether the class has an entry in its own {@code InnerClasses}, which the next four come from. */
    public final boolean isNested;
    public final String outer;
    public final String enclosing;
    public final String simpleName;
    public final int modifiers;
    final String nestHost;
    public final String[] nestMembers;
    /** Null unless the class is sealed. */
    public final String[] permitted;
    public final boolean isRecord;

    Header(Reply reply) {
        version = reply.word();
        flags = reply.word();
        name = reply.text();
        superclass = reply.text();
        interfaces = reply.texts();
        sourceFile = reply.text();
        isNested = reply.flag();
        outer = isNested ? reply.text() : null;
        enclosing = isNested ? reply.text() : null;
        simpleName = isNested ? reply.text() : null;
        modifiers = isNested ? reply.word() : flags & CLASS_FLAGS;
        nestHost = reply.text();
        nestMembers = reply.texts();
        permitted = reply.flag() ? reply.texts() : null;
        isRecord = reply.flag();
    }
}
