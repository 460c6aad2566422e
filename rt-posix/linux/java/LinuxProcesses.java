package rimage.rt.linux;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.io.Directory;
import rimage.rt.posix.io.FileStatus;
import rimage.rt.posix.process.ProcessTable;
import rimage.rt.posix.process.Processes;

/** What {@code /proc} says of processes. */
final class LinuxProcesses implements ProcessTable {
    /** Times in {@code /proc} count hundredths of a second. */
    static final long MILLIS_PER_TICK = 10;
    /** The fields of {@code /proc/PID/stat}, from the one after the command's name. */
    private static final int PARENT = 1;
    private static final int USER_TIME = 11;
    private static final int SYSTEM_TIME = 12;
    private static final int START_TIME = 19;
    /** HotSpot reads no more of a command line, and returns no arguments for a longer one. */
    private static final int MAX_COMMAND_LINE = 4096;

    /**
     * The boot time is read once, because the kernel's figure follows the clock, and a process's start time must not
     * change.
     */
    private static final class Boot {
        static final long MILLIS = Math.max(figure("/proc/stat", "btime"), 0) * 1000;
    }

    /** The number after a key that starts a line, or -1. */
    static long figure(String file, String key) {
        for (List<String> row : SystemFile.table(file)) {
            if (row.size() > 1 && row.getFirst().equals(key)) {
                return Words.number(row.get(1));
            }
        }
        return -1;
    }

    @Override
    public Status status(long id) {
        String text = SystemFile.text("/proc/" + id + "/stat");
        // The name may hold any character.
        List<String> fields = SystemFile.words(text.substring(text.lastIndexOf(')') + 1));
        if (fields.size() <= START_TIME) {
            return null;
        }
        long ticks = Words.number(fields.get(USER_TIME)) + Words.number(fields.get(SYSTEM_TIME));
        long started = Boot.MILLIS + Words.number(fields.get(START_TIME)) * MILLIS_PER_TICK;
        return new Status(id, Words.number(fields.get(PARENT)), started, ticks * MILLIS_PER_TICK * 1_000_000, -1);
    }

    @Override
    public List<Status> all() {
        String[] names = Directory.list("/proc");
        if (names == null) {
            throw new RuntimeException("Unable to open /proc");
        }
        List<Status> all = new ArrayList<>();
        for (String name : names) {
            long id = Words.number(name);
            Status status = id > 0 ? status(id) : null;
            if (status != null) {
                all.add(status);
            }
        }
        return all;
    }

    @Override
    public void describe(Status status, Processes.Target_Info info) {
        String folder = "/proc/" + status.id();
        FileStatus owner = FileStatus.of(folder);
        if (owner.errno == 0) {
            info.user = PosixPlatform.current().accounts.name(false, (int) owner.get(FileStatus.USER));
        }
        // Each argument ends with a zero byte. HotSpot stops at the first empty one.
        byte[] bytes = SystemFile.bytes(folder + "/cmdline");
        String line = NativeMemory.decode(Arrays.copyOf(bytes, Math.min(bytes.length, MAX_COMMAND_LINE)));
        int empty = line.indexOf("\0\0");
        List<String> words = SystemFile.split(empty < 0 ? line : line.substring(0, empty), "\0");
        info.command = LinuxPlatform.executable(folder);
        if (words.isEmpty()) {
            return;
        }
        if (info.command == null || bytes.length >= MAX_COMMAND_LINE) {
            info.commandLine = line.replace('\0', ' ').stripTrailing();
        }
        if (bytes.length < MAX_COMMAND_LINE) {
            info.arguments = words.size() == 1 ? null : words.subList(1, words.size()).toArray(new String[0]);
        }
    }
}
