package rimage.rt.logging;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ResourceBundle;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Original;

/**
 * The logger of the JDK's own classes in a program that uses no logging. It prints {@code INFO} and above to standard
 * error.
 */
final class PlainLogger implements System.Logger {
    private final String name;

    private PlainLogger(String name) {
        if (System.getProperty("java.util.logging.config.file") != null
                || System.getProperty("java.util.logging.config.class") != null) {
            throw Unsupported.without("A logging configuration for the JDK's own classes", "-H:+AddLogging");
        }
        Builder.requireBoot("makes a logger");
        this.name = name;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean isLoggable(Level level) {
        return level != Level.OFF && level.getSeverity() >= Level.INFO.getSeverity();
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
        if (isLoggable(level)) {
            System.err.println((level == Level.ERROR ? "SEVERE" : level.getName()) + ": " + message);
            if (thrown != null) {
                thrown.printStackTrace();
            }
        }
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String format, Object... arguments) {
        if (isLoggable(level)) {
            String message = String.valueOf(format);
            for (int i = 0; arguments != null && i < arguments.length; i++) {
                message = message.replace("{" + i + "}", String.valueOf(arguments[i]));
            }
            log(level, bundle, message, (Throwable) null);
        }
    }

    @TargetClass(className = "jdk.internal.logger.LazyLoggers")
    static final class Target_LazyLoggers {
        @Original("getLogger")
        private static native System.Logger findLogger(String name, Module module);

        @Original("getLazyLogger")
        private static native System.Logger findLazyLogger(String name, Module module);

        @Substitute
        static System.Logger getLogger(String name, Module module) {
            return Parts.logging ? findLogger(name, module) : new PlainLogger(name);
        }

        @Substitute
        static System.Logger getLazyLogger(String name, Module module) {
            return Parts.logging ? findLazyLogger(name, module) : new PlainLogger(name);
        }
    }
}
