package rimage.rt.jfr;

import rimage.rt.Launcher;
import rimage.rt.platform.Platform;

/** A recording's ticks are the nanoseconds since the run began. */
final class Clock {
    static final long FREQUENCY = 1_000_000_000;

    /** The time of tick zero. It is read once, so that each chunk begins just when the last one ended. */
    private static long origin;

    private Clock() {}

    static long ticks() {
        return Launcher.uptimeNanos();
    }

    /** What to add to {@code System.nanoTime} for ticks. */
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
