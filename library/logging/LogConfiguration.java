package rimage.rt.logging;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiFunction;
import java.util.function.Function;
import rimage.rt.JdkFiles;
import rimage.rt.annotate.Optional;

/** Reads the default logging configuration from the image, which has no {@code java.home}. */
final class LogConfiguration {
    private LogConfiguration() {}

    private interface Default {
        byte[] FILE = JdkFiles.properties("conf/logging.properties");
    }

    @Optional
    @TargetClass(className = "java.util.logging.LogManager")
    static final class Target_LogManager {
        @Alias
        native void readConfiguration(InputStream in) throws IOException;

        @Alias
        native void updateConfiguration(InputStream in, Function<String, BiFunction<String, String, String>> mapper)
                throws IOException;

        private static InputStream openConfiguration() throws IOException {
            String file = System.getProperty("java.util.logging.config.file");
            return file == null ? JdkFiles.open(Default.FILE) : new FileInputStream(file);
        }

        @Substitute
        void readConfiguration() throws IOException {
            String className = System.getProperty("java.util.logging.config.class");
            try {
                if (className != null) {
                    Class.forName(className, true, ClassLoader.getSystemClassLoader()).getConstructor().newInstance();
                    return;
                }
            } catch (ReflectiveOperationException failure) {
                System.err.println("Logging configuration class \"" + className + "\" failed");
                System.err.println(failure);
            }
            try (InputStream in = openConfiguration()) {
                readConfiguration(in);
            }
        }

        @Substitute
        void updateConfiguration(Function<String, BiFunction<String, String, String>> mapper) throws IOException {
            try (InputStream in = openConfiguration()) {
                updateConfiguration(in, mapper);
            }
        }
    }
}
