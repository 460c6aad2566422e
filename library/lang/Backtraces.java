package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Arrays;
import rimage.rt.ArrayAccess;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.loaders.Loaders;
import rimage.rt.loaders.Modules;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.Trace;
import rimage.rt.threads.Target_Thread;
import rimage.rt.threads.ThreadImports;
import rimage.rt.threads.Threads;

/**
 * Captures stacks and decodes them into the frames that HotSpot would show, leaving out the runtime's own classes. A
 * position identifies a source line in a method, which may be inlined in another position.
 */
public final class Backtraces {
    /** HotSpot's {@code MaxJavaStackTraceDepth}. */
    private static final int MAX_DEPTH = 1024;
    /** The most frames to capture, with room for those that are left out. */
    private static final int MAX_CAPTURED = MAX_DEPTH + 256;

    /** The most frames that the construction of a {@code NullPointerException} can put above the failed null check. */
    private static final int DEEPEST_NULL_CHECK = 16;
    /** The line number that marks a native method, as in {@code rimage_abi::sites}. */
    private static final int NATIVE_LINE = 1 << 16;

    /** Selectors for the strings that describe a position. */
    private static final int CLASS = 0;
    private static final int METHOD = 1;
    private static final int FILE = 2;
    private static final int MODULE = 3;

    /** The bits of {@code StackTraceElement.format} that drop the loader's name and the module's version. */
    private static final byte SHORT_FORMAT = 0x3;
    private static final byte WITHOUT_LOADER = 0x1;

    /** An empty buffer, for asking only the length of a string. */
    private static final byte[] NO_ROOM = new byte[0];

    private static final String JDK_VERSION = SystemProperties.constant("java.version");

    private Backtraces() {}

    @DontInline
    public static int[] capture() {
        Target_Thread thread = Threads.carrier();
        if (thread.backtraceBuffer == null) {
            thread.backtraceBuffer = new int[MAX_CAPTURED];
        }
        return Arrays.copyOf(thread.backtraceBuffer, Imports.backtrace(thread.backtraceBuffer, MAX_CAPTURED));
    }

    /** Returns an {@code int[]}, or a {@link Trace}. An interpreted call takes several compiled frames. */
    static Object captureWithInterpreted() {
        int[] offsets = capture();
        offsets = offsets.length < MAX_CAPTURED ? offsets : topOfStack(8 * MAX_CAPTURED);
        Trace trace = Trace.of(offsets, 2 * MAX_CAPTURED);
        return trace != null ? trace : offsets;
    }

    /** The code offsets of the current thread's innermost frames. */
    @ForceInline
    static int[] topOfStack(int limit) {
        int[] offsets = new int[limit];
        return Arrays.copyOf(offsets, Imports.backtrace(offsets, limit));
    }

    /** The code offset of every frame of the current thread, however deep. */
    @DontInline
    static int[] wholeStack() {
        for (int limit = MAX_CAPTURED;; limit *= 2) {
            int[] offsets = topOfStack(limit);
            if (offsets.length < limit) {
                return offsets;
            }
        }
    }

    public static StackTraceElement[] buildTimeStack() {
        return buildTimeStack(Builder.frames());
    }

