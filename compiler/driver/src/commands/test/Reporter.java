package rimage.test;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Runs the test classes one after another, and prints the records that {@code runs.rs} reads. */
final class Reporter {
    /** A test may replace {@code System.out}. */
    private static final PrintStream OUT = System.out;
    private static final int LONGEST_TEXT = 30_000;

    private Reporter() {}

    /** The only argument is the index of the first class to run. */
    static void runAll(String[] args, Consumer<Class<?>> runner) throws IOException {
        String[] names;
        try (InputStream list = Reporter.class.getResourceAsStream("/rimage-tests.txt")) {
            names = new String(list.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        }
        for (int i = Integer.parseInt(args[0]); i < names.length; i++) {
            print("class");
            try {
                runner.accept(Class.forName(names[i], false, Reporter.class.getClassLoader()));
            } catch (Throwable failure) {
                print("failed", "", trace(failure));
            }
        }
        print("end");
        System.exit(0);
    }

    static void print(String... words) {
        StringBuilder record = new StringBuilder("@rimage-test");
        for (String word : words) {
            String kept = word.substring(0, Math.min(word.length(), LONGEST_TEXT));
            record.append(' ').append(URLEncoder.encode(kept, StandardCharsets.UTF_8));
        }
        OUT.println(record);
    }

    static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
