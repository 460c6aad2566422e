package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import rimage.rt.BuildOptions;
import rimage.rt.Builder;
import rimage.rt.Launcher;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.platform.Platform;

/**
 * Computes the system properties that a run starts with. {@code -D} at run time overrides {@code -D} at build time,
 * which overrides the defaults. Each value is computed on demand, and the {@code Properties} object is made only if the
 * program needs it.
 */
public final class SystemProperties {
    private static final String IMAGE_CODE = "org.graalvm.nativeimage.imagecode";
    private static final String COMMAND = "sun.java.command";
    private static final String CLASS_PATH = "java.class.path";
    private static final boolean SHOWS_CLASS_PATH = BuildOptions.showsClassPath();

    /** The main class, the jar's name or the module, as {@code java} would have been given it. */
    private static final String STARTED = BuildOptions.started();

    /** Alternating keys and values that are the same for every run of an image. */
    private static final String[] CONSTANTS = constants();

    /** Alternating keys and values that the build defined for every run. The builder sets this field. */
    private static String[] given;

    /** The run's command-line options, or null. */
    private static String[] options;

    private SystemProperties() {}

    private static String[] constants() {
        Map<String, String> values = new HashMap<>();
        Target_VersionProps.init(values);
        Platform.current().addConstantProperties(values);
        values.put("os.arch", BuildOptions.arch());
        values.put("java.vm.name", "rimage");
        values.put("java.vm.vendor", "rimage");
        values.put("java.vm.info", "ahead-of-time");
        values.put("java.vm.version", values.get("java.runtime.version"));
        values.put("java.vm.specification.name", "Java Virtual Machine Specification");
        values.put("java.vm.specification.vendor", values.get("java.specification.vendor"));
        values.put("java.vm.specification.version", values.get("java.specification.version"));
        values.put(IMAGE_CODE, "runtime");
        values.put("org.graalvm.nativeimage.kind", "executable");
        if (!SHOWS_CLASS_PATH) {
            values.put(CLASS_PATH, "");
        }
        values.put("sun.arch.data.model", "64");
        values.put("sun.cpu.endian", "little");
        values.put("sun.io.unicode.encoding", "UnicodeLittle");
        values.put("jdk.debug", "release");
        for (String kind : new String[] {"file", "native", "stdin", "stdout", "stderr", "sun.jnu"}) {
            values.put(kind.concat(".encoding"), "UTF-8");
        }

        String[] pairs = new String[values.size() * 2];
        int next = 0;
        for (Map.Entry<String, String> entry : values.entrySet()) {
            pairs[next++] = entry.getKey();
            pairs[next++] = entry.getValue();
        }
        return pairs;
    }

    /** Stores the run's options. Prints an error and returns false if an option would change a built-in property. */
    public static boolean define(String[] runOptions) {
        options = runOptions;
        return BuiltInProperties.acceptOptions();
    }

    /**
     * Whether the property's default is known only at run time. The compiler folds this call for a constant key, and so
     * leaves the code for those defaults out of a program that needs none of them.
     */
    static boolean dependsOnRun(String key) {
        return key != null && (Platform.isPropertyOfTheRun(key) || key.equals(COMMAND) || isShownClassPath(key));
    }

    @ForceInline
    private static boolean isShownClassPath(String key) {
        return SHOWS_CLASS_PATH && key.equals(CLASS_PATH);
    }

    /** The value at the start of the run, which {@code System.setProperty} does not change. */
    @ForceInline
    public static String initial(String key) {
        return dependsOnRun(key) ? withDefaultOfRun(key) : defined(key);
    }

    @DontInline
    static String withDefaultOfRun(String key) {
        String value = defined(key);
        return value != null || Builder.isBuilding() ? value : ofTheRun(key);
    }

    /** Like {@link #initial}, for a property of the default locale. */
    public static String ofLocale(String key) {
        String value = defined(key);
        return value != null || Builder.isBuilding() ? value : Platform.current().localeProperty(key);
    }

    /** Returns the value that the run or the build has defined, or else the constant default. */
    @DontInline
    static String defined(String key) {
        if (Builder.isBuilding()) {
            if (dependsOnRun(key)) {
                Builder.requireBoot("reads the system property ".concat(key));
            }
            String value = Builder.property(key);
            return value != null ? value : isShownClassPath(key) ? "" : constant(key);
        }
        String value = fromOptions(key);
        value = value != null ? value : find(given, key);
        return value != null ? value : constant(key);
    }

    /** Returns the default of a property that is known only at run time, or null. */
    public static String ofTheRun(String key) {
        if (isShownClassPath(key)) {
            return Platform.current().executableFolder();
        } else if (!key.equals(COMMAND)) {
            return Platform.current().property(key);
        }
        String[] words = Launcher.programAndArguments();
        String command = STARTED;
        for (int i = 1; i < words.length; i++) {
            command = command + " " + words[i];
        }
        return command;
    }

