package rimage.rt.jfr;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.internal.Options;
import jdk.jfr.internal.Repository;
import rimage.rt.Words;

/** Parses and applies {@code -XX:StartFlightRecording} and {@code -XX:FlightRecorderOptions}. */
public final class RecorderOptions {
    private static final String START = "StartFlightRecording";
    private static final String OPTIONS = "FlightRecorderOptions";
    private static final long LEAST_MEMORY = 1 << 20;
    private static final int DEEPEST_STACK = 2048;

    private static final List<String> RECORDINGS = new ArrayList<>();

    private RecorderOptions() {}

    /** Accepts an option. Returns null, or a message that says what is wrong with the option. */
    public static String take(String option) {
        int end = Math.min(Words.end(option, '=', 0), Words.end(option, ':', 0));
        String arguments = option.substring(Math.min(end + 1, option.length()));
        try {
            switch (option.substring(0, end)) {
                case START -> RECORDINGS.add(arguments);
                case OPTIONS -> {
                    for (String pair : Words.of(arguments, ',')) {
                        set(Words.at(pair, '=', 0), pair.substring(pair.indexOf('=') + 1));
                    }
                }
                default -> throw new IllegalArgumentException("the flight recorder has " + START + " and " + OPTIONS);
            }
            return null;
        } catch (NumberFormatException | ArithmeticException bad) {
            return "expected a number, such as 64 or 12m";
        } catch (IllegalArgumentException | IOException bad) {
            return bad.getMessage();
        }
    }

    private static void set(String name, String value) throws IOException {
        switch (name) {
            case "maxchunksize" -> Options.setMaxChunkSize(size(value));
            case "memorysize" -> Options.setMemorySize(within(name, size(value), LEAST_MEMORY, Long.MAX_VALUE));
            case "stackdepth" -> Options.setStackDepth((int) within(name, Long.parseLong(value), 1, DEEPEST_STACK));
            case "repository" -> Repository.getRepository().setBasePath(Path.of(value));
            case "preserve-repository" -> Options.setPreserveRepository(!value.equals("false"));
            // These tune HotSpot's buffers and its rewriting of classes.
            case "globalbuffersize", "numglobalbuffers", "threadbuffersize", "old-object-queue-size",
                    "retransform" -> {}
            default -> throw new IllegalArgumentException(
                    "the options are maxchunksize, memorysize, stackdepth, repository and preserve-repository");
        }
    }

    private static long within(String name, long value, long least, long most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(name + " must be "
                    + (value < least ? "at least " + least : "at most " + most));
        }
        return value;
    }

    private static long size(String text) {
        int power = text.isEmpty() ? 0 : "kmg".indexOf(text.charAt(text.length() - 1) | 0x20) + 1;
        return Math.multiplyExact(Long.parseLong(power == 0 ? text : text.substring(0, text.length() - 1)),
                1L << 10 * power);
    }

    /** Starts the requested recordings. If one cannot start, it reports the error and returns false. */
    public static boolean startRecordings() {
        for (String arguments : RECORDINGS) {
            try {
                ((Target_AbstractDCmd) (Object) new Target_DCmdStart()).execute("internal", arguments, ',');
            } catch (Exception failure) {
                System.err.println("error: invalid option -XX:" + START + "=" + arguments + ": "
                        + failure.getMessage());
                return false;
            }
        }
        return true;
    }

    @TargetClass(className = "jdk.jfr.internal.dcmd.DCmdStart")
    static final class Target_DCmdStart {
        @Alias
        Target_DCmdStart() {}
    }

    @TargetClass(className = "jdk.jfr.internal.dcmd.AbstractDCmd")
    static final class Target_AbstractDCmd {
        @Alias
        native String[] execute(String source, String arguments, char delimiter) throws Exception;
    }
}
