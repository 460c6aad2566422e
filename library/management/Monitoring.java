package rimage.rt.management;

import rimage.rt.BuildOptions;
import rimage.rt.ClassInitialization;
import rimage.rt.Launcher;
import rimage.rt.jfr.RecorderOptions;
import rimage.rt.lang.Backtraces;
import rimage.rt.lang.Target_Class;
import rimage.rt.threads.Threads;

/**
 * The features that {@code --enable-monitoring} builds in. The flags are constants, so an image without a feature
 * contains none of its code.
 */
public final class Monitoring {
    public static final boolean DUMPS_HEAP = BuildOptions.dumpsHeap();
    public static final boolean RECORDS = BuildOptions.hasFlightRecorder();

    private static final String FLAG = "-XX:";

    private Monitoring() {}

    /**
     * Applies the options that the Rust runtime has not consumed. If one is invalid, it reports that and returns false.
     */
    public static boolean start() {
        for (String option : Launcher.options()) {
            String problem = option.startsWith(FLAG) ? take(option.substring(FLAG.length())) : null;
            if (problem != null) {
                System.err.println("error: invalid option " + option + ": " + problem);
                return false;
            }
        }
        if (DUMPS_HEAP) {
            HeapDumps.handleSignal();
        }
        return !RECORDS || RecorderOptions.startRecordings();
    }

    /** Accepts an option. Returns null, or a message that says what is wrong with the option. */
    private static String take(String option) {
        if (DUMPS_HEAP && (option.startsWith("HeapDumpPath") || option.startsWith("HeapDumpOnOutOfMemoryError", 1))) {
            return HeapDumps.take(option);
        }
        boolean isForRecorder = option.startsWith("StartFlightRecording") || option.startsWith("FlightRecorderOptions");
        return RECORDS && isForRecorder ? RecorderOptions.take(option) : null;
    }

    /** Returns the code offsets of the calling thread's return addresses. */
    public static int[] frames() {
        return Backtraces.capture();
    }

    public static int typeNumber(Class<?> type) {
        return ((Target_Class) (Object) type).typeNumber;
    }

    /** Whether the object is one of the runtime's own locks, which events should not mention. */
    public static boolean isInternalLock(Object object) {
        return object instanceof ClassInitialization.Lock || object == Threads.LOCK;
    }
}
