package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.charset.spi.CharsetProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import rimage.rt.BuildOptions;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Reset;
import rimage.rt.open.Invokers;
import rimage.rt.open.OpenWorld;
import sun.nio.cs.UTF_8;
import sun.util.locale.LocaleUtils;

/**
 * Finds charsets by name. The builder includes the charsets that constant strings name, and all charsets if a name is
 * computed. Each charset's tables are built at run time, on first use.
 */
public final class Charsets {
    private static final boolean HAS_PROVIDERS = Builder.hasService("java.nio.charset.spi.CharsetProvider");

    private static Charset[] included = {UTF_8.INSTANCE};
    /**
     * The sorted hashes of all charset names in lower case. It is set if names are computed but the image has only some
     * charsets, so that a missing charset is reported as such.
     */
    private static int[] knownNames;
    private static Charset latest = UTF_8.INSTANCE;

    private Charsets() {}

    /** All of the JDK's charsets. A closed image uses this class only at build time. */
    private static final class Catalog {
        /** A line for each charset: its class, a tab, and its names in lower case, each between spaces. */
        static final String LINES = Builder.jdkText("Characters", "charsets");
        static final String EXTENDED = "sun.nio.cs.ext.";
        static final Map<String, Charset> BY_CLASS = new HashMap<>();
        static final Charset[] STANDARD = {
            StandardCharsets.UTF_8, StandardCharsets.US_ASCII, StandardCharsets.ISO_8859_1,
            StandardCharsets.UTF_16, StandardCharsets.UTF_16BE, StandardCharsets.UTF_16LE,
            StandardCharsets.UTF_32, StandardCharsets.UTF_32BE, StandardCharsets.UTF_32LE,
        };

        static {
            for (Charset charset : STANDARD) {
                BY_CLASS.put(charset.getClass().getName(), charset);
            }
            // The charsets of jdk.charsets get their aliases from the last instance of their provider.
            Class<?> provider = Builder.findClass(EXTENDED + "ExtendedCharsets");
            if (provider != null) {
                Builder.construct(provider);
            }
        }

        private Catalog() {}

        static Charset find(String name) {
            int found = name.isEmpty() || name.contains(" ")
                    ? -1 : LINES.indexOf(" " + name.toLowerCase(Locale.ROOT) + " ");
            int start = LINES.lastIndexOf('\n', found) + 1;
            return found < 0 ? null : instance(LINES.substring(start, LINES.indexOf('\t', start)));
        }

        static synchronized Charset instance(String className) {
            Charset charset = BY_CLASS.get(className);
            if (charset == null) {
                if (OpenWorld.isOn() && className.startsWith(EXTENDED)) {
                    construct(EXTENDED + "ExtendedCharsets");
                }
                BY_CLASS.put(className, charset = (Charset) construct(className));
            }
            return charset;
        }

        private static Object construct(String className) {
            return OpenWorld.isOn() ? Invokers.construct(className) : Builder.construct(Builder.findClass(className));
        }

        /** The charsets whose classes an open image carries. */
        static List<Charset> carried() {
            List<Charset> all = new ArrayList<>();
            for (String line : Words.of(LINES, '\n')) {
                if (!line.startsWith(EXTENDED) || rimage.rt.open.Archive.hasModule("jdk.charsets")) {
                    all.add(instance(Words.at(line, '\t', 0)));
                }
            }
            return all;
        }
    }

    /** Adds a charset to the image, at build time. */
    public static void include(String name) {
        if (!name.equals("UTF-8")) {
            add(Catalog.find(name));
        }
    }

    /** At build time, includes the standard charsets, and makes the lookup of another one an error. */
    static void includeStandard() {
        if (!BuildOptions.infersCharsets()) {
            includeAll();
            return;
        }
        for (Charset charset : Catalog.STANDARD) {
            add(charset);
        }
        String[] words = Words.of(Catalog.LINES, ' ');
        knownNames = new int[words.length];
        Arrays.setAll(knownNames, i -> words[i].hashCode());
        Arrays.sort(knownNames);
    }

