package rimage.rt.jfr;

import java.util.HashMap;
import java.util.Map;
import jdk.jfr.internal.PlatformEventType;
import jdk.jfr.internal.Type;
import jdk.jfr.internal.TypeLibrary;

/** The events that the runtime itself writes. Their fields and settings are those of the JDK's metadata. */
enum BuiltIn {
    ActiveRecording, ActiveSetting, DataLoss, ExecuteVMOperation, ExecutionSample, GarbageCollection, GCHeapSummary,
    GCPhasePause, GCPhasePauseLevel1, GCPhasePauseLevel2, InitialSystemProperty, JavaMonitorEnter, JavaMonitorWait,
    JavaThreadStatistics, JVMInformation, ObjectAllocationSample, OSInformation, SafepointBegin, SafepointEnd, SystemGC,
    ThreadAllocationStatistics, ThreadEnd, ThreadPark, ThreadSleep, ThreadStart;

    private static Map<String, Type> types;

    /** The event's type, which is null until the recorder is created. */
    PlatformEventType type;

    static void resolve() {
        types = new HashMap<>();
        TypeLibrary.getTypes().forEach(type -> types.put(type.getName(), type));
        for (BuiltIn event : values()) {
            event.type = (PlatformEventType) types.get(Type.EVENT_NAME_PREFIX + event.name());
        }
    }

    static long typeId(String name) {
        return types.get(name).getId();
    }

    boolean isEnabled() {
        return Recorder.isRecording && type.isCommittable();
    }

    /** Starts an event that has no duration. Returns null if the event is disabled. */
    Entry at(long time) {
        return isEnabled() ? new Entry(type, time) : null;
    }

    /** Starts an event with its duration and thread. Returns null if the event is disabled or below its threshold. */
    Entry during(long start, long end, Object thread) {
        if (!isEnabled() || end - start < type.getThresholdTicks()) {
            return null;
        }
        Entry entry = new Entry(type, start);
        entry.number(end - start);
        entry.thread(thread);
        return entry;
    }
}
