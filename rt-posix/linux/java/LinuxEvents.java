package rimage.rt.linux;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;
import rimage.rt.posix.io.IoStatus;

/** epoll and eventfd, beneath selectors, asynchronous channels and the pollers of virtual threads. */
final class LinuxEvents {
    private LinuxEvents() {}

    @Leaf("rt_epoll_event_size")
    static native int sizeOfEvent();

    @Transition("rt_epoll_create")
    static native int createPoll();

    @Transition("rt_epoll_control")
    static native int control(int poll, int operation, int descriptor, int events);

    @Transition("rt_epoll_wait")
    static native int await(int poll, long events, int count, int millis);

    @Transition("rt_event_create")
    static native int createEvent();

    @TargetClass(className = "sun.nio.ch.EPoll")
    static final class Target_EPoll {
        @Substitute
        private static int eventSize() {
            return sizeOfEvent();
        }

        @Substitute
        private static int eventsOffset() {
            return 0;
        }

        @Substitute
        private static int dataOffset() {
            return sizeOfEvent() - Long.BYTES;
        }

        @Substitute
        static int create() throws IOException {
            return (int) Errno.check(createPoll());
        }

        @Substitute
        static int ctl(int poll, int operation, int descriptor, int events) {
            return -control(poll, operation, descriptor, events);
        }

        @Substitute
        static int wait(int poll, long events, int count, int millis) throws IOException {
            return (int) IoStatus.of(await(poll, events, count, millis));
        }
    }

    @TargetClass(className = "sun.nio.ch.EventFD")
    static final class Target_EventFD {
        @Substitute
        private static int eventfd0() throws IOException {
            return (int) Errno.check(createEvent());
        }

        @Substitute
        private static int set0(int event) throws IOException {
            long buffer = NativeMemory.buffer();
            NativeMemory.UNSAFE.putLong(buffer, 1);
            return (int) IoStatus.of(Posix.write(event, buffer, Long.BYTES));
        }
    }
}
