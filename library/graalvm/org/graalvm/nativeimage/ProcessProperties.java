package org.graalvm.nativeimage;

/** The part of GraalVM's class that {@link ProcessHandle} can answer. */
public final class ProcessProperties {
    private ProcessProperties() {}

    /** Returns the executable's absolute path, or null if the system does not report it. */
    public static String getExecutableName() {
        return rimage.rt.platform.Platform.current().executable();
    }

    public static long getProcessID() {
        return ProcessHandle.current().pid();
    }

    public static long getProcessID(Process process) {
        return process.pid();
    }

    public static boolean isAlive(long process) {
        return ProcessHandle.of(process).isPresent();
    }

    public static boolean destroy(long process) {
        return ProcessHandle.of(process).filter(ProcessHandle::destroy).isPresent();
    }

    public static boolean destroyForcibly(long process) {
        return ProcessHandle.of(process).filter(ProcessHandle::destroyForcibly).isPresent();
    }
}
