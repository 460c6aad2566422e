package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.Builder;
import rimage.rt.platform.Platform;

/**
 * Starts to handle signals when the first shutdown hook is added, so that other programs need no thread for them. The
 * JDK's classes add no hooks at build time, since they are initialized again in the run.
 */
final class ShutdownHooks {
    private ShutdownHooks() {}

    @TargetClass(className = "java.lang.ApplicationShutdownHooks")
    static final class Target_ApplicationShutdownHooks {
        @Alias
        static native void add(Thread hook);
    }

    @TargetClass(className = "java.lang.Shutdown")
    static final class Target_Shutdown {
        @Alias
        static native void add(int slot, boolean evenDuringShutdown, Runnable hook);
    }

    @TargetClass(Runtime.class)
    static final class Target_Runtime {
        @Substitute
        void addShutdownHook(Thread hook) {
            if (Builder.isBuilding() && hook.getClass() != Thread.class && hook.getClass().getClassLoader() == null) {
                return;
            }
            Platform.current().handleSignals();
            Target_ApplicationShutdownHooks.add(hook);
        }
    }

    /** The JDK's {@code JavaLangAccess}. */
    @TargetClass(className = "java.lang.System$1")
    static final class Target_LangAccess {
        /** The JDK's own hooks delete files and restore the terminal. */
        @Substitute
        void registerShutdownHook(int slot, boolean evenDuringShutdown, Runnable hook) {
            Builder.requireBoot("adds a shutdown hook");
            if (Builder.isBuilding()) {
                return;
            }
            Platform.current().handleSignals();
            Target_Shutdown.add(slot, evenDuringShutdown, hook);
        }
    }
}
