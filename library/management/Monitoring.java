package rimage.rt.management;

import rimage.rt.BuildOptions;
import rimage.rt.ClassInitialization;
import rimage.rt.Launcher;
import rimage.rt.jfr.RecorderOptions;
import rimage.rt.lang.Backtraces;
import rimage.rt.lang.Target_Class;
import rimage.rt.threads.Threads;

/** What {@code --enable-monitoring} builds in. The flags are constants, so nothing behind one reaches another image. */
public final class Monitoring {
    public static final boolean DUMPS_HEAP = BuildOptions.dumpsHeap();
    public static final boolean RECORDS = BuildOptions.hasFlightRecorder();

    private static final String FLAG = "-XX:";

    private Monitoring() {}

    /** Acts on the options that the Rust runtime has left. False if one is bad, which it has reported. */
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

    /** Gives what is wrong with the option, or null. */
    private static String take(String option) {
        if (DUMPS_HEAP && (option.startsWith("HeapDumpPath") || option.startsWith("HeapDumpOnOutOfMemoryError", 1))) {
            return HeapDumps.take(option);
        }
        boolean isForRecorder = option.startsWith("StartFlightRecording") || option.startsWith("FlightRecorderOptions");
        return RECORDS && isForRecorder ? RecorderOptions.take(option) : null;
    }

    /** The code offsets that the calling thread's frames return to. */
    public static int[] frames() {
        return Backtraces.capture();
    }

    public static int typeNumber(Class<?> type) {
        return ((Target_Class) (Object) type).typeNumber;
    }

    /** Whether the object is a lock that the program knows nothing of. */
    public static boolean isInternalLock(Object object) {
        return object instanceof ClassInitialization.Lock || object == Threads.LOCK;
    }
}
