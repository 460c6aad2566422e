package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import rimage.rt.Builder;
import rimage.rt.UnsupportedFeatureError;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.RunDependent;

/**
 * Guards the system properties that class initializers have read at build time. Their effect is fixed in the image, so
 * a run must not silently give such a property another value. The builder sets the tables after the analysis.
 */
final class BuiltInProperties {
    @RunDependent
    private static String[] keys;

    /**
     * Alternating keys and the values that were read. A key that is absent here had its constant default, or no value.
     */
    @RunDependent
    private static String[] values;

    /** The keys whose build-time value is kept out of the image, and so cannot be compared. */
    @RunDependent
    private static String[] withheld;

    /**
     * The keys that a JVM might read only after {@code main} has set them. Setting a key of the first list is an error.
     * The second list only gets a warning, since libraries that ask for build-time initialization set such properties
     * themselves.
     */
    @RunDependent
    private static String[] refusedLater, ignoredLater;

    private BuiltInProperties() {}

    /** Prints an error and returns false if a command-line option contradicts a built-in property. */
    @DontInline
    static boolean acceptOptions() {
        for (String key : keys) {
            String value = SystemProperties.fromOptions(key);
            // The JDK still takes the old names of the streams' encodings.
            if (value == null && (key.equals("stdout.encoding") || key.equals("stderr.encoding"))) {
                value = SystemProperties.fromOptions("sun." + key);
            }
            if (value != null && has(withheld, key)) {
                warn(key);
            } else if (value != null && !isBuiltIn(key, value)) {
                System.err.println("Error: " + refusal(key, value) + ".");
                return false;
            }
        }
        return true;
    }

    /** Throws or warns if the program is about to give a built-in property another value. */
    static void check(Object name, Object setting) {
        if (Builder.isBuilding() || !(name instanceof String key) || !(setting instanceof String value)) {
            return;
        }
        boolean isRefused = has(refusedLater, key);
        if ((isRefused || has(ignoredLater, key)) && !isBuiltIn(key, value)) {
            if (isRefused && !has(withheld, key)) {
                throw new UnsupportedFeatureError(refusal(key, value));
            }
            warn(key);
        }
    }

    /** Checks the settings that differ from the current system properties. */
    static void checkAll(Map<?, ?> settings) {
        for (int i = 0; !Builder.isBuilding() && i < keys.length; i++) {
            Object value = settings.get(keys[i]);
            if (value != null && !value.equals(System.getProperty(keys[i]))) {
                check(keys[i], value);
            }
        }
    }

    private static boolean isBuiltIn(String key, String value) {
        String built = SystemProperties.find(values, key);
        built = built == null ? SystemProperties.constant(key) : built;
        // Scripts spell the default encoding in several ways.
        boolean isUtf8 = value.equals("utf-8") || value.equals("UTF8") || value.equals("utf8")
                || value.equals("COMPAT");
        return value.equals(built) || isUtf8 && "UTF-8".equals(built);
    }

    private static String refusal(String key, String value) {
        return "this image has " + key + " built in. To change it, pass -D" + key + "=" + value + " to rimage build";
    }

    @DontInline
    private static void warn(String key) {
        System.err.println("Warning: a class that was initialized at build time has already read " + key + ".");
    }

    private static boolean has(String[] list, String key) {
        for (String listed : list) {
            if (listed.equals(key)) {
                return true;
            }
        }
        return false;
    }

    /** Intercepts changes to the system properties. {@code setProperty} and {@code load} both call {@code put}. */
    @TargetClass(Properties.class)
    static final class Target_Properties {
        @Alias
        private ConcurrentHashMap<Object, Object> map;

        private boolean isOfSystem() {
            return !Builder.isBuilding() && (Object) this == Target_System.props;
        }

        @Substitute
        synchronized Object put(Object key, Object value) {
            if (isOfSystem()) {
                check(key, value);
            }
            return map.put(key, value);
        }

        @Substitute
        synchronized Object putIfAbsent(Object key, Object value) {
            if (isOfSystem() && !map.containsKey(key)) {
                check(key, value);
            }
            return map.putIfAbsent(key, value);
        }

        @Substitute
        synchronized void putAll(Map<?, ?> settings) {
            if (isOfSystem()) {
                for (Map.Entry<?, ?> entry : settings.entrySet()) {
                    check(entry.getKey(), entry.getValue());
                }
            }
            map.putAll(settings);
        }
    }
}
