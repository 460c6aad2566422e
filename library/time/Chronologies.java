package rimage.rt.time;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.IOException;
import java.time.chrono.Chronology;
import java.time.chrono.HijrahChronology;
import java.util.Properties;

/** Substitutions for the calendars whose data the JDK would look for under {@code java.home}. */
final class Chronologies {
    private Chronologies() {}

    @TargetClass(className = "java.time.chrono.AbstractChronology")
    static final class Target_AbstractChronology {
        @Alias
        static native Chronology registerChrono(Chronology chronology, String id);
    }

    /** The Umm al-Qura calendar, without the search for other variants. */
    @TargetClass(HijrahChronology.class)
    static final class Target_HijrahChronology {
        @Alias
        static Target_HijrahChronology INSTANCE;

        @Alias
        private Target_HijrahChronology(String id, String calendarType) {}

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            INSTANCE = new Target_HijrahChronology("Hijrah-umalqura", "islamic-umalqura");
            Target_AbstractChronology.registerChrono((HijrahChronology) (Object) INSTANCE, "Hijrah");
            Target_AbstractChronology.registerChrono((HijrahChronology) (Object) INSTANCE, "islamic");
        }

        @Substitute
        private static Properties readConfigProperties(String id, String calendarType) throws IOException {
            Properties properties = new Properties();
            properties.load(HijrahChronology.class.getResourceAsStream(
                    "hijrah-config-Hijrah-umalqura_islamic-umalqura.properties"));
            return properties;
        }
    }
}
