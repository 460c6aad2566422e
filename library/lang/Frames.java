package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.Trace;
import rimage.rt.reflect.Classes;

/** Implements {@code StackWalker} and the search for a caller's class, using the frames of a stack trace. */
public final class Frames {
    /** So many compiled frames nearly always include the caller of a caller-sensitive method. */
    private static final int NEAR_FRAMES = 24;

    private Frames() {}

    /** If this method is reachable, the image holds the {@code Class} object of every class that can have a frame. */
    static Class<?> classNamed(String name) {
        return Classes.inImage(name);
    }

    /** If this method is reachable, the image holds the {@code Class} object of every type in a frame's descriptor. */
    @DontInline
    static MethodType typeOf(String descriptor) {
        List<Class<?>> types = new ArrayList<>();
        for (int start = 1, end; start < descriptor.length(); start = end) {
            start += descriptor.charAt(start) == ')' ? 1 : 0;
            for (end = start; descriptor.charAt(end) == '['; end++) {}
            end = descriptor.charAt(end) == 'L' ? descriptor.indexOf(';', end) + 1 : end + 1;
            types.add(typeNamed(descriptor.substring(start, end).replace('/', '.')));
        }
        return MethodType.methodType(types.removeLast(), types);
    }

    private static Class<?> typeNamed(String descriptor) {
        Class<?> type = descriptor.equals("V") ? void.class : Classes.findComponent(descriptor);
        if (type == null) {
            throw new TypeNotPresentException(descriptor, null);
        }
        return type;
    }

    /**
     * Returns the current stack without the topmost frames, which belong to the class {@code asker}. Only an open image
     * asks for less than the whole.
     */
    private static List<Frame> beneath(String asker, Target_StackWalker walker, boolean withReflection,
            boolean isWhole) {
        Builder.requireBoot("walks the stack");
        List<Frame> frames = new ArrayList<>();
        if (Builder.isBuilding()) {
            for (StackTraceElement element : Backtraces.buildTimeStack()) {
                frames.add(new Frame(element, -1, null, walker));
            }
        } else {
            int[] offsets = !OpenWorld.isOn() || isWhole ? Backtraces.wholeStack() : Backtraces.topOfStack(NEAR_FRAMES);
            Trace trace = OpenWorld.isOn() ? Trace.of(offsets, offsets.length) : null;
            if (OpenWorld.isOn() && trace != null) {
                trace.showsHiddenClasses = asker.equals("jdk.internal.reflect.Reflection");
            }
            for (int position : Backtraces.positions(offsets, trace, null, Integer.MAX_VALUE)) {
                frames.add(new Frame(Backtraces.frame(position, trace), position, trace, walker));
            }
        }
        List<Frame> shown = new ArrayList<>();
        for (Frame frame : frames) {
            String owner = Backtraces.className(frame.element);
            boolean isReflective = owner.equals("java.lang.reflect.Method")
                    || owner.equals("java.lang.reflect.Constructor");
            if (shown.isEmpty() ? !owner.equals(asker) : withReflection || !isReflective) {
                shown.add(frame);
            }
        }
        return shown;
    }

    /** Returns the class that called the caller of the class {@code asker}, or null. */
    public static Class<?> caller(String asker) {
        List<Frame> frames = beneath(asker, null, false, false);
        if (OpenWorld.isOn() && frames.size() < 2) {
            frames = beneath(asker, null, false, true);
        }
        return frames.size() < 2 ? null : frames.get(1).owner();
    }

    /** Returns the loader of the innermost frame whose class is not the JDK's, or null. */
    public static ClassLoader latestApplicationLoader() {
        for (Frame frame : beneath("", null, false, true)) {
            Class<?> owner = frame.owner();
            ClassLoader loader = owner == null ? null : owner.getClassLoader();
            if (loader != null && loader != ClassLoader.getPlatformClassLoader()) {
                return loader;
            }
        }
        return null;
    }

    /** A frame as {@code StackWalker} shows it. {@code position} is negative unless it is compiled. */
    private record Frame(StackTraceElement element, int position, Trace trace, Target_StackWalker walker)
            implements StackWalker.StackFrame {
        @ForceInline
        private boolean isInterpreted() {
            return OpenWorld.isOn() && position < 0;
        }

        @ForceInline
        Class<?> owner() {
            return isInterpreted() ? trace.owner(~position) : classNamed(Backtraces.className(element));
        }

        @Override
        public String getClassName() {
            return element.getClassName();
        }

        @Override
        public Class<?> getDeclaringClass() {
            requireClassReferences();
            return owner();
        }

        private void requireClassReferences() {
            if (!walker.hasOption(StackWalker.Option.RETAIN_CLASS_REFERENCE)) {
                throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
            }
        }

        @Override
        public String getDescriptor() {
            requireClassReferences();
            toStackTraceElement();
            if (isInterpreted()) {
                return trace.method(~position).descriptor;
            } else if (position < 0) {
                throw Unsupported.feature("the descriptor of a frame at build time");
            }
            return Backtraces.descriptor(position);
        }

        @Override
        public MethodType getMethodType() {
            return isInterpreted() ? MethodType.fromMethodDescriptorString(getDescriptor(), owner().getClassLoader())
                    : typeOf(getDescriptor());
        }

        @Override
        public StackTraceElement toStackTraceElement() {
            if (walker.hasOption(StackWalker.Option.DROP_METHOD_INFO)) {
                throw new UnsupportedOperationException();
            }
            return element;
        }

        @Override
        public String getMethodName() {
            return toStackTraceElement().getMethodName();
        }

        @Override
        public String getFileName() {
            return toStackTraceElement().getFileName();
        }

        @Override
        public int getLineNumber() {
            return toStackTraceElement().getLineNumber();
        }

        @Override
        public boolean isNativeMethod() {
            return toStackTraceElement().isNativeMethod();
        }

        /** Compiled code has no bytecode, and a negative index says so. */
        @Override
        public int getByteCodeIndex() {
            return isInterpreted() ? trace.offset(~position) : -1;
        }

        @Override
        public String toString() {
            return walker.hasOption(StackWalker.Option.DROP_METHOD_INFO) ? getClassName() : element.toString();
        }
    }

    @TargetClass(StackWalker.class)
    static final class Target_StackWalker {
        @Alias
        native boolean hasOption(StackWalker.Option option);

        private List<StackWalker.StackFrame> frames() {
            boolean showsAll = hasOption(StackWalker.Option.SHOW_REFLECT_FRAMES)
                    || hasOption(StackWalker.Option.SHOW_HIDDEN_FRAMES);
            return new ArrayList<>(beneath("java.lang.StackWalker", this, showsAll, true));
        }

        @Substitute
        <T> T walk(Function<? super Stream<StackWalker.StackFrame>, ? extends T> function) {
            Objects.requireNonNull(function);
            try (Stream<StackWalker.StackFrame> stream = frames().stream()) {
                return function.apply(stream);
            }
        }

        @Substitute
        void forEach(Consumer<? super StackWalker.StackFrame> action) {
            frames().forEach(action);
        }

        @Substitute
        Class<?> getCallerClass() {
            if (!hasOption(StackWalker.Option.RETAIN_CLASS_REFERENCE)) {
                throw new UnsupportedOperationException(
                        "This stack walker does not have RETAIN_CLASS_REFERENCE access");
            }
            Class<?> caller = caller("java.lang.StackWalker");
            if (caller == null) {
                throw new IllegalCallerException("no caller frame");
            }
            return caller;
        }
    }
}
