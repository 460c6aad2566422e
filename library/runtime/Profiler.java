package rimage.rt;

import rimage.rt.platform.Platform;

/** Writes the profile of an image built with {@code --pgo-instrument}. The compiler fills in the three arrays. */
final class Profiler {
    static final boolean IS_ON = BuildOptions.isInstrumented();

    private static final String OPTION = "-XX:ProfilesDumpFile=";
    /** The number of receiver classes that are counted at each virtual call. */
    private static final int SLOTS = 4;
    /** Placeholders in the outline: for the next count, and for the classes and counts of the next virtual call. */
    private static final byte COUNT = 1;
    private static final byte RECEIVERS = 2;

    /** Threads update the counts without synchronization, and so may lose a few increments. */
    private static long[] counts = {};
    private static Class<?>[] classes = {};
    /** The text of the profile, without its numbers. */
    private static byte[] outline = {};

    private Profiler() {}

    /**
     * Counts a receiver's class. A class without a slot decrements the rarest class's count, and takes that slot when
     * the count reaches zero.
     */
    static void note(Object receiver, int firstCount, int firstClass) {
        long[] counts = Profiler.counts;
        Class<?>[] classes = Profiler.classes;
        int rarest = 0;
        for (int slot = 0; slot < SLOTS && firstClass < classes.length; slot++) {
            if (classes[firstClass + slot] == receiver.getClass()) {
                counts[firstCount + slot]++;
                return;
            }
            rarest = counts[firstCount + slot] < counts[firstCount + rarest] ? slot : rarest;
        }
        if (firstClass < classes.length && --counts[firstCount + rarest] <= 0) {
            classes[firstClass + rarest] = receiver.getClass();
            counts[firstCount + rarest] = 1;
        }
    }

    static void write() {
        long[] numbers = counts.clone();
        Class<?>[] receivers = classes;
        byte[] template = outline;
        // These stores also keep the analysis from treating the arrays as constants.
        classes = new Class<?>[0];
        counts = numbers.clone();
        outline = new byte[0];

        StringBuilder text = new StringBuilder();
        int count = 0;
        int receiver = 0;
        for (byte letter : template) {
            if (letter == COUNT) {
                text.append('\t').append(Math.max(numbers[count++], 0));
            } else if (letter != RECEIVERS) {
                text.append((char) letter);
            }
            for (int slot = 0; letter == RECEIVERS && slot < SLOTS; slot++, count++, receiver++) {
                if (receivers[receiver] != null && numbers[count] > 0) {
                    text.append('\t').append(receivers[receiver].getName()).append('\t').append(numbers[count]);
                }
            }
        }
        String path = "default.iprof";
        for (String option : Launcher.options()) {
            path = option.startsWith(OPTION) ? option.substring(OPTION.length()) : path;
        }
        if (template.length > 0) {
            Platform.current().replaceFile(path, NativeMemory.encode(text.toString()));
        }
    }
}
