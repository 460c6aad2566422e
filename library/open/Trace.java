package rimage.rt.open;

import rimage.rt.lang.Backtraces;
import rimage.rt.lang.Target_Throwable;

/** A captured stack that has interpreted frames. Each of those belongs to a compiled frame of the interpreter. */
public final class Trace {
    /** The code offsets of the compiled frames. */
    public final int[] offsets;
    /** The interpreted frames, innermost first. */
    private final LoadedMethod[] methods;
    private final int[] pcs;
    private boolean isOfNullCheck;
    /** A hidden class counts as the caller of a caller-sensitive method. */
    public boolean showsHiddenClasses;

    private Trace(int[] offsets, Frame.Chain chain, int limit) {
        this.offsets = offsets;
        Frame[] frames = chain.frames;
        int top = Math.min(chain.depth, frames.length - 1);
        methods = new LoadedMethod[Math.min(top, limit)];
        pcs = new int[methods.length];
        for (int depth = top, count = 0; depth > 0 && count < methods.length; depth--) {
            methods[count] = frames[depth] == null ? null : frames[depth].method;
            pcs[count] = methods[count] == null ? 0 : frames[depth].pc;
            count += methods[count] == null ? 0 : 1;
        }
    }

    /** Adds up to {@code limit} of the current stack's interpreted frames. Returns null if it has none. */
    public static Trace of(int[] offsets, int limit) {
        Frame.Chain chain = Frame.Chain.existing();
        return chain == null || chain.depth == 0 ? null : new Trace(offsets, chain, limit);
    }

    /** The same for a thread or a continuation's stack. One that is running may have moved on since the offsets. */
    public static Trace ofAnother(int[] offsets, Object owner) {
        Frame.Chain chain = owner instanceof Frame.Target_Stack stack ? stack.interpreted
                : ((Frame.Target_Thread) owner).interpreted;
        return chain == null ? null : new Trace(offsets, chain, offsets.length);
    }

    static NullPointerException ofNullCheck(NullPointerException exception) {
        if (Target_Throwable.of(exception).backtrace instanceof Trace trace) {
            trace.isOfNullCheck = true;
        }
        return exception;
    }

    /** The helpful message of a {@code NullPointerException}, or null. */
    public String nullMessage() {
        if (!isOfNullCheck) {
            return Backtraces.nullMessage(offsets);
        }
        try (Reply reply = methods[0].owner.ask(Reply.NULL_MESSAGE, "", methods[0].index << 16 | offset(0))) {
            return isShown(0) ? reply.text() : null;
        }
    }

    public static boolean isInterpreter(String owner, String method) {
        return owner.equals("rimage.rt.open.Interpreter") && method.equals("run");
    }

    /** False for a frame of a hidden class or method, and for one beyond those that were captured. */
    public boolean isShown(int index) {
        LoadedMethod method = index < methods.length ? methods[index] : null;
        return method != null && (showsHiddenClasses || !method.owner.type.isHidden())
                && !(method.isHidden && method.owner.isTrusted);
    }

    public Class<?> owner(int index) {
        return methods[index].owner.type;
    }

    public LoadedMethod method(int index) {
        return methods[index];
    }

    public String file(int index) {
        return methods[index].owner.header.sourceFile;
    }

    /** The instruction's offset in the method's bytecode. */
    public int offset(int index) {
        return methods[index].body.offsetAt(pc(index));
    }

    /** Zero if the line is unknown. */
    public int line(int index) {
        return methods[index].body.lineAt(pc(index));
    }

    /** A frame that has neither called nor thrown yet has the position of an earlier one. */
    private int pc(int index) {
        return pcs[index] >= 0 && pcs[index] < methods[index].body.code.length ? pcs[index] : 0;
    }
}
