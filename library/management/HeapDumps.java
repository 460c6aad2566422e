package rimage.rt.management;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.internal.misc.Signal;
import rimage.rt.platform.Platform;

/** The heap dumps that a program makes automatically: on a signal, and on its first {@code OutOfMemoryError}. */
public final class HeapDumps {
    private static final String PATH = "HeapDumpPath=";
    private static final String ON_ERROR = "HeapDumpOnOutOfMemoryError";

    private static final AtomicBoolean AWAITS_ERROR = new AtomicBoolean();
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static String path = "";

    private HeapDumps() {}

    /** Accepts an option. Returns null, or a message that says what is wrong with the option. */
    public static String take(String option) {
        if (option.startsWith(PATH)) {
            path = option.substring(PATH.length());
        } else if (option.equals("+" + ON_ERROR) || option.equals("-" + ON_ERROR)) {
            AWAITS_ERROR.set(option.startsWith("+"));
        } else {
            return "the options of heap dumps are +" + ON_ERROR + " and " + PATH + "PATH";
        }
        return null;
    }

    public static void handleSignal() {
        Signal.handle(new Signal("USR1"), signal -> dump());
    }

    /**
     * Dumps the heap on the first error. It allocates a little, from the reserve that the heap keeps for handling the
     * error.
     */
    public static void onOutOfMemory(String cause) {
        if (AWAITS_ERROR.getAndSet(false)) {
            try {
                System.out.print("java.lang.OutOfMemoryError: ");
                System.out.println(cause);
                dump();
            } catch (OutOfMemoryError taken) {
                // Another thread has used up the reserve. Try again at the next error.
                AWAITS_ERROR.set(true);
            }
        }
    }

    /** Writes a dump, with HotSpot's file names and messages. */
    private static void dump() {
        String pid = Long.toString(Platform.processId());
        String name = path.replace("%p", pid);
        if (name.isEmpty() || new File(name).isDirectory()) {
            name = (name.isEmpty() ? "" : name + "/") + "java_pid" + pid + ".hprof";
        }
        int earlier = COUNT.getAndIncrement();
        name = earlier == 0 ? name : name + "." + earlier;
        System.out.println("Dumping heap to " + name + " ...");
        String outcome;
        try {
            outcome = "Heap dump file created [" + Platform.current().dumpHeap(name) + " bytes]";
        } catch (IOException failure) {
            outcome = "Unable to create " + name + ": " + failure.getMessage();
        }
        System.out.println(outcome);
    }
}
