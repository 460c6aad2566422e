package rimage.rt.jfr;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.annotation.Annotation;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.EventFactory;
import jdk.jfr.EventType;
import jdk.jfr.Frequency;
import jdk.jfr.MemoryAddress;
import jdk.jfr.Percentage;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;
import jdk.jfr.internal.LogLevel;
import jdk.jfr.internal.LogTag;
import jdk.jfr.internal.MetadataRepository;
import jdk.jfr.internal.PlatformEventType;
import jdk.jfr.internal.PlatformRecording;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Original;
import rimage.rt.management.Monitoring;

/** Fits the module {@code jdk.jfr} to an image, which has no {@code java.home} and cannot rewrite classes. */
final class Library {
    private Library() {}

    @TargetClass(className = "jdk.jfr.internal.JVMSupport")
    static final class Target_JVMSupport {
        @Substitute
        private static boolean checkAvailability() {
            return Monitoring.RECORDS;
        }

        /** The JDK's message does not say what to do. */
        @Substitute
        static void ensureWithIllegalStateException() {
            if (!Monitoring.RECORDS) {
                throw new IllegalStateException(
                        "This image has no flight recorder: build it with --enable-monitoring=jfr");
            }
        }

        /** Reading a recording needs no recorder. */
        @Substitute
        static void ensureWithIOException() {}
    }

    @TargetClass(className = "jdk.jfr.internal.Logger")
    static final class Target_Logger {
        /**
         * Logs as HotSpot does without {@code -Xlog}. The result folds to a constant, which keeps other messages out of
         * the image.
         */
        @Substitute
        static boolean shouldLog(LogTag tag, LogLevel level) {
            return level == LogLevel.WARN || level == LogLevel.ERROR;
        }
    }

    @TargetClass(className = "jdk.jfr.internal.JDKEvents")
    static final class Target_JDKEvents {
        /** Registers only these events, since the JDK's others need their classes rewritten. */
        @Substitute
        static void initialize() {
            MetadataRepository.getInstance().register(jdk.jfr.events.ActiveSettingEvent.class);
            MetadataRepository.getInstance().register(jdk.jfr.events.ActiveRecordingEvent.class);
            MetadataRepository.getInstance().register(jdk.internal.event.ThreadSleepEvent.class);
            BuiltIn.resolve();
        }

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initializeClass() {}

        @Substitute
        static void remove() {}
    }

    /** HotSpot generates the method bodies of this event class and the next. */
    @TargetClass(className = "jdk.jfr.events.ActiveSettingEvent")
    static final class Target_ActiveSettingEvent {
        @Substitute
        static boolean enabled() {
            return BuiltIn.ActiveSetting.isEnabled();
        }

        @Substitute
        static void commit(long time, long id, String name, String value) {
            Entry entry = new Entry(BuiltIn.ActiveSetting.type, time);
            entry.number(id);
            entry.string(name);
            entry.string(value);
            Recorder.commit(entry);
        }
    }

    @TargetClass(className = "jdk.jfr.events.ActiveRecordingEvent")
    static final class Target_ActiveRecordingEvent {
        @Substitute
        static boolean enabled() {
            return BuiltIn.ActiveRecording.isEnabled();
        }

        @Substitute
        static void commit(long time, long id, String name, String destination, boolean isToDisk, long maxAge,
                long flushInterval, long maxSize, long start, long duration) {
            Entry entry = new Entry(BuiltIn.ActiveRecording.type, time);
            entry.number(id);
            entry.string(name);
            entry.string(destination);
            entry.bool(isToDisk);
            for (long figure : new long[] {maxAge, flushInterval, maxSize, start, duration}) {
                entry.number(figure);
            }
            Recorder.commit(entry);
        }
    }

    @TargetClass(MetadataRepository.class)
    static final class Target_MetadataRepository {
        @Original("getEventType")
        private native EventType registeredType(Class<?> type);

        /** Asking for an event's type counts as a use of its class, which registers the class. */
        @Substitute
        EventType getEventType(Class<?> type) {
            EventClass.of(type);
            return registeredType(type);
        }
    }

