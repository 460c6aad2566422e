package rimage.rt.posix;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.misc.Unsafe;
import rimage.rt.NativeMemory;

/** What {@code /proc} says of processes and of the machine's load. */
final class ProcessTable {
    /** Times in {@code /proc} count hundredths of a second. */
    static final long MILLIS_PER_TICK = 10;
    /** The fields of {@code /proc/PID/stat}, from the one after the command's name. */
    private static final int PARENT = 1;
    private static final int USER_TIME = 11;
    private static final int SYSTEM_TIME = 12;
    private static final int START_TIME = 19;
    /** HotSpot reads no more of a command line, and gives no arguments for a longer one. */
    private static final int MAX_COMMAND_LINE = 4096;

    /** Read once: the kernel's figure moves with the clock, and a process's start must not. */
    private static final long BOOT_MILLIS = Math.max(figure("/proc/stat", "btime"), 0) * 1000;

    /** {@code started} is in milliseconds since the epoch. */
    record Status(long id, long parent, long started, long cpuNanos) {}

    private ProcessTable() {}

    /** The number after a key that starts a line, or -1. */
    static long figure(String file, String key) {
        for (List<String> row : SystemFile.table(file)) {
            if (row.size() > 1 && row.getFirst().equals(key)) {
                return SystemFile.number(row.get(1));
            }
        }
        return -1;
    }

    /** Null if there is no such process. */
    static Status status(long id) {
        String text = SystemFile.text("/proc/" + id + "/stat");
        // The name may hold any character.
        List<String> fields = SystemFile.words(text.substring(text.lastIndexOf(')') + 1));
        if (fields.size() <= START_TIME) {
            return null;
        }
        long ticks = SystemFile.number(fields.get(USER_TIME)) + SystemFile.number(fields.get(SYSTEM_TIME));
        long started = BOOT_MILLIS + SystemFile.number(fields.get(START_TIME)) * MILLIS_PER_TICK;
        return new Status(id, SystemFile.number(fields.get(PARENT)), started, ticks * MILLIS_PER_TICK * 1_000_000);
    }

    static List<Status> all() {
        String[] names = Directory.list("/proc");
        if (names == null) {
            throw new RuntimeException("Unable to open /proc");
        }
        List<Status> all = new ArrayList<>();
        for (String name : names) {
            long id = SystemFile.number(name);
            Status status = id > 0 ? status(id) : null;
            if (status != null) {
                all.add(status);
            }
        }
        return all;
    }

    @TargetClass(className = "java.lang.ProcessHandleImpl$Info")
    static final class Target_Info {
        @Alias
        String command, commandLine, user;

        @Alias
        String[] arguments;

        @Alias
        long startTime, totalTime;

        @Substitute
        private static void initIDs() {}

        @Substitute
        private void info0(long process) {
            Status status = status(process);
            if (status == null) {
                return;
            }
            startTime = status.started();
            totalTime = status.cpuNanos();

            String folder = "/proc/" + process;
            FileStatus owner = FileStatus.of(folder);
            if (owner.errno == 0) {
                user = Accounts.name(false, (int) owner.get(FileStatus.USER));
            }

            // Each word ends with a zero. HotSpot stops at an empty one.
            byte[] bytes = SystemFile.bytes(folder + "/cmdline");
            String line = NativeMemory.decode(Arrays.copyOf(bytes, Math.min(bytes.length, MAX_COMMAND_LINE)));
            int empty = line.indexOf("\0\0");
            List<String> words = SystemFile.split(empty < 0 ? line : line.substring(0, empty), "\0");
            command = OperatingSystem.executable(folder);
            if (words.isEmpty()) {
                return;
            }
            if (command == null || bytes.length >= MAX_COMMAND_LINE) {
                commandLine = line.replace('\0', ' ').stripTrailing();
            }
            if (bytes.length < MAX_COMMAND_LINE) {
                arguments = words.size() == 1 ? null : words.subList(1, words.size()).toArray(new String[0]);
            }
        }
    }

    @TargetClass(Unsafe.class)
    static final class Target_UnsafeLoad {
        /** The file has two decimals for each average. */
        @Substitute
        private int getLoadAverage0(double[] averages, int count) {
            List<String> words = SystemFile.words(SystemFile.text("/proc/loadavg").replace(".", ""));
            if (words.size() < count) {
                return -1;
            }
            for (int i = 0; i < count; i++) {
                averages[i] = SystemFile.number(words.get(i)) / 100.0;
            }
            return count;
        }
    }
}
