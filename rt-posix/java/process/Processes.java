package rimage.rt.posix.process;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Delete;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jdk.internal.misc.Unsafe;
import rimage.hosted.Hosted;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.BuildTimeOnly;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.platform.Platform;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.PosixPlatform;
import rimage.rt.posix.io.Channels;

/** Starts and ends processes. {@link ProcessTable} describes them. */
public final class Processes {
    private static final int STREAMS = 3;
    private static final int SIGKILL = 9;
    private static final int SIGTERM = 15;
    /** An empty entry is the working directory. */
    private static final String DEFAULT_PATH = ":/bin:/usr/bin";

    /** The blocks of native memory that the command is laid out in. */
    private final List<CString> blocks = new ArrayList<>();

    private Processes() {}

    /** Takes the {@code Command} of {@code process.rs}, and returns the process's id. */
    @Transition("rt_spawn")
    private static native int spawn(long command);

    @Transition("rt_wait_process")
    static native int await(int process, boolean reaps);

    @Leaf("rt_parent_process_id")
    static native int parentId();

    @Transition("rt_signal_process")
    static native int signal(int process, int signal);

    /**
     * Starts a process, and returns its id. An element of {@code streams} that is -1 asks for a pipe, and is replaced
     * with this process's end of it. Every other element is replaced with -1.
     */
    static int start(byte[] program, byte[] arguments, int argumentCount, byte[] variables, int variableCount,
            byte[] directory, int[] streams, boolean mergesErrors) throws IOException {
        PosixPlatform.current().checkHasProcesses();
        int[] near = {-1, -1, -1};
        int[] far = {-1, -1, -1};
        Processes layout = new Processes();
        try {
            for (int stream = 0; stream < STREAMS; stream++) {
                if (streams[stream] == -1) {
                    long ends = NativeMemory.buffer();
                    check(Posix.pipe(ends), "Bad file descriptor");
                    far[stream] = NativeMemory.UNSAFE.getInt(ends + (stream == 0 ? 0 : Integer.BYTES));
                    near[stream] = NativeMemory.UNSAFE.getInt(ends + (stream == 0 ? Integer.BYTES : 0));
                }
            }
            long name = layout.copy(program);
            long[] command = {
                layout.candidates(program),
                layout.list(new long[] {0, name}, arguments, argumentCount) + Long.BYTES,
                variables == null ? Environment.block() : layout.list(new long[0], variables, variableCount),
                directory == null ? 0 : layout.copy(directory),
                0,
                0,
            };
            long address = layout.copy(command);
            for (int stream = 0; stream < STREAMS; stream++) {
                int source = stream == 2 && mergesErrors ? 1 : stream;
                int descriptor = Math.max(streams[source], far[source]);
                NativeMemory.UNSAFE.putInt(address + 4 * Long.BYTES + stream * Integer.BYTES, descriptor);
            }
            int process = check(spawn(address), "Exec failed");
            System.arraycopy(near, 0, streams, 0, STREAMS);
            Arrays.fill(near, -1);
            return process;
        } finally {
            for (int stream = 0; stream < STREAMS; stream++) {
                Channels.close(near[stream]);
                Channels.close(far[stream]);
            }
            for (CString block : layout.blocks) {
                block.close();
            }
        }
    }

    static ProcessTable table() {
        return PosixPlatform.current().processes;
    }

    private static int check(int result, String failure) throws IOException {
        if (result < 0) {
            throw new IOException(failure + ", error: " + -result + " (" + Errno.text(-result) + ") ");
        }
        return result;
    }

    private long copy(byte[] bytes) {
        blocks.add(new CString(bytes));
        return blocks.getLast().address;
    }

    private long copy(long[] words) {
        long address = copy(new byte[words.length * Long.BYTES]);
        Imports.copy(words, Unsafe.ARRAY_LONG_BASE_OFFSET, null, address, (long) words.length * Long.BYTES);
        return address;
    }

    /** Lays out a C array of the first words, the addresses of the C strings packed in {@code strings}, and null. */
    private long list(long[] first, byte[] strings, int count) {
        long[] words = Arrays.copyOf(first, first.length + count + 1);
        long address = copy(strings);
        for (int i = 0, offset = 0; i < count; i++, offset++) {
            words[first.length + i] = address + offset;
            while (strings[offset] != 0) {
                offset++;
            }
        }
        return copy(words);
    }

    /** The files that a program's name may stand for. As on HotSpot, the {@code PATH} is this process's own. */
    private long candidates(byte[] program) {
        String name = NativeMemory.decode(program);
        if (name.indexOf('/') >= 0 || program.length == 1) {
            return list(new long[0], program, 1);
        }
        String path = Environment.variable("PATH");
        path = (path.isEmpty() ? DEFAULT_PATH : path) + ":";
        StringBuilder files = new StringBuilder();
        int count = 0;
        for (int start = 0, end; (end = path.indexOf(':', start)) >= 0; start = end + 1, count++) {
            files.append(end == start ? "." : path.substring(start, end)).append('/').append(name);
        }
        return list(new long[0], NativeMemory.encode(files.toString()), count);
    }

