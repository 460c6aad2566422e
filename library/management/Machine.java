package rimage.rt.management;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.IOException;
import java.util.List;
import rimage.rt.Launcher;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Optional;
import rimage.rt.platform.Platform;

/** Substitutions for the management beans that describe the runtime as a whole, and which optional features it has. */
final class Machine {
    private Machine() {}

    @TargetClass(className = "sun.management.VMManagementImpl")
    static final class Target_VMManagementImpl {
        /** The other flags for optional features stay false. */
        @Alias
        private static boolean currentThreadCpuTimeSupport, otherThreadCpuTimeSupport, objectMonitorUsageSupport,
                threadAllocatedMemorySupport;

        /** The version of the management interface in JDK 25. */
        @Substitute
        private static String getVersion0() {
            return "4.0";
        }

        @Substitute
        private static void initOptionalSupportFields() {
            currentThreadCpuTimeSupport = true;
            otherThreadCpuTimeSupport = Platform.current().timesOtherThreads();
            objectMonitorUsageSupport = true;
            threadAllocatedMemorySupport = true;
        }

        /** This method and the next are called once, for the bean's initial state. */
        @Substitute
        boolean isThreadCpuTimeEnabled() {
            return true;
        }

        @Substitute
        boolean isThreadAllocatedMemoryEnabled() {
            return true;
        }

        @Substitute
        long getUnloadedClassCount() {
            return 0;
        }

        @Substitute
        boolean getVerboseClass() {
            return false;
        }

        /** The JDK would look up the machine's address, only to take the name from it again. */
        @Substitute
        String getVmId() {
            return ProcessHandle.current().pid() + "@" + Platform.current().hostName();
        }

        @Substitute
        String[] getVmArguments0() {
            return Launcher.options();
        }

        @Substitute
        long getStartupTime() {
            return System.currentTimeMillis() - getUptime0();
        }

        @Substitute
        private long getUptime0() {
            return Launcher.uptimeNanos() / 1_000_000;
        }

        @Substitute
        int getAvailableProcessors() {
            return Runtime.getRuntime().availableProcessors();
        }

        /** An image has no compiler, and so no bean for one. */
        @Substitute
        String getCompilerName() {
            return null;
        }

        /** An image never records an ahead-of-time cache. */
        @Optional
        @Substitute
        boolean endAOTRecording() {
            return false;
        }
    }

    @TargetClass(className = "sun.management.ClassLoadingImpl")
    static final class Target_ClassLoadingImpl {
        /** An image loads no classes, so there is nothing to print. */
        @Substitute
        static void setVerboseClass(boolean isVerbose) {}
    }

    /** An image has none of HotSpot's flags. */
    @TargetClass(className = "com.sun.management.internal.Flag")
    static final class Target_Flag {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static Target_Flag getFlag(String name) {
            return null;
        }

        @Substitute
        static List<Target_Flag> getAllFlags() {
            return List.of();
        }
    }

    @TargetClass(className = "com.sun.management.internal.HotSpotDiagnostic")
    static final class Target_HotSpotDiagnostic {
        /** A dump has only live objects, since the heap can be walked only after a collection. */
        @Substitute
        private void dumpHeap0(String file, boolean onlyLive) throws IOException {
            Platform.current().dumpHeap(file);
        }
    }

    @TargetClass(className = "jdk.internal.vm.ThreadSnapshot")
    static final class Target_ThreadSnapshot {
        @Substitute
        private static Target_ThreadSnapshot create(Thread thread) {
            throw Unsupported.feature("A thread dump to a file");
        }
    }

    @TargetClass(className = "com.sun.management.internal.DiagnosticCommandImpl")
    static final class Target_DiagnosticCommandImpl {
        /** There are no diagnostic commands. */
        @Substitute
        static com.sun.management.DiagnosticCommandMBean getDiagnosticCommandMBean() {
            return null;
        }
    }

    @TargetClass(className = "jdk.management.jfr.internal.FlightRecorderMXBeanProvider")
    static final class Target_FlightRecorderMXBeanProvider {
        /** The flight recorder gets no bean, which would pull it into every image with an MBean server. */
        @Substitute
        List<?> getPlatformComponentList() {
            return List.of();
        }
    }
}
