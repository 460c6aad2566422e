package rimage.rt.foreign;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import jdk.internal.foreign.AbstractMemorySegmentImpl;
import jdk.internal.foreign.MemorySessionImpl;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.Stack;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.RunTimeOnly;
import rimage.rt.threads.Target_Thread;
import rimage.rt.threads.Threads;

/**
 * Closes an arena that other threads may be using. Each access checks the arena's state and then touches memory, all
 * within a method of {@code ScopedMemoryAccess}. So once the state is closed, the memory can go as soon as every other
 * thread has been seen outside that class.
 */
final class SharedArenas {
    private static final String ACCESS = "jdk.internal.misc.ScopedMemoryAccess";

    private SharedArenas() {}

    private static void awaitAccesses() {
        for (Target_Thread thread : Threads.all()) {
            while (thread != Threads.carrier() && isAccessing(thread)) {
                Thread.yield();
            }
        }
    }

    /** An access never parks, so a virtual thread that is inside one is mounted on a carrier. */
    private static boolean isAccessing(Target_Thread thread) {
        if (isInAccess(thread.asyncGetStackTrace())) {
            return true;
        }
        Stack mounted = thread.mountedStack;
        return mounted != null && isInAccess(mounted.frames());
    }

    /** A thread that is itself closing an arena does not count, or two such threads would wait for each other. */
    private static boolean isInAccess(StackTraceElement[] frames) {
        for (int i = 0; frames != null && i < frames.length; i++) {
            if (frames[i].getClassName().equals(ACCESS)) {
                return !frames[i].getMethodName().startsWith("closeScope");
            }
        }
        return false;
    }

    @TargetClass(className = ACCESS)
    static final class Target_ScopedMemoryAccess {
        @Substitute
        private static void registerNatives() {}

        @Substitute
        void closeScope0(Target_MemorySessionImpl session, Target_ScopedAccessError error) {
            if (!Builder.isBuilding() && Threads.areMany()) {
                awaitAccesses();
            }
        }
    }

    @TargetClass(className = ACCESS, innerClass = "ScopedAccessError")
    static final class Target_ScopedAccessError {}

    @TargetClass(className = "jdk.internal.foreign.MemorySessionImpl")
    static final class Target_MemorySessionImpl {
        @Alias
        static Target_ScopedAccessError ALREADY_CLOSED, WRONG_THREAD;

        @Alias
        Thread owner;

        @Alias
        int state;

        /**
         * Only its owner closes a confined arena. A shared one's state is read raw, so that the load is repeated after
         * each safepoint, and orders no other.
         */
        @Substitute
        @RunTimeOnly
        @ForceInline
        void checkValidStateRaw() {
            if (Threads.isOther(owner)) {
                throw (Error) (Object) WRONG_THREAD;
            } else if ((owner != null ? state : NativeMemory.UNSAFE.getInt(this, Constants.STATE)) < 0) {
                throw (Error) (Object) ALREADY_CLOSED;
            }
        }
    }

    @TargetClass(AbstractMemorySegmentImpl.class)
    static final class Target_AbstractMemorySegmentImpl {
        @Alias
        MemorySessionImpl scope;

        /** Every segment has a session. Saying so spares each access a branch, which a loop would be split on. */
        @Substitute
        @ForceInline
        MemorySessionImpl sessionImpl() {
            return Objects.requireNonNull(scope);
        }
    }

    private static final class Constants {
        static final long STATE = NativeMemory.UNSAFE.objectFieldOffset(MemorySessionImpl.class, "state");

        // A layout makes its handle on first use. The accesses through a constant layout fold only if it has one.
        static {
            for (ValueLayout layout : new ValueLayout[] {
                ValueLayout.JAVA_BOOLEAN, ValueLayout.JAVA_BYTE, ValueLayout.JAVA_CHAR, ValueLayout.JAVA_SHORT,
                ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG, ValueLayout.JAVA_FLOAT, ValueLayout.JAVA_DOUBLE,
                ValueLayout.JAVA_CHAR_UNALIGNED, ValueLayout.JAVA_SHORT_UNALIGNED, ValueLayout.JAVA_INT_UNALIGNED,
                ValueLayout.JAVA_LONG_UNALIGNED, ValueLayout.JAVA_FLOAT_UNALIGNED, ValueLayout.JAVA_DOUBLE_UNALIGNED,
            }) {
                layout.varHandle();
            }
        }

        private Constants() {}
    }
}
