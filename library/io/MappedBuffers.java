package rimage.rt.io;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileDescriptor;
import java.lang.foreign.MemorySegment;
import java.nio.MappedByteBuffer;

/** Creates the buffers of mapped files without reflection. */
final class MappedBuffers {
    private MappedBuffers() {}

    @TargetClass(className = "java.nio.DirectByteBuffer")
    static final class Target_DirectByteBuffer {
        @Alias
        Target_DirectByteBuffer(
                int size, long start, FileDescriptor file, Runnable unmapper, boolean isSync, MemorySegment segment) {}
    }

    @TargetClass(className = "java.nio.DirectByteBufferR")
    static final class Target_DirectByteBufferR {
        @Alias
        Target_DirectByteBufferR(
                int size, long start, FileDescriptor file, Runnable unmapper, boolean isSync, MemorySegment segment) {}
    }

    /** The JDK calls these constructors through reflection. */
    @TargetClass(className = "sun.nio.ch.Util")
    static final class Target_Util {
        @Substitute
        static MappedByteBuffer newMappedByteBuffer(
                int size, long start, FileDescriptor file, Runnable unmapper, boolean isSync) {
            return (MappedByteBuffer) (Object) new Target_DirectByteBuffer(size, start, file, unmapper, isSync, null);
        }

        @Substitute
        static MappedByteBuffer newMappedByteBufferR(
                int size, long start, FileDescriptor file, Runnable unmapper, boolean isSync) {
            return (MappedByteBuffer) (Object) new Target_DirectByteBufferR(size, start, file, unmapper, isSync, null);
        }
    }
}
