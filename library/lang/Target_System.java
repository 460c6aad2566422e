package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import rimage.rt.ArrayAccess;
import rimage.rt.Builder;
import rimage.rt.Imports;
import rimage.rt.annotate.BuildTimeOnly;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.RunDependent;
import rimage.rt.annotate.Stable;
import rimage.rt.platform.Platform;

/** Implements the native methods of {@code System}, and reads properties and the environment on demand. */
@TargetClass(System.class)
public final class Target_System {
    @Alias
    @RunDependent
    static InputStream in;

    @Alias
    @RunDependent
    static PrintStream out;

    @Alias
    @RunDependent
    static PrintStream err;

    @Alias
    public static InputStream initialIn;

    @Alias
    public static PrintStream initialErr;

    @Alias
    @Stable
    public static String lineSeparator;

    /** Null until the program changes a property or asks for all properties. */
    @Alias
    static Properties props;

    @Alias
    public static native void setJavaLangAccess();

    @Alias
    public static native PrintStream newPrintStream(OutputStream out, String encoding);

    @Alias
    private static native void checkKey(String key);

    @Substitute
    private static void registerNatives() {}

    @Substitute
    private static void setIn0(InputStream stream) {
        in = stream;
    }

    @Substitute
    private static void setOut0(PrintStream stream) {
        out = stream;
    }

    @Substitute
    private static void setErr0(PrintStream stream) {
        err = stream;
    }

    @Substitute
    static long currentTimeMillis() {
        return Math.floorDiv(Platform.wallClockNanos(), 1_000_000L);
    }

    @Substitute
    static long nanoTime() {
        return Platform.nanoTime();
    }

    @Substitute
    @ForceInline
    static void arraycopy(Object from, int fromIndex, Object to, int toIndex, int length) {
        ArrayAccess.copy(from, fromIndex, to, toIndex, length);
    }

    @Substitute
    static int identityHashCode(Object object) {
        return object == null ? 0 : Imports.identityHash(object);
    }

    /** The original reads the whole environment, so the builder could not tell which variable was wanted. */
    @Substitute
    @BuildTimeOnly
    static String getenv(String name) {
        Builder.requireBoot("reads the environment variable ".concat(name));
        return Builder.variable(name);
    }

    @Substitute
    @BuildTimeOnly
    static Map<String, String> getenv() {
        Builder.requireBoot("reads the environment");
        String[] pairs = Builder.environment();
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            variables.put(pairs[i], pairs[i + 1]);
        }
        return Collections.unmodifiableMap(variables);
    }

    @Substitute
    @ForceInline
    static String getProperty(String key) {
        return SystemProperties.dependsOnRun(key) ? propertyOfRun(key) : otherProperty(key);
    }

    @DontInline
    static String propertyOfRun(String key) {
        return props == null ? SystemProperties.withDefaultOfRun(key) : present(key);
    }

    @DontInline
    static String otherProperty(String key) {
        checkKey(key);
        return props == null ? SystemProperties.defined(key) : present(key);
    }

    private static String present(String key) {
        if (Builder.isBuilding()) {
            // The builder must learn that the property was read.
            Builder.property(key);
        }
        return props.getProperty(key);
    }

    @Substitute
    @ForceInline
    static String getProperty(String key, String fallback) {
        String value = getProperty(key);
        return value != null ? value : fallback;
    }

    @Substitute
    static Properties getProperties() {
        if (props == null) {
            Properties initial = SystemProperties.allInitial();
            synchronized (SystemProperties.class) {
                props = props == null ? initial : props;
            }
        }
        return props;
    }

    @Substitute
    static void setProperties(Properties properties) {
        Builder.requireBoot("sets the system properties");
        if (properties != null) {
            BuiltInProperties.checkAll(properties);
        }
        props = properties;
    }

    @Substitute
    static String setProperty(String key, String value) {
        checkKey(key);
        return (String) getProperties().setProperty(key, value);
    }

    @Substitute
    static String clearProperty(String key) {
        checkKey(key);
        return (String) getProperties().remove(key);
    }
}
