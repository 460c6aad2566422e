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
 * The properties that initializers have read at build time. A run cannot change what they did, so it may not give such
 * a property another value unnoticed. The builder sets the tables, after the analysis.
 */
final class BuiltInProperties {
    @RunDependent
    private static String[] keys;

    /** Keys and the values that were read. Another key had the value that it has in every image, or none. */
    @RunDependent
    private static String[] values;

    /** The keys whose value was for the build alone, and is not in the image to compare with. */
    @RunDependent
    private static String[] withheld;

    /**
     * The keys that a JVM might read after {@code main} has set them. Setting one of the first kind is an error. The
     * second kind gets a warning, since the libraries that choose build time set such properties themselves.
     */
    @RunDependent
    private static String[] refusedLater, ignoredLater;

    private BuiltInProperties() {}

    /** False, after a message, if an option of the run contradicts one. */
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

    /** For a property that the program is about to set. */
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

    /** Checks those that differ from the present ones. */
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
        boolean isUtf8 = value.equals("utf-8") || value.equals("UTF8") || value.equals("utf8") || value.equals("COMPAT");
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

    /** {@code setProperty} and {@code load} end in {@code put}. */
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