    /** At build time, includes all charsets, or the standard ones and those of {@code -H:IncludeCharsets}. */
    static void includeAll() {
        String[] chosen = BuildOptions.charsets();
        for (Charset charset : Catalog.STANDARD) {
            add(charset);
        }
        for (String entry : chosen == null ? Words.of(Catalog.LINES, '\n') : chosen) {
            add(chosen == null ? Catalog.instance(Words.at(entry, '\t', 0)) : Catalog.find(entry));
        }
    }

    private static void add(Charset charset) {
        if (charset != null && !Arrays.asList(included).contains(charset)) {
            included = Arrays.copyOf(included, included.length + 1);
            included[included.length - 1] = charset;
        }
    }

    private static Charset find(String name) {
        if (name.equals("UTF-8")) {
            return UTF_8.INSTANCE;
        } else if (Builder.isBuilding()) {
            return Catalog.find(name);
        }
        Charset previous = latest;
        if (((Target_Charset) (Object) previous).isCalled(name)) {
            return previous;
        }
        for (Charset charset : included) {
            if (((Target_Charset) (Object) charset).isCalled(name)) {
                return latest = charset;
            }
        }
        if (OpenWorld.isOn()) {
            Charset found = Catalog.find(name);
            return found == null ? null : (latest = found);
        } else if (knownNames != null
                && Arrays.binarySearch(knownNames, LocaleUtils.toLowerString(name).hashCode()) >= 0) {
            throw Unsupported.without("The charset ".concat(name), "-H:+AddAllCharsets");
        }
        return null;
    }

    @TargetClass(Charset.class)
    static final class Target_Charset {
        @Alias
        private String name;

        @Alias
        private String[] aliases;

        @Alias
        private static native void checkName(String name);

        @Alias
        private static native Charset lookupViaProviders(String name);

        @Alias
        private static native Iterator<CharsetProvider> providers();

        @Alias
        private static native void put(Iterator<Charset> charsets, Map<String, Charset> map);

        @Substitute
        private static Charset lookup(String wanted) {
            if (wanted == null) {
                throw new IllegalArgumentException("Null charset name");
            }
            Charset found = find(wanted);
            found = found == null && HAS_PROVIDERS ? lookupViaProviders(wanted) : found;
            if (found == null) {
                checkName(wanted);
            }
            return found;
        }

        boolean isCalled(String wanted) {
            boolean matches = Words.equalsIgnoringAsciiCase(name, wanted);
            for (int i = 0; !matches && i < aliases.length; i++) {
                matches = Words.equalsIgnoringAsciiCase(aliases[i], wanted);
            }
            return matches;
        }

        @Substitute
        static SortedMap<String, Charset> availableCharsets() {
            Builder.requireBoot("lists the charsets");
            SortedMap<String, Charset> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            put(Arrays.asList(included).iterator(), all);
            if (OpenWorld.isOn()) {
                put(Catalog.carried().iterator(), all);
            }
            if (HAS_PROVIDERS) {
                providers().forEachRemaining(provider -> put(provider.charsets(), all));
            }
            return Collections.unmodifiableSortedMap(all);
        }
    }

    /**
     * Service loading finds this provider beside a program's own. It offers nothing, since its charsets are included
     * directly.
     */
    @Optional
    @TargetClass(className = "sun.nio.cs.ext.AbstractCharsetProvider")
    static final class Target_AbstractCharsetProvider {
        @Substitute
        Charset charsetForName(String name) {
            return null;
        }

        @Substitute
        Iterator<Charset> charsets() {
            return Collections.emptyIterator();
        }
    }

    @Optional
    @TargetClass(className = "sun.nio.cs.ext.ExtendedCharsets")
    static final class Target_ExtendedCharsets {
        /**
         * Not needed at run time, where only a coder makes a charset, and nothing asks that charset for its aliases.
         */
        @Alias
        @Reset
        private static Target_ExtendedCharsets instance;
    }

    @TargetClass(className = "sun.nio.cs.StandardCharsets")
    static final class Target_StandardCharsets {
        @Substitute
        private Charset lookup(String name) {
            return find(name);
        }
    }
}
