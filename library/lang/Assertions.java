package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.HashMap;
import java.util.Map;
import rimage.rt.BuildOptions;
import rimage.rt.Unsupported;

/**
 * Handles requests to change the assertion status at run time. The build's options have already decided which
 * {@code assert} statements the image holds, so the JDK's class loaders accept a request that agrees with those options
 * and reject any other.
 */
public final class Assertions {
    /** The build's assertion options in their short spelling, such as {@code ea} and {@code da:com.acme...}. */
    private static final String[] OPTIONS = BuildOptions.assertions();

    private Assertions() {}

    public static void requireDefault(boolean enabled) {
        require(option(""), enabled, "");
    }

    /** A null name means the unnamed package. */
    public static void requireOfPackage(String name, boolean enabled) {
        String spelled = name == null ? "" : name;
        require(nearestOption(spelled), enabled, ":" + spelled + "...");
    }

    public static void requireOfClass(String name, boolean enabled) {
        require(optionOfClass(name), enabled, ":" + name);
    }

    /** The status of a class that an open image has defined. */
    public static boolean areEnabled(Class<?> type) {
        Target_ClassLoader loader = (Target_ClassLoader) (Object) type.getClassLoader();
        if (loader != null && loader.classAssertionStatus != null) {
            return loader.desiredAssertionStatus(type.getName());
        }
        String deciding = optionOfClass(type.getName());
        return loader != null && deciding != null && deciding.startsWith("e");
    }

    private static String optionOfClass(String name) {
        String own = option(":" + name);
        return own != null ? own : nearestOption(outer(String.valueOf(name)));
    }

    public static void requireNone() {
        for (String given : OPTIONS) {
            String subject = given.substring("ea".length());
            require(option(subject), false, subject);
        }
    }

    /** Returns the last option that has exactly this subject, such as {@code :com.acme...}, or null. */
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
            throw Unsupported.without((enabled ? "Enabling" : "Disabling") + " assertions at run time",
                    (enabled ? "-ea" : "-da") + subject);
        }
    }

    /** The settings of the program's own class loaders are accepted, and apply to the classes that they define. */
    @TargetClass(ClassLoader.class)
    static final class Target_ClassLoader {
        @Alias
        Map<String, Boolean> classAssertionStatus, packageAssertionStatus;

        @Alias
        native boolean desiredAssertionStatus(String className);

        @Substitute
        private void initializeJavaAssertionMaps() {
            classAssertionStatus = new HashMap<>();
            packageAssertionStatus = new HashMap<>();
        }
    }
}
