package rimage.rt.foreign;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.Builder;
import rimage.rt.Stack;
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
        /**
         * Volatile here, so that each access reads it. HotSpot may hoist the check out of a loop, since it can
         * deoptimize.
         */
        @Alias
        volatile int state;
    }
}
