package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import jdk.internal.misc.Unsafe;
import rimage.rt.ArrayAccess;
import rimage.rt.BuildOptions;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.RunTimeOnly;
import rimage.rt.platform.Platform;
import rimage.rt.threads.Parking;

/** The natives of {@code Unsafe} that are not single operations of the IR. */
final class Memory {
    private Memory() {}

    @TargetClass(className = "jdk.internal.misc.UnsafeConstants")
    static final class Target_UnsafeConstants {
        @Alias
        static int ADDRESS_SIZE0;

        @Alias
        static int PAGE_SIZE;

        @Alias
        static boolean UNALIGNED_ACCESS;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            ADDRESS_SIZE0 = Long.BYTES;
            UNALIGNED_ACCESS = true;
            PAGE_SIZE = BuildOptions.pageSize();
        }
    }

    @TargetClass(Unsafe.class)
    static final class Target_Unsafe {
        @Substitute
        private static void registerNatives() {}

        /** Asks the kernel, whose page size may differ from the one in the target's specification. */
        @Substitute
        @RunTimeOnly
        int pageSize() {
            return Platform.pageSize();
        }

        @Substitute
        private long allocateMemory0(long bytes) {
            return Imports.allocate(bytes);
        }

        @Substitute
        private long reallocateMemory0(long address, long bytes) {
            return Imports.reallocate(address, bytes);
        }

        @Substitute
        private void freeMemory0(long address) {
            Imports.free(address);
        }

        @Substitute
        private void setMemory0(Object base, long offset, long bytes, byte value) {
            Imports.fill(base, offset, bytes, value);
        }

        @Substitute
        private void copyMemory0(Object from, long fromOffset, Object to, long toOffset, long bytes) {
            Imports.copy(from, fromOffset, to, toOffset, bytes);
        }

        @Substitute
        private void copySwapMemory0(Object from, long fromOffset, Object to, long toOffset, long bytes, long size) {
            Unsafe unsafe = NativeMemory.UNSAFE;
            // Each element is stored once, so no other thread sees it unswapped. The order allows for an overlap.
            long step = toOffset > fromOffset ? -size : size;
            for (long at = step < 0 ? bytes - size : 0; at >= 0 && at < bytes; at += step) {
                long source = fromOffset + at;
                if (size == Short.BYTES) {
                    unsafe.putShortUnaligned(to, toOffset + at,
                            Short.reverseBytes(unsafe.getShortUnaligned(from, source)));
                } else if (size == Integer.BYTES) {
                    unsafe.putIntUnaligned(to, toOffset + at,
                            Integer.reverseBytes(unsafe.getIntUnaligned(from, source)));
                } else {
                    unsafe.putLongUnaligned(to, toOffset + at,
                            Long.reverseBytes(unsafe.getLongUnaligned(from, source)));
                }
            }
        }

        @Substitute
        private int arrayBaseOffset0(Class<?> arrayClass) {
            return ArrayAccess.baseOffset(arrayIndexScale0(arrayClass));
        }

        @Substitute
        private int arrayIndexScale0(Class<?> arrayClass) {
            if (!arrayClass.isArray()) {
                throw new IllegalArgumentException("not an array class: " + arrayClass.getName());
            }
            return Target_Class.of(arrayClass).elementSize;
        }

        @Substitute
        void park(boolean isAbsolute, long time) {
            Parking.park(isAbsolute, time);
        }

        @Substitute
        void unpark(Object thread) {
            Parking.unpark(thread);
        }
    }

    @Optional
    @TargetClass(className = "sun.misc.Unsafe", innerClass = "MemoryAccessOption")
    static final class Target_MemoryAccessOption {
        @Alias
        static Target_MemoryAccessOption ALLOW;

        /**
         * Omits the deprecation warning. It concerns later JDKs, which an image never meets, and would slow every
         * access.
         */
        @Substitute
        private static Target_MemoryAccessOption defaultValue() {
            return ALLOW;
        }
    }
}
