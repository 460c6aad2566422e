package rimage.rt.darwin;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Errno;
import rimage.rt.posix.io.IoStatus;

/** kqueue, beneath selectors, asynchronous channels and the pollers of virtual threads. */
final class DarwinEvents {
    private DarwinEvents() {}

    @Transition("rt_queue_create")
    static native int createQueue();

    @Transition("rt_queue_change")
    static native int change(int queue, int descriptor, int filter, int flags);

    @Transition("rt_queue_wait")
    static native int await(int queue, long events, int count, long millis);

    @TargetClass(className = "sun.nio.ch.KQueue")
    static final class Target_KQueue {
        @Substitute
        private static int keventSize() {
            return 32;
        }

        @Substitute
        private static int identOffset() {
            return 0;
        }

        @Substitute
        private static int filterOffset() {
            return 8;
        }

        @Substitute
        private static int flagsOffset() {
            return 10;
        }

        @Substitute
        static int create() throws IOException {
            return (int) Errno.check(createQueue());
        }

        /** Returns the error number. */
        @Substitute
        static int register(int queue, int descriptor, int filter, int flags) {
            return -change(queue, descriptor, filter, flags);
        }

        @Substitute
        static int poll(int queue, long events, int count, long millis) throws IOException {
            return (int) IoStatus.of(await(queue, events, count, millis));
        }
    }
}
