package rimage.rt.posix;

import java.util.HashMap;
import java.util.Map;

/** How busy the processors have been. */
final class Loads {
    /** By what was measured, the busy and total times at the last query. */
    private static final Map<String, long[]> LAST_TIMES = new HashMap<>();

    private Loads() {}

    /** The busy share of the time since the last query. */
    static synchronized double since(String subject, long[] times) {
        if (times == null) {
            return -1;
        }
        long[] last = LAST_TIMES.getOrDefault(subject, new long[2]);
        LAST_TIMES.put(subject, times);
        return times[1] == last[1] ? 0 : Math.clamp((double) (times[0] - last[0]) / (times[1] - last[1]), 0, 1);
    }
}
