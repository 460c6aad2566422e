package rimage.rt.lang;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import jdk.internal.misc.CDS;
import jdk.internal.misc.VM;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.Interning;
import rimage.rt.Intrinsics;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.jfr.ThreadEvents;
import rimage.rt.management.Monitoring;
import rimage.rt.platform.Platform;
import rimage.rt.threads.Monitors;
import rimage.rt.threads.Parking;

/** The natives of {@code java.lang} that need no state of the runtime's own. */
final class Language {
    private Language() {}

    @TargetClass(Object.class)
    static final class Target_Object {
        @Substitute
        @TargetElement(name = "hashCode")
        int identityHash() {
            return Imports.identityHash(this);
        }

        @Substitute
        @ForceInline
        @TargetElement(name = "clone")
        Object copy() throws CloneNotSupportedException {
            Object original = this;
            if (!(original instanceof Cloneable)) {
                throw notCloneable(original);
            }
            return Intrinsics.shallowCopy(original);
        }

        @Substitute
        @TargetElement(name = "notify")
        void notifyOne() {
            Monitors.notify(this, false);
        }

        @Substitute
        @TargetElement(name = "notifyAll")
        void notifyEvery() {
            Monitors.notify(this, true);
        }

        @Substitute
        @TargetElement(name = "wait0")
        private void await(long millis) throws InterruptedException {
            Monitors.await(this, millis);
        }
    }

    @DontInline
    static CloneNotSupportedException notCloneable(Object original) {
        return new CloneNotSupportedException(original.getClass().getName());
    }

    @TargetClass(String.class)
    static final class Target_String {
        @Substitute
        String intern() {
            String text = (String) (Object) this;
            return Builder.isBuilding() ? Builder.intern(text) : Interning.intern(text);
        }
    }

    @TargetClass(Runtime.class)
    static final class Target_Runtime {
        @Substitute
        int availableProcessors() {
            int given = Imports.givenProcessorCount();
            return given > 0 ? given : Platform.processorCount();
        }

        @Substitute
        long freeMemory() {
            return Imports.freeMemory();
        }

        @Substitute
        long totalMemory() {
            return Imports.totalMemory();
        }

        @Substitute
        long maxMemory() {
            return Imports.maxMemory();
        }

        @Substitute
        void gc() {
            long start = Monitoring.RECORDS ? ThreadEvents.now() : 0;
            Imports.collect();
            if (Monitoring.RECORDS) {
                ThreadEvents.collected(start);
            }
            References.catchUp();
            Parking.letStoppedThreadsRun();
        }

        /** Finalizers never run, as with HotSpot's {@code --finalization=disabled}. */
        @Substitute
        void runFinalization() {}
    }

    @TargetClass(VM.class)
    static final class Target_VM {
        @Substitute
        private static void initialize() {}

        @Substitute
        static String getSavedProperty(String key) {
            return SystemProperties.initial(key);
        }

        @Substitute
        static long maxDirectMemory() {
            long given = Imports.givenDirectMemory();
            return given >= 0 ? given : Imports.maxMemory();
        }

        @Substitute
        static boolean isDirectMemoryPageAligned() {
            return false;
        }

        /** Gives -1 if the offset is too far from now for the difference to fit. */
        @Substitute
        static long getNanoTimeAdjustment(long offsetInSeconds) {
            long now = Platform.wallClockNanos();
            boolean isNear = Math.abs(now / 1_000_000_000 - offsetInSeconds) < 1L << 32;
            return isNear ? now - offsetInSeconds * 1_000_000_000 : -1;
        }
    }

    /** An image has no class data sharing archive, since the image heap does that job. */
    @TargetClass(CDS.class)
    static final class Target_CDS {
        @Substitute
        private static int getCDSConfigStatus() {
            return 0;
        }

        @Substitute
        static void initializeFromArchive(Class<?> type) {}

        /** Seeds the order of {@code Set.of} and {@code Map.of}, which the tables in the image depend on. */
        @Substitute
        static long getRandomSeedForDumping() {
            return 0x5eed;
        }
    }

    @TargetClass(className = "jdk.internal.access.SharedSecrets")
    static final class Target_SharedSecrets {
        /** Inlined, so that the compiler sees which class is meant. */
        @Substitute
        @ForceInline
        private static void ensureClassInitialized(Class<?> type) {
            NativeMemory.UNSAFE.ensureClassInitialized(type);
        }
    }

    @TargetClass(className = "jdk.internal.misc.PreviewFeatures")
    static final class Target_PreviewFeatures {
        /** An image accepts preview features without an option. */
        @Substitute
        private static boolean isPreviewEnabled() {
            return true;
        }
    }
}
