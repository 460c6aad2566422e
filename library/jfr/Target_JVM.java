package rimage.rt.jfr;

import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.internal.JVM;
import jdk.jfr.internal.LogTag;
import jdk.jfr.internal.event.EventConfiguration;
import rimage.rt.Builder;
import rimage.rt.management.Monitoring;
import rimage.rt.platform.Platform;

/** Implements the native methods through which the JDK's recorder calls HotSpot. */
@TargetClass(JVM.class)
final class Target_JVM {
    /** The identifiers of the types that the JDK's metadata does not number. */
    static final class TypeIds {
        /** The JDK treats identifiers below 500 as the JVM's types, and its metadata leaves the last of those free. */
        private static final int FIRST_BY_NAME = 480;
        private static final int FIRST_BY_CLASS = 500;

        private static final Map<String, Long> BY_NAME = new HashMap<>();
        private static final Map<Class<?>, Long> BY_CLASS = new HashMap<>();

        private TypeIds() {}

        static synchronized long of(String name) {
            BY_NAME.putIfAbsent(name, (long) FIRST_BY_NAME + BY_NAME.size());
            return BY_NAME.get(name);
        }

        static synchronized long of(Class<?> type) {
            BY_CLASS.putIfAbsent(type, (long) FIRST_BY_CLASS + BY_CLASS.size());
            return BY_CLASS.get(type);
        }
    }

    @Substitute
    static long getTypeId(String name) {
        return TypeIds.of(name);
    }

    @Substitute
    @TargetElement(name = "getTypeId")
    static long getTypeIdOfClass(Class<?> type) {
        return TypeIds.of(type);
    }

    @Substitute
    static boolean isAvailable() {
        return Monitoring.RECORDS;
    }

    @Substitute
    static boolean createJFR(boolean simulatesFailure) {
        Builder.refuse("starts the flight recorder");
        Sampler.start();
        return true;
    }

    @Substitute
    static boolean destroyJFR() {
        return true;
    }

    @Substitute
    static void beginRecording() {
        Recorder.begin();
    }

    @Substitute
    static boolean isRecording() {
        return Recorder.isRecording;
    }

    @Substitute
    static void endRecording() {
        Recorder.end();
    }

    @Substitute
    static void setOutput(String path) {
        Recorder.rotate(path);
    }

    @Substitute
    static void flush() {
        Recorder.flush();
    }

    @Substitute
    static void markChunkFinal() {
        Recorder.markFinal();
    }

    @Substitute
    static boolean shouldRotateDisk() {
        return Recorder.isChunkFull;
    }

    @Substitute
    static long getChunkStartNanos() {
        return Recorder.chunkStartNanos();
    }

    @Substitute
    static void storeMetadataDescriptor(byte[] types) {
        Recorder.describe(types);
    }

    @Substitute
    static void emitDataLoss(long bytes) {
        Recorder.lose(bytes);
    }

    @Substitute
    static boolean emitEvent(long typeId, long time, long when) {
        Periodic.emit(typeId, time);
        return true;
    }

    @Substitute
    static long counterTime() {
        return Clock.ticks();
    }

    @Substitute
    static long nanosNow() {
        return Clock.epochNanos(Clock.ticks());
    }

    @Substitute
    static long getTicksFrequency() {
        return Clock.FREQUENCY;
    }

    @Substitute
    static double getTimeConversionFactor() {
        return 1;
    }

    @Substitute
    static String getPid() {
        return Long.toString(Platform.processId());
    }

    @Substitute
    static void setMethodSamplingPeriod(long typeId, long millis) {
        if (BuiltIn.ExecutionSample.type != null && typeId == BuiltIn.ExecutionSample.type.getId()) {
            Sampler.periodNanos = Math.min(millis, Integer.MAX_VALUE) * 1_000_000;
            Sampler.wake();
        }
    }

    /** A negative count means no limit. */
    @Substitute
    static boolean setThrottle(long typeId, long count, long millis) {
        if (BuiltIn.ObjectAllocationSample.type != null && typeId == BuiltIn.ObjectAllocationSample.type.getId()) {
            Journal.sampleNanos = count < 0 ? 0 : count == 0 ? -1 : millis * 1_000_000 / count;
        }
        return true;
    }

    @Substitute
    static void exclude(Thread thread) {
        ThreadEvents.EXCLUDED.add(thread.threadId());
    }

    @Substitute
    static void include(Thread thread) {
        ThreadEvents.EXCLUDED.remove(thread.threadId());
    }

    @Substitute
    static boolean isExcluded(Thread thread) {
        return ThreadEvents.isExcluded(thread);
    }

    /** The methods of {@code Event} are final, so no class overrides them. */
    @Substitute
    @TargetElement(name = "isExcluded")
    static boolean isExcludedClass(Class<?> type) {
        return false;
    }

    @Substitute
    static List<Class<?>> getAllEventClasses() {
        return EventClass.registered();
    }

    @Substitute
    static Object getConfiguration(Class<?> type) {
        return EventClass.configurationOf(type);
    }

    @Substitute
    static boolean setConfiguration(Class<?> type, EventConfiguration configuration) {
        EventClass.configure(type, configuration);
        return true;
    }

    @Substitute
    static boolean isInstrumented(Class<?> type) {
        return true;
    }

    @Substitute
    static boolean getAllowedToDoEventRetransforms() {
        return false;
    }

    /** Never called, since every event class counts as already instrumented. */
    @Delete
    static native void retransformClasses(Class<?>[] classes);

    @Substitute
    static long getUnloadedEventClassCount() {
        return 0;
    }

    @Substitute
    static boolean isProduct() {
        return true;
    }

    /** Stack filters are unsupported, which -1 signifies. */
    @Substitute
    static long registerStackFilter(String[] classes, String[] methods) {
        return -1;
    }

    @Substitute
    static void log(int tags, int level, String message) {
        System.err.println("[warning][jfr] " + message);
    }

    @Substitute
    static void abort(String message) {
        Runtime.getRuntime().halt(1);
    }

    @Substitute
    static void uncaughtException(Thread thread, Throwable uncaught) {
        uncaught.printStackTrace();
    }

    @Substitute
    private static void registerNatives() {}

    /**
     * The remaining methods do nothing: the runtime reads these settings from the JDK's objects, or lacks the feature.
     */
    @Substitute
    static void subscribeLogLevel(LogTag tag, int id) {}

    @Substitute
    static void setEnabled(long typeId, boolean isEnabled) {}

    @Substitute
    static void setStackTraceEnabled(long typeId, boolean isEnabled) {}

    @Substitute
    static boolean setThreshold(long typeId, long ticks) {
        return true;
    }

    @Substitute
    static void setMiscellaneous(long typeId, long value) {}

    @Substitute
    static void setFileNotification(long bytes) {}

    @Substitute
    static void setMemorySize(long bytes) {}

    @Substitute
    static void setStackDepth(int depth) {}

    @Substitute
    static void setGlobalBufferCount(long count) {}

    @Substitute
    static void setGlobalBufferSize(long bytes) {}

    @Substitute
    static void setThreadBufferSize(long bytes) {}

    @Substitute
    static void setDumpPath(String path) {}

    @Substitute
    static void setRepositoryLocation(String path) {}

    @Substitute
    static void setForceInstrumentation(boolean forces) {}

    @Substitute
    static void setCPURate(double rate) {}

    @Substitute
    static void setCPUPeriod(long nanos) {}

    @Substitute
    static void unregisterStackFilter(long id) {}

    @Substitute
    static void emitOldObjectSamples(long cutoff, boolean all, boolean skipsSearch) {}
}
