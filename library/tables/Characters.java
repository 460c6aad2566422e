package rimage.tables;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.TreeSet;
import sun.text.Normalizer;

/** Writes the tables of the JDK's charsets, its rules for word boundaries, and Unicode's combining classes. */
final class Characters {
    private Characters() {}

    public static void main(String[] arguments) throws IOException {
        Table tables = new Table(arguments);

        TableOfClasses library = new TableOfClasses(arguments);
        StringBuilder charsets = new StringBuilder();
        for (Charset charset : Charset.availableCharsets().values()) {
            String names = charset.name() + " " + String.join(" ", new TreeSet<>(charset.aliases()));
            // Which charsets are in java.base and which in jdk.charsets depends on the operating system.
            for (String folder : new String[] {"sun/nio/cs/", "sun/nio/cs/ext/"}) {
                String type = folder + charset.getClass().getSimpleName();
                if (library.getResourceAsStream(type + ".class") != null) {
                    charsets.append(type.replace('/', '.') + "\t " + names.toLowerCase(Locale.ROOT) + " \n");
                    break;
                }
            }
        }
        tables.write("charsets", charsets);

        try (InputStream rules = library.getResourceAsStream("sun/text/resources/WordBreakIteratorData")) {
            tables.write("words", rules.readAllBytes());
        }

        // For each run of code points with the same combining class, write its start and the class.
        StringBuilder runs = new StringBuilder();
        for (int c = 0, previous = -1; c <= Character.MAX_CODE_POINT; c++) {
            int combiningClass = Normalizer.getCombiningClass(c);
            runs.append(combiningClass == previous ? "" : (c << Byte.SIZE | combiningClass) + " ");
            previous = combiningClass;
        }
        tables.write("combining", runs);
    }
}
