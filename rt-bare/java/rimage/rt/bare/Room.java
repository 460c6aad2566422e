package rimage.rt.bare;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.api.Registers;
import rimage.rt.Imports;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.RunTimeOnly;
import rimage.rt.annotate.Transition;
import rimage.rt.zip.Zip;

/** The default heap has all the free memory. So when a leaf finds no native memory, the heap is asked for some. */
final class Room {
    /** More than a deflater, an inflater or a continuation's record takes. */
    private static final long DEFLATER = 400 << 10;
    private static final long INFLATER = 64 << 10;
    private static final long STACK = 1 << 10;

    private Room() {}

    /** Gives 0 if there is no more. Another thread may take it first. */
    @Transition("rt_make_room")
    static native int make(long bytes);

    @Leaf("rt_allocate")
    static native long allocate(long bytes);

    @Leaf("rt_reallocate")
    static native long reallocate(long address, long bytes);

    @Leaf("rt_stack_take")
    static native long takeStack();

    @Leaf("rt_inflater_new")
    static native long inflaterNew(boolean isRaw);

    @Leaf("rt_deflater_new")
    static native long deflaterNew(int level, int strategy, boolean isRaw);

    @Leaf("rt_is_managed")
    static native boolean isManaged(long address, long bytes);

    @TargetClass(Imports.class)
    static final class Target_Imports {
        @Substitute
        @RunTimeOnly
        static long allocate(long bytes) {
            long block;
            do {
                block = Room.allocate(bytes);
            } while (block == 0 && make(bytes) != 0);
            return block;
        }

        @Substitute
        @RunTimeOnly
        static long reallocate(long address, long bytes) {
            long block;
            do {
                block = Room.reallocate(address, bytes);
            } while (block == 0 && make(bytes) != 0);
            return block;
        }
    }

    @TargetClass(className = "rimage.rt.threads.ThreadImports")
    static final class Target_ThreadImports {
        /** The collection frees the stacks that have been abandoned. */
        @Substitute
        @RunTimeOnly
        static long takeStack() {
            long stack = Room.takeStack();
            if (stack == 0) {
                Imports.collect();
                do {
                    stack = Room.takeStack();
                } while (stack == 0 && make(STACK) != 0);
            }
            return stack;
        }
    }

    @TargetClass(Zip.class)
    static final class Target_Zip {
        @Substitute
        @RunTimeOnly
        static long inflaterNew(boolean isRaw) {
            long stream = Room.inflaterNew(isRaw);
            return stream == 0 && make(INFLATER) != 0 ? Room.inflaterNew(isRaw) : stream;
        }

        @Substitute
        @RunTimeOnly
        static long deflaterNew(int level, int strategy, boolean isRaw) {
            long stream = Room.deflaterNew(level, strategy, isRaw);
            return stream == 0 && make(DEFLATER) != 0 ? Room.deflaterNew(level, strategy, isRaw) : stream;
        }
    }

    @TargetClass(Registers.class)
    static final class Target_Registers {
        /** Only bare metal has devices at their physical addresses. */
        @Substitute
        private static boolean isManaged(long address, long size) {
            return Room.isManaged(address, size);
        }
    }
}
