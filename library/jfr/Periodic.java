package rimage.rt.jfr;

import java.util.Arrays;
import rimage.rt.Launcher;
import rimage.rt.lang.SystemProperties;
import rimage.rt.platform.Platform;
import rimage.rt.threads.ThreadFacts;

/** Writes the periodic events, which the JDK requests at an interval or at the start or end of a chunk. */
final class Periodic {
    private Periodic() {}

    static void emit(long typeId, long time) {
        for (BuiltIn event : BuiltIn.values()) {
            if (event.type.getId() == typeId && event.isEnabled()) {
                emit(event, time);
            }
        }
    }

    private static void emit(BuiltIn event, long time) {
        Entry entry = new Entry(event.type, time);
        switch (event) {
            case JVMInformation -> {
                entry.string(property("java.vm.name"));
                entry.string(property("java.vm.name") + " " + property("java.vm.version") + " for "
                        + property("os.name") + "-" + property("os.arch"));
                entry.string(String.join(" ", Launcher.options()));
                entry.string(null);
                entry.string(String.join(" ", Launcher.programAndArguments()));
                entry.number(Clock.epochNanos(0) / 1_000_000);
                entry.number(Platform.processId());
                Recorder.commit(entry);
            }
            case OSInformation -> {
                entry.string(property("os.name") + " " + property("os.version") + " " + property("os.arch"));
                Recorder.commit(entry);
            }
            case JavaThreadStatistics -> {
                Thread[] threads = ThreadFacts.all();
                entry.number(threads.length);
                entry.number(Arrays.stream(threads).filter(Thread::isDaemon).count());
                entry.number(ThreadFacts.startedCount());
                entry.number(ThreadFacts.peakCount());
                Recorder.commit(entry);
            }
            case InitialSystemProperty -> properties(time);
            case ThreadAllocationStatistics -> allocations(time);
            default -> throw new InternalError(event.name());
        }
    }

    private static String property(String key) {
        return SystemProperties.initial(key);
    }

    private static void properties(long time) {
        for (String key : System.getProperties().stringPropertyNames()) {
            String value = property(key);
            if (value != null) {
                Entry entry = new Entry(BuiltIn.InitialSystemProperty.type, time);
                entry.string(key);
                entry.string(value);
                Recorder.commit(entry);
            }
        }
    }

    private static void allocations(long time) {
        for (Thread thread : ThreadFacts.all()) {
            long bytes = ThreadFacts.allocatedBytes(thread);
            if (bytes >= 0) {
                Entry entry = new Entry(BuiltIn.ThreadAllocationStatistics.type, time);
                entry.number(bytes);
                entry.thread(thread);
                Recorder.commit(entry);
            }
        }
    }
}
