package rimage.rt.jfr;

import rimage.rt.Launcher;
import rimage.rt.platform.Platform;

/** The recorder's clock. A recording's ticks are the nanoseconds since the program started. */
final class Clock {
    static final long FREQUENCY = 1_000_000_000;

    /** The wall-clock time of tick zero. It is read once, so that each chunk begins exactly when the last one ended. */
    private static long origin;

    private Clock() {}

    static long ticks() {
        return Launcher.uptimeNanos();
    }

    /** Returns the amount that turns a value of {@code System.nanoTime} into ticks. */
    static long offset() {
        return -Launcher.startNanos();
    }

    static synchronized long epochNanos(long ticks) {
        if (origin == 0) {
            origin = Platform.wallClockNanos() - ticks();
        }
        return origin + ticks;
    }
}