    static StackTraceElement[] buildTimeStack(String[] parts) {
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

    /**
     * Returns the frames of another thread or of a continuation, given its handle and its object. All threads
     * stop for a moment.
     */
    public static StackTraceElement[] ofAnother(long handle, boolean isStack, Object owner) {
        long buffer = NativeMemory.buffer();
        int count = isStack ? ThreadImports.stackBacktrace(handle, buffer, MAX_CAPTURED)
                : ThreadImports.threadBacktrace(handle, buffer, MAX_CAPTURED);
        int[] offsets = new int[count];
        Imports.copy(null, buffer, offsets, ArrayAccess.baseOffset(Integer.BYTES), (long) count * Integer.BYTES);
        return decode(offsets, OpenWorld.isOn() ? Trace.ofAnother(offsets, owner) : null, null);
    }

    static StackTraceElement[] decode(int[] offsets, Trace interpreted, Class<?> exception) {
        int[] positions = positions(offsets, interpreted, exception, MAX_DEPTH);
        StackTraceElement[] trace = new StackTraceElement[positions.length];
        for (int i = 0; i < trace.length; i++) {
            trace[i] = frame(positions[i], interpreted);
        }
        return trace;
    }

    /** An interpreted frame is given as the complement of its index in {@code trace}, which may be null. */
    static int[] positions(int[] offsets, Trace trace, Class<?> exception, int limit) {
        int[] frames = new int[16];
        int depth = 0;
        int interpreted = 0;
        boolean inConstructors = false;
        boolean inProgram = false;
        for (int offset : offsets) {
            int position = Imports.positionAt(offset);
            for (; position >= 0 && depth < limit; position = Imports.positionCaller(position)) {
                String owner = text(position, CLASS);
                int frame = position;
                if (OpenWorld.isOn() && trace != null && Trace.isInterpreter(owner, text(position, METHOD))
                        && trace.isShown(interpreted++)) {
                    frame = -interpreted;
                    owner = trace.owner(~frame).getName();
                }
                if (owner.startsWith("rimage.rt.")) {
                    inProgram |= inConstructors && !(OpenWorld.isOn() && owner.startsWith("rimage.rt.open."));
                    continue;
                }
                // The trace starts beneath the exception's own fillInStackTrace methods and constructors.
                if (!inProgram && isOrExtends(exception, owner)) {
                    String method = OpenWorld.isOn() && frame < 0 ? trace.method(~frame).name : text(frame, METHOD);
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
                frames[depth++] = frame;
            }
        }
        return Arrays.copyOf(frames, depth);
    }

    private static boolean isOrExtends(Class<?> type, String name) {
        for (Class<?> next = type; next != null; next = next.getSuperclass()) {
            if (next.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }

    @ForceInline
    static StackTraceElement frame(int position, Trace trace) {
        return OpenWorld.isOn() && position < 0 ? interpretedFrame(trace, ~position) : frame(position);
    }

    private static StackTraceElement interpretedFrame(Trace trace, int index) {
        Class<?> owner = trace.owner(index);
        ClassLoader loader = owner.getClassLoader();
        Module module = owner.getModule();
        boolean isOfJdk = Modules.isOfJdk(module);
        String version = isOfJdk ? JDK_VERSION
                : module.isNamed() ? module.getDescriptor().rawVersion().orElse(null) : null;
        int line = trace.line(index);
        String file = trace.file(index);
        StackTraceElement frame = new StackTraceElement(loader == null ? null : loader.getName(), module.getName(),
                version, owner.getName(), trace.method(index).name.intern(), file == null ? null : file.intern(),
                line == 0 ? -1 : line);
        ((Target_StackTraceElement) (Object) frame).format =
                isOfJdk ? SHORT_FORMAT : Loaders.isBuiltIn(loader) ? WITHOUT_LOADER : 0;
        return frame;
    }

    public static StackTraceElement frame(int position) {
        String owner = text(position, CLASS);
        String method = text(position, METHOD);
        String module = text(position, MODULE);
        int line = Imports.positionLine(position);
        line = line == NATIVE_LINE ? -2 : line == 0 ? -1 : line;
        // A module of the module path is written NAME@VERSION.
        if (Modules.ANY_OWN && module != null && module.indexOf('@') >= 0) {
            String version = module.substring(module.indexOf('@') + 1);
            StackTraceElement own = new StackTraceElement("app", Words.at(module, '@', 0),
                    version.isEmpty() ? null : version, owner, method, text(position, FILE), line);
            ((Target_StackTraceElement) (Object) own).format = WITHOUT_LOADER;
            return own;
        }
        StackTraceElement frame = new StackTraceElement(module == null ? "app" : null, module,
                module == null ? null : JDK_VERSION, owner, method, text(position, FILE), line);
        ((Target_StackTraceElement) (Object) frame).format = SHORT_FORMAT;
        return frame;
    }

    /** Like {@code getClassName}, but does not intern the name. */
    public static String className(StackTraceElement frame) {
        return ((Target_StackTraceElement) (Object) frame).declaringClass;
    }

    public static String descriptor(int position) {
        byte[] bytes = new byte[Imports.positionDescriptor(position, NO_ROOM, 0)];
        Imports.positionDescriptor(position, bytes, bytes.length);
        return NativeMemory.decode(bytes);
    }

    /**
     * Returns the helpful message of a {@code NullPointerException}, or null if no null check is among the top frames.
     */
    @DontInline
    public static String nullMessage(int[] offsets) {
        for (int i = 0; i < offsets.length && i < DEEPEST_NULL_CHECK; i++) {
            int length = Imports.nullMessage(offsets[i], NO_ROOM, 0);
            if (length >= 0) {
                byte[] bytes = new byte[length];
                Imports.nullMessage(offsets[i], bytes, length);
                return NativeMemory.decode(bytes);
            }
        }
        return null;
    }

    private static String text(int position, int which) {
        int length = Imports.positionText(position, which, NO_ROOM, 0);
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

    @Alias
    String declaringClass;

    @Alias
    private String methodName;

    @Alias
    private String fileName;

    /** HotSpot's frames have interned names. Interning only on request keeps the intern table out of most images. */
    private String shared(String name) {
        return format == 0 || name == null ? name : name.intern();
    }

    @Substitute
    String getClassName() {
        return shared(declaringClass);
    }

    @Substitute
    String getMethodName() {
        return shared(methodName);
    }

    @Substitute
    String getFileName() {
        return shared(fileName);
    }
}
