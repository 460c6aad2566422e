package rimage.rt.posix;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.misc.Unsafe;
import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.annotate.Leaf;

/** What the kernel says of processes and of the machine's load. */
final class ProcessTable {
    private static final int CTL_KERN = 1;
    private static final int KERN_PROC = 14;
    private static final int KERN_PROC_ALL = 0;
    private static final int KERN_PROC_PID = 1;
    private static final int KERN_PROCARGS2 = 49;

    /** The size of a {@code kinfo_proc}, and the offsets in it. */
    private static final int RECORD_SIZE = 648;
    private static final int START_SECONDS = 0;
    private static final int START_MICROS = 8;
    private static final int ID = 40;
    private static final int USER = 420;
    private static final int PARENT = 560;

    /** {@code started} is in milliseconds since the epoch. */
    record Status(long id, long parent, long started, int user) {}

    private ProcessTable() {}

    @Leaf("rt_load_averages")
    static native int loadAverages(long out, int count);

    private static int number(byte[] table, int offset) {
        return NativeMemory.UNSAFE.getInt(table, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset);
    }

    private static List<Status> list(byte[] table) {
        List<Status> all = new ArrayList<>();
        for (int at = 0; at + RECORD_SIZE <= table.length; at += RECORD_SIZE) {
            long seconds = Integer.toUnsignedLong(number(table, at + START_SECONDS));
            long started = seconds * 1000 + number(table, at + START_MICROS) / 1000;
            all.add(new Status(number(table, at + ID), number(table, at + PARENT), started, number(table, at + USER)));
        }
        return all;
    }

    /** Null if there is no such process. */
    static Status status(long id) {
        List<Status> found = list(Kernel.table(CTL_KERN, KERN_PROC, KERN_PROC_PID, (int) id));
        return found.isEmpty() || found.getFirst().id != id ? null : found.getFirst();
    }

    static List<Status> all() {
        return list(Kernel.table(CTL_KERN, KERN_PROC, KERN_PROC_ALL));
    }

    /** Null if the kernel does not tell. */
    static String ownExecutable() {
        byte[] bytes = Kernel.table(CTL_KERN, KERN_PROCARGS2, Probes.processId());
        byte[] words = Arrays.copyOfRange(bytes, Math.min(Integer.BYTES, bytes.length), bytes.length);
        String path = Words.at(NativeMemory.decode(words), '\0', 0);
        return path.isEmpty() ? null : path.startsWith("/") ? path : NativeMemory.decode(Paths.workingDirectory()) + "/" + path;
    }

    @TargetClass(className = "java.lang.ProcessHandleImpl$Info")
    static final class Target_Info {
        @Alias
        String command, user;

        @Alias
        String[] arguments;

        @Alias
        long startTime, totalTime;

        @Substitute
        private static void initIDs() {}

        /** As on HotSpot, only the process's own processor time is known. */
        @Substitute
        private void info0(long process) {
            Status status = status(process);
            if (status == null) {
                return;
            }
            startTime = status.started();
            totalTime = process == Processes.ownId() ? ResourceUsage.processNanos() : -1;
            user = Accounts.name(false, status.user());

            // The number of words, the executable, some zeros, the words, and the environment.
            byte[] bytes = Kernel.table(CTL_KERN, KERN_PROCARGS2, (int) process);
            if (bytes.length <= Integer.BYTES) {
                return;
            }
            String text = NativeMemory.decode(Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length)).concat("\0");
            int start = text.indexOf('\0');
            command = text.substring(0, start);
            while (start < text.length() && text.charAt(start) == '\0') {
                start++;
            }
            // HotSpot stops at an empty word.
            List<String> words = new ArrayList<>();
            for (int end; words.size() < number(bytes, 0) && (end = text.indexOf('\0', start)) > start; start = end + 1) {
                words.add(text.substring(start, end));
            }
            arguments = words.size() <= 1 ? null : words.subList(1, words.size()).toArray(new String[0]);
        }
    }

    @TargetClass(Unsafe.class)
    static final class Target_UnsafeLoad {
        @Substitute
        private int getLoadAverage0(double[] averages, int count) {
            long buffer = NativeMemory.buffer();
            int found = loadAverages(buffer, count);
            for (int i = 0; i < found; i++) {
                averages[i] = Double.longBitsToDouble(NativeMemory.pointer(buffer, i));
            }
            return Math.max(found, -1);
        }
    }
}