    @TargetClass(className = "java.lang.ProcessImpl$LaunchMechanism")
    static final class Target_LaunchMechanism {
        @Alias
        static Target_LaunchMechanism POSIX_SPAWN;
    }

    @TargetClass(className = "jdk.internal.access.JavaIOFileDescriptorAccess")
    static final class Target_DescriptorAccess {}

    @TargetClass(className = "jdk.internal.access.SharedSecrets")
    static final class Target_SharedSecrets {
        @Alias
        static native Target_DescriptorAccess getJavaIOFileDescriptorAccess();
    }

    @TargetClass(className = "java.lang.ProcessImpl")
    static final class Target_ProcessImpl {
        @Alias
        static Target_DescriptorAccess fdAccess;

        @Alias
        static Charset JNU_CHARSET;

        @Alias
        static Target_LaunchMechanism launchMechanism;

        /** There is one way to start a process, and it needs no helper program. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            fdAccess = Target_SharedSecrets.getJavaIOFileDescriptorAccess();
            JNU_CHARSET = StandardCharsets.UTF_8;
            launchMechanism = Target_LaunchMechanism.POSIX_SPAWN;
        }

        @Delete
        private static native void init();

        /** Features probe the machine with commands such as {@code uname}, and go on without one that is missing. */
        @Substitute
        @BuildTimeOnly
        static Process start(String[] command, Map<String, String> environment, String folder,
                ProcessBuilder.Redirect[] redirects, boolean mergesErrors) throws IOException {
            Builder.requireBoot("starts a process");
            if (!Hosted.hasStarted()) {
                Builder.refuse("starts a process");
            }
            throw new IOException("rimage starts no process at build time");
        }

        @Substitute
        private int forkAndExec(int mechanism, byte[] helper, byte[] program, byte[] arguments, int argumentCount,
                byte[] variables, int variableCount, byte[] directory, int[] streams, boolean mergesErrors)
                throws IOException {
            return Processes.start(
                    program, arguments, argumentCount, variables, variableCount, directory, streams, mergesErrors);
        }
    }

    @TargetClass(className = "java.lang.ProcessHandleImpl")
    static final class Target_ProcessHandleImpl {
        private static final int IS_NO_CHILD = -2;

        @Substitute
        private static void initNative() {}

        @Substitute
        private static long getCurrentPid0() {
            return Platform.processId();
        }

        @Substitute
        private static int waitForProcessExit0(long process, boolean reaps) {
            int result = await((int) process, reaps);
            return result == -Errno.ECHILD ? IS_NO_CHILD : Math.max(result, -1);
        }

        /** Returns when it started, or -1 if there is no such process. */
        @Substitute
        private static long isAlive0(long process) {
            ProcessTable.Status status = table().status(process);
            return status == null ? -1 : status.started();
        }

        /** Here and below, a start time other than 0 guards against an id that the system has reused. */
        @Substitute
        private static long parent0(long process, long started) {
            if (process == Platform.processId()) {
                return parentId();
            }
            ProcessTable.Status status = table().status(process);
            return status == null || started != 0 && status.started() != started ? -1 : status.parent();
        }

        @Substitute
        private static boolean destroy0(long process, long started, boolean forcibly) {
            // Without /proc no start time is known, and both sides of the comparison are -1.
            boolean isSame = process > 0 && (started == 0 || isAlive0(process) == started);
            return isSame && signal((int) process, forcibly ? SIGKILL : SIGTERM) == 0;
        }

        /** Lists the children of a process, or for 0 all processes. Returns their number, even if not all fit. */
        @Substitute
        private static int getProcessPids0(long parent, long[] ids, long[] parents, long[] starts) {
            int count = 0;
            for (ProcessTable.Status status : table().all()) {
                if (parent == 0 || status.parent() == parent) {
                    if (count < ids.length) {
                        ids[count] = status.id();
                        starts[count] = status.started();
                        if (parents != null) {
                            parents[count] = status.parent();
                        }
                    }
                    count++;
                }
            }
            return count;
        }
    }

    @TargetClass(className = "java.lang.ProcessHandleImpl$Info")
    public static final class Target_Info {
        @Alias
        public String command, commandLine, user;

        @Alias
        public String[] arguments;

        @Alias
        long startTime, totalTime;

        @Substitute
        private static void initIDs() {}

        @Substitute
        private void info0(long process) {
            ProcessTable.Status status = table().status(process);
            if (status != null) {
                startTime = status.started();
                totalTime = status.cpuNanos();
                table().describe(status, this);
            }
        }
    }
}
