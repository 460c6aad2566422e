package rimage.rt.time;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.time.chrono.Chronology;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;
import rimage.rt.Builder;

/**
 * Makes the constants of {@code DateTimeFormatter} resolve the default locale on first use. The class can then be
 * initialized at build time, and the image heap can hold formatters.
 */
final class StandardFormatters {
    /** A marker for the run's default locale. It equals no locale that a program would name. */
    private static final Locale OF_THE_RUN = Locale.of("", "", "of the run");

    private static Locale resolved;

    private StandardFormatters() {}

    @TargetClass(DateTimeFormatterBuilder.class)
    static final class Target_DateTimeFormatterBuilder {
        @Alias
        private native DateTimeFormatter toFormatter(Locale locale, ResolverStyle style, Chronology chronology);

        @Substitute
        DateTimeFormatter toFormatter(ResolverStyle style, Chronology chronology) {
            // RFC_1123_DATE_TIME is the last constant that the class initializer makes.
            boolean isConstant = Builder.isBuilding() && DateTimeFormatter.RFC_1123_DATE_TIME == null;
            return toFormatter(isConstant ? OF_THE_RUN : Locale.getDefault(Locale.Category.FORMAT), style, chronology);
        }
    }

    @TargetClass(DateTimeFormatter.class)
    static final class Target_DateTimeFormatter {
        @Alias
        private Locale locale;

        @Substitute
        public Locale getLocale() {
            if (locale != OF_THE_RUN) {
                return locale;
            }
            Locale known = resolved;
            return known != null ? known : (resolved = Locale.getDefault(Locale.Category.FORMAT));
        }
    }
}
