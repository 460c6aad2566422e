package rimage.rt.posix.process;

import java.util.List;

/** The system's list of processes. */
public interface ProcessTable {
    /** {@code started} is in milliseconds since the epoch. The CPU time and the user are -1 where they are unknown. */
    record Status(long id, long parent, long started, long cpuNanos, int user) {}

    /** Returns null if there is no such process. */
    Status status(long id);

    List<Status> all();

    /** Fills in the process's user, command and arguments, as far as they are known. */
    void describe(Status status, Processes.Target_Info info);
}
