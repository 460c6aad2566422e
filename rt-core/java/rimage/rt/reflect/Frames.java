package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import rimage.rt.Builder;

/** {@code StackWalker} and the search for a caller, over the frames of a stack trace. */
final class Frames {
    private Frames() {}

    /** Once this is reachable, the image holds the mirror of every class with a frame. */
    static Class<?> classNamed(String name) {
        return Classes.inImage(name);
    }

    /** The frames beneath those of the class {@code asker}. */
    private static List<StackTraceElement> beneath(String asker, boolean withReflection) {
        Builder.requireBoot("walks the stack");
        List<StackTraceElement> frames = new ArrayList<>();
        for (StackTraceElement frame : rimage.rt.Backtraces.wholeStack()) {
            String owner = frame.getClassName();
            boolean isReflective = owner.equals("java.lang.reflect.Method") || owner.equals("java.lang.reflect.Constructor");
            if (!(frames.isEmpty() && owner.equals(asker)) && (withReflection || !isReflective || frames.isEmpty())) {
                frames.add(frame);
            }
        }
        return frames;
    }

    /** The class of the method that called the one that called {@code asker}, or null. */
    static Class<?> caller(String asker) {
        List<StackTraceElement> frames = beneath(asker, false);
        return frames.size() < 2 ? null : classNamed(frames.get(1).getClassName());
    }

    private record Frame(StackTraceElement element, Target_StackWalker walker) implements StackWalker.StackFrame {
        @Override
        public String getClassName() {
            return element.getClassName();
        }

        @Override
        public Class<?> getDeclaringClass() {
            if (!walker.hasOption(StackWalker.Option.RETAIN_CLASS_REFERENCE)) {
                throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
            }
            return classNamed(element.getClassName());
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

        /** An image has no bytecode, and a negative index says so. */
        @Override
        public int getByteCodeIndex() {
            return -1;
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
            boolean showsAll = hasOption(StackWalker.Option.SHOW_REFLECT_FRAMES) || hasOption(StackWalker.Option.SHOW_HIDDEN_FRAMES);
            List<StackWalker.StackFrame> frames = new ArrayList<>();
            for (StackTraceElement element : beneath("java.lang.StackWalker", showsAll)) {
                frames.add(new Frame(element, this));
            }
            return frames;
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
                throw new UnsupportedOperationException("This stack walker does not have RETAIN_CLASS_REFERENCE access");
            }
            Class<?> caller = caller("java.lang.StackWalker");
            if (caller == null) {
                throw new IllegalCallerException("no caller frame");
            }
            return caller;
        }
    }
}