    public static Properties allInitial() {
        Builder.requireBoot("reads the system properties");
        Properties all = new Properties();
        for (String key : Platform.PROPERTIES_OF_THE_RUN) {
            String value = Builder.isBuilding() ? initial(key) : Platform.current().property(key);
            if (value != null) {
                all.put(key, value);
            }
        }
        all.put(COMMAND, initial(COMMAND));
        if (SHOWS_CLASS_PATH) {
            all.put(CLASS_PATH, initial(CLASS_PATH));
        }
        for (String[] pairs : new String[][] {CONSTANTS, Builder.isBuilding() ? Builder.properties() : given}) {
            for (int i = 0; i < pairs.length; i += 2) {
                all.put(pairs[i], pairs[i + 1]);
            }
        }
        if (Builder.isBuilding()) {
            all.put(IMAGE_CODE, initial(IMAGE_CODE));
        }
        for (int i = 0; options != null && i < options.length; i++) {
            if (options[i].startsWith("-D")) {
                int equals = options[i].indexOf('=');
                String key = options[i].substring(2, equals < 0 ? options[i].length() : equals);
                all.put(key, fromOptions(key));
            }
        }
        return all;
    }

    /** Whether an option of the run or of the build defines the property. */
    public static boolean isGiven(String key) {
        return fromOptions(key) != null || find(given, key) != null;
    }

    /** Returns the default that is the same for every run, or null. */
    public static String constant(String key) {
        return find(CONSTANTS, key);
    }

    /**
     * Returns the value of the last {@code -D} option for the key, or null. {@code -Dkey} alone gives the empty string.
     */
    @DontInline
    static String fromOptions(String key) {
        int end = 2 + key.length();
        for (int i = options == null ? -1 : options.length - 1; i >= 0; i--) {
            String option = options[i];
            int equals = option.indexOf('=');
            int keyEnd = equals < 0 ? option.length() : equals;
            if (keyEnd == end && option.startsWith("-D") && option.startsWith(key, 2)) {
                return equals < 0 ? "" : option.substring(end + 1);
            }
        }
        return null;
    }

    @DontInline
    static String find(String[] pairs, String key) {
        for (int i = 0; i < pairs.length; i += 2) {
            if (pairs[i].equals(key)) {
                return pairs[i + 1];
            }
        }
        return null;
    }
}

@TargetClass(className = "java.lang.VersionProps")
final class Target_VersionProps {
    @Alias
    static native void init(Map<String, String> properties);
}

/**
 * The JDK caches these properties when it starts, which for an image is at build time. The substitutes read the run's
 * values.
 */
@TargetClass(className = "jdk.internal.util.StaticProperty")
final class Target_StaticProperty {
    @Substitute
    @TargetElement(name = "<clinit>")
    private static void initialize() {}

    @Substitute
    static String javaHome() {
        throw Unsupported.feature("Reading the JDK's own files (java.home)");
    }

    @Substitute
    static String userHome() {
        return SystemProperties.initial("user.home");
    }

    @Substitute
    static String userDir() {
        return SystemProperties.initial("user.dir");
    }

    @Substitute
    static String userName() {
        return SystemProperties.initial("user.name");
    }

    @Substitute
    static String javaLibraryPath() {
        return SystemProperties.initial("java.library.path");
    }

    @Substitute
    static String javaIoTmpDir() {
        return SystemProperties.initial("java.io.tmpdir");
    }

    @Substitute
    static String sunBootLibraryPath() {
        return "";
    }

    @Substitute
    static String jdkSerialFilter() {
        return SystemProperties.initial("jdk.serialFilter");
    }

    @Substitute
    static String jdkSerialFilterFactory() {
        return SystemProperties.initial("jdk.serialFilterFactory");
    }

    @Substitute
    static String nativeEncoding() {
        return "UTF-8";
    }

    @Substitute
    static String fileEncoding() {
        return SystemProperties.initial("file.encoding");
    }

    @Substitute
    static String javaPropertiesDate() {
        return SystemProperties.initial("java.properties.date");
    }

    @Substitute
    static String jnuEncoding() {
        return "UTF-8";
    }

    @Substitute
    static String javaLocaleUseOldISOCodes() {
        return Objects.requireNonNullElse(SystemProperties.initial("java.locale.useOldISOCodes"), "");
    }

    @Substitute
    static String osName() {
        return Platform.current().osName;
    }

    @Substitute
    static String osArch() {
        return SystemProperties.constant("os.arch");
    }

    @Substitute
    static String osVersion() {
        return SystemProperties.initial("os.version");
    }
}