    @TargetClass(className = "jdk.jfr.internal.MetadataLoader")
    static final class Target_MetadataLoader {
        /** The original uses reflection to find the content types that the JDK's metadata gives to fields. */
        @Substitute
        private Class<?> createAnnotationClass(String name) {
            for (Class<?> kind : new Class<?>[] {
                DataAmount.class, Frequency.class, MemoryAddress.class, Percentage.class, Timespan.class,
                Timestamp.class,
            }) {
                if (kind.getName().equals(name)) {
                    return kind;
                }
            }
            throw new InternalError("Unknown content type " + name);
        }
    }

    @TargetClass(className = "jdk.jfr.internal.TypeLibrary")
    static final class Target_TypeLibrary {
        /** The original looks the method up in the proxy's class, which has no reflection metadata. */
        @Substitute
        private static Object invokeAnnotation(Annotation annotation, String name) {
            try {
                return EventClass.opened(annotation.annotationType().getMethod(name)).invoke(annotation);
            } catch (ReflectiveOperationException failure) {
                throw new InternalError(failure);
            }
        }
    }

    /** Event classes are not rewritten, so they need no access to the recorder's packages. */
    @TargetClass(className = "jdk.jfr.internal.SecuritySupport")
    static final class Target_SecuritySupport {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static void addInternalEventExport(Class<?> type) {}

        @Substitute
        static void makeVisibleToJFR(Class<?> type) {
            if (type.getClassLoader() != null && type.getModule().isNamed()) {
                jdk.internal.module.Modules.addOpens(type.getModule(), type.getPackageName(),
                        EventType.class.getModule());
            }
        }

        @Substitute
        static void ensureClassIsInitialized(Class<?> type) {
            NativeMemory.UNSAFE.ensureClassInitialized(type);
        }
    }

    @TargetClass(className = "jdk.jfr.internal.jfc.JFC")
    static final class Target_JFC {
        @Substitute
        static List<Path> getPredefined() {
            return List.of(Path.of("default.jfc"), Path.of("profile.jfc"));
        }
    }

    @TargetClass(className = "jdk.jfr.internal.jfc.JFC$KnownConfiguration")
    static final class Target_KnownConfiguration {
        @Substitute
        private static String readContent(Path path) {
            return NativeMemory.decode(path.endsWith("default.jfc") ? Configurations.DEFAULT : Configurations.PROFILE);
        }
    }

    static final class Configurations {
        static final byte[] DEFAULT = Builder.jdkFile("lib/jfr/default.jfc");
        static final byte[] PROFILE = Builder.jdkFile("lib/jfr/profile.jfc");

        private Configurations() {}
    }

    @TargetClass(EventFactory.class)
    static final class Target_EventFactory {
        @Substitute
        static EventFactory create(List<?> annotations, List<?> fields) {
            throw Unsupported.feature("Defining an event class at run time");
        }
    }

    @TargetClass(className = "jdk.jfr.internal.settings.MethodSetting")
    static final class Target_MethodSetting {
        /** Only warns, since tracing and timing methods would mean rewriting them. */
        @Substitute
        void apply(PlatformEventType type, List<String> filters) {
            if (!filters.isEmpty() && !filters.equals(List.of(""))) {
                System.err.println("[warning][jfr] " + type.getName() + " is not supported by rimage");
            }
        }
    }

    /** Reports are unsupported, since they would pull the {@code jfr} tool's query engine into the image. */
    @TargetClass(className = "jdk.jfr.internal.dcmd.DCmdStart")
    static final class Target_Reports {
        @Substitute
        private void addReports(PlatformRecording recording, List<String> names) {
            throw new IllegalArgumentException("report-on-exit is not supported by rimage: run `jfr view` on the file");
        }
    }

    @TargetClass(className = "jdk.jfr.internal.PlatformRecorder")
    static final class Target_PlatformRecorder {
        @Substitute
        private void writeReports() {}
    }

    /** The original prints events for {@code -Xlog}, which an image does not have. */
    @TargetClass(className = "jdk.jfr.internal.consumer.EventLog")
    static final class Target_EventLog {
        @Substitute
        static boolean shouldLog() {
            return false;
        }

        @Substitute
        static void update() {}

        @Substitute
        static void stop() {}
    }
}
