package rimage.rt;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Arrays;
import rimage.rt.annotate.DontInline;
import rimage.rt.jdk.Modules;

/** Turns the stack into the frames that HotSpot shows. Those of the runtime's own classes are left out. */
public final class Backtraces {
    /** HotSpot's {@code MaxJavaStackTraceDepth}. */
    private static final int MAX_DEPTH = 1024;
    /** With room for the frames that are left out. */
    private static final int MAX_CAPTURED = MAX_DEPTH + 256;

    /** The texts of a position. */
    private static final int CLASS = 0;
    private static final int METHOD = 1;
    private static final int FILE = 2;
    private static final int MODULE = 3;

    /** The bits of {@code StackTraceElement.format} that drop the loader's name and the module's version. */
    private static final byte SHORT_FORMAT = 0x3;
    private static final byte WITHOUT_LOADER = 0x1;

    private static final String JDK_VERSION = SystemProperties.constant("java.version");

    private Backtraces() {}

    @DontInline
    static int[] capture() {
        Target_Thread thread = Threads.carrier();
        if (thread.backtraceBuffer == null) {
            thread.backtraceBuffer = new int[MAX_CAPTURED];
        }
        return Arrays.copyOf(thread.backtraceBuffer, Imports.backtrace(thread.backtraceBuffer, MAX_CAPTURED));
    }

    /** Every frame of the current thread, however deep. */
    @DontInline
    public static StackTraceElement[] wholeStack() {
        if (Builder.isBuilding()) {
            return buildTimeStack();
        }
        int[] offsets = new int[MAX_CAPTURED];
        int count;
        while ((count = Imports.backtrace(offsets, offsets.length)) == offsets.length) {
            offsets = new int[2 * count];
        }
        return decode(Arrays.copyOf(offsets, count), null, Integer.MAX_VALUE);
    }

    private static StackTraceElement[] buildTimeStack() {
        String[] parts = Builder.frames();
        int start = 0;
        while (start < parts.length && parts[start].startsWith("rimage.rt.")) {
            start += 4;
        }
        StackTraceElement[] frames = new StackTraceElement[(parts.length - start) / 4];
        for (int i = 0, at = start; i < frames.length; i++, at += 4) {
            frames[i] = new StackTraceElement(parts[at], parts[at + 1], parts[at + 2], Integer.parseInt(parts[at + 3]));
        }
        return frames;
    }

    /** The frames of a thread or of a continuation's stack, by its handle. All threads stop for a moment. */
    static StackTraceElement[] ofAnother(long handle, boolean isStack) {
        long buffer = NativeMemory.buffer();
        int count = isStack ? ThreadImports.stackBacktrace(handle, buffer, MAX_CAPTURED)
                : ThreadImports.threadBacktrace(handle, buffer, MAX_CAPTURED);
        int[] offsets = new int[count];
        Imports.copy(null, buffer, offsets, ArrayAccess.baseOffset(Integer.BYTES), (long) count * Integer.BYTES);
        return decode(offsets, null);
    }

    static StackTraceElement[] decode(int[] offsets, Class<?> exception) {
        return decode(offsets, exception, MAX_DEPTH);
    }

    private static StackTraceElement[] decode(int[] offsets, Class<?> exception, int limit) {
        StackTraceElement[] frames = new StackTraceElement[16];
        int depth = 0;
        boolean inConstructors = false;
        boolean inProgram = false;
        for (int offset : offsets) {
            int position = Imports.positionAt(offset);
            for (; position >= 0 && depth < limit; position = Imports.positionCaller(position)) {
                String owner = text(position, CLASS);
                String method = text(position, METHOD);
                if (owner.startsWith("rimage.rt.")) {
                    inProgram |= inConstructors;
                    continue;
                }
                // The trace starts beneath the exception's own fillInStackTrace methods and constructors.
                if (!inProgram && isOrExtends(exception, owner)) {
                    if (!inConstructors && method.equals("fillInStackTrace")) {
                        continue;
                    }
                    if (method.equals("<init>")) {
                        inConstructors = true;
                        continue;
                    }
                }
                inProgram = true;
                if (depth == frames.length) {
                    frames = Arrays.copyOf(frames, 2 * depth);
                }
                frames[depth++] = frame(position, owner, method);
            }
        }
        StackTraceElement[] trace = new StackTraceElement[depth];
        System.arraycopy(frames, 0, trace, 0, depth);
        return trace;
    }

    private static boolean isOrExtends(Class<?> type, String name) {
        for (Class<?> next = type; next != null; next = next.getSuperclass()) {
            if (next.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }

    private static StackTraceElement frame(int position, String owner, String method) {
        String module = text(position, MODULE);
        int line = Imports.positionLine(position);
        // A module of the module path is written NAME@VERSION.
        if (Modules.ANY_OWN && module != null && module.indexOf('@') >= 0) {
            String version = module.substring(module.indexOf('@') + 1);
            StackTraceElement own = new StackTraceElement("app", Words.at(module, '@', 0),
                    version.isEmpty() ? null : version, owner, method, text(position, FILE), line == 0 ? -1 : line);
            ((Target_StackTraceElement) (Object) own).format = WITHOUT_LOADER;
            return own;
        }
        StackTraceElement frame = new StackTraceElement(module == null ? "app" : null, module,
                module == null ? null : JDK_VERSION, owner, method, text(position, FILE), line == 0 ? -1 : line);
        ((Target_StackTraceElement) (Object) frame).format = SHORT_FORMAT;
        return frame;
    }

    private static String text(int position, int which) {
        int length = Imports.positionText(position, which, new byte[0], 0);
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        Imports.positionText(position, which, bytes, length);
        return NativeMemory.decode(bytes);
    }
}

@TargetClass(StackTraceElement.class)
final class Target_StackTraceElement {
    @Alias
    byte format;
}
