package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.HashMap;
import java.util.Map;
import rimage.rt.BuildOptions;
import rimage.rt.Unsupported;

/**
 * The build's options have decided which {@code assert} statements the image holds. A class loader of the JDK accepts a
 * request that agrees with them, and refuses any other.
 */
public final class Assertions {
    /** In their short spelling, such as {@code ea da:com.acme...}. */
    private static final String[] OPTIONS = BuildOptions.assertions();

    private Assertions() {}

    public static void requireDefault(boolean enabled) {
        require(option(""), enabled, "");
    }

    /** Null is the unnamed package. */
    public static void requireOfPackage(String name, boolean enabled) {
        String spelled = name == null ? "" : name;
        require(nearestOption(spelled), enabled, ":" + spelled + "...");
    }

    public static void requireOfClass(String name, boolean enabled) {
        String own = option(":" + name);
        require(own != null ? own : nearestOption(outer(String.valueOf(name))), enabled, ":" + name);
    }

    public static void requireNone() {
        for (String given : OPTIONS) {
            String subject = given.substring("ea".length());
            require(option(subject), false, subject);
        }
    }

    /** The last option that ends in exactly this subject, or null. */
    private static String option(String subject) {
        String found = null;
        for (String given : OPTIONS) {
            found = given.equals("ea" + subject) || given.equals("da" + subject) ? given : found;
        }
        return found;
    }

    private static String nearestOption(String packageName) {
        String found = option(":" + packageName + "...");
        return found != null ? found : packageName.indexOf('.') < 0 ? option("") : nearestOption(outer(packageName));
    }

    private static String outer(String name) {
        return name.substring(0, Math.max(name.lastIndexOf('.'), 0));
    }

    private static void require(String deciding, boolean enabled, String subject) {
        if (enabled != (deciding != null && deciding.startsWith("e"))) {
            throw Unsupported.without((enabled ? "Enabling" : "Disabling") + " assertions at run time", (enabled ? "-ea" : "-da") + subject);
        }
    }

    /** A loader of the program's own defines no class, so what it is told concerns none. */
    @TargetClass(ClassLoader.class)
    static final class Target_ClassLoader {
        @Alias
        private Map<String, Boolean> classAssertionStatus, packageAssertionStatus;

        @Substitute
        private void initializeJavaAssertionMaps() {
            classAssertionStatus = new HashMap<>();
            packageAssertionStatus = new HashMap<>();
        }
    }
}
