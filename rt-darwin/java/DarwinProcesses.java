package rimage.rt.darwin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.misc.Unsafe;
import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.platform.Platform;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.io.Paths;
import rimage.rt.posix.monitoring.ResourceUsage;
import rimage.rt.posix.process.ProcessTable;
import rimage.rt.posix.process.Processes;

/** What the kernel says of processes. */
final class DarwinProcesses implements ProcessTable {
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

    private static int number(byte[] table, int offset) {
        return NativeMemory.UNSAFE.getInt(table, Unsafe.ARRAY_BYTE_BASE_OFFSET + offset);
    }

    private static List<Status> list(byte[] table) {
        List<Status> all = new ArrayList<>();
        for (int at = 0; at + RECORD_SIZE <= table.length; at += RECORD_SIZE) {
            long seconds = Integer.toUnsignedLong(number(table, at + START_SECONDS));
            long started = seconds * 1000 + number(table, at + START_MICROS) / 1000;
            int id = number(table, at + ID);
            // As on HotSpot, only this process's CPU time is known.
            long cpuNanos = id == Platform.processId() ? ResourceUsage.processNanos() : -1;
            all.add(new Status(id, number(table, at + PARENT), started, cpuNanos, number(table, at + USER)));
        }
        return all;
    }

    @Override
    public Status status(long id) {
        List<Status> found = list(Kernel.table(CTL_KERN, KERN_PROC, KERN_PROC_PID, (int) id));
        return found.isEmpty() || found.getFirst().id() != id ? null : found.getFirst();
    }

    @Override
    public List<Status> all() {
        return list(Kernel.table(CTL_KERN, KERN_PROC, KERN_PROC_ALL));
    }

    /** Returns null if the kernel does not tell. */
    static String ownExecutable() {
        byte[] bytes = Kernel.table(CTL_KERN, KERN_PROCARGS2, Platform.processId());
        byte[] words = Arrays.copyOfRange(bytes, Math.min(Integer.BYTES, bytes.length), bytes.length);
        String path = Words.at(NativeMemory.decode(words), '\0', 0);
        if (path.isEmpty()) {
            return null;
        }
        return path.startsWith("/") ? path : NativeMemory.decode(Paths.workingDirectory()) + "/" + path;
    }

    @Override
    public void describe(Status status, Processes.Target_Info info) {
        info.user = PosixPlatform.current().accounts.name(false, status.user());
        // The table holds the number of arguments, the executable, some zeros, the arguments, and the environment.
        byte[] bytes = Kernel.table(CTL_KERN, KERN_PROCARGS2, (int) status.id());
        if (bytes.length <= Integer.BYTES) {
            return;
        }
        String text = NativeMemory.decode(Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length)).concat("\0");
        int start = text.indexOf('\0');
        info.command = text.substring(0, start);
        while (start < text.length() && text.charAt(start) == '\0') {
            start++;
        }
        // HotSpot stops at the first empty argument.
        List<String> words = new ArrayList<>();
        for (int end; words.size() < number(bytes, 0) && (end = text.indexOf('\0', start)) > start; start = end + 1) {
            words.add(text.substring(start, end));
        }
        info.arguments = words.size() <= 1 ? null : words.subList(1, words.size()).toArray(new String[0]);
    }
}
