package rimage.rt.time;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.time.ZoneOffset;
import java.time.zone.ZoneRulesProvider;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.platform.Platform;

/**
 * The JDK's time zone database, embedded once for both {@code java.time} and {@code java.util}. Each decodes it at run
 * time, as on a JVM.
 */
final class TimeZones {
    private static final byte[] DATABASE = Builder.jdkFile("lib/tzdb.dat");
    private static final boolean HAS_PROVIDERS = Builder.hasService("java.time.zone.ZoneRulesProvider");
    /**
     * This property is unsupported. It names a class, and the lookup would add the table of classes to every program
     * that uses a time zone.
     */
    private static final String DEFAULT_PROVIDER = "java.time.zone.DefaultZoneRulesProvider";

    private TimeZones() {}

    static DataInputStream open() {
        Builder.requireBoot("decodes the time zone database");
        return new DataInputStream(new ByteArrayInputStream(DATABASE));
    }

    @TargetClass(ZoneRulesProvider.class)
    static final class Target_ZoneRulesProvider {
        @Alias
        private static CopyOnWriteArrayList<ZoneRulesProvider> PROVIDERS;

        @Alias
        private static ConcurrentMap<String, ZoneRulesProvider> ZONES;

        /** Searches for other providers only if the class path has one. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            if (System.getProperty(DEFAULT_PROVIDER) != null) {
                throw Unsupported.feature("The property " + DEFAULT_PROVIDER);
            }
            PROVIDERS = new CopyOnWriteArrayList<>();
            ZONES = new ConcurrentHashMap<>(1024);
            ZoneRulesProvider.registerProvider((ZoneRulesProvider) (Object) new Target_TzdbZoneRulesProvider());
            if (HAS_PROVIDERS) {
                ServiceLoader.load(ZoneRulesProvider.class, ClassLoader.getSystemClassLoader())
                        .forEach(ZoneRulesProvider::registerProvider);
            }
        }
    }

    @TargetClass(className = "java.time.zone.TzdbZoneRulesProvider")
    static final class Target_TzdbZoneRulesProvider {
        @Alias
        private Map<String, Object> regionToRules;

        @Substitute
        Target_TzdbZoneRulesProvider() {
            regionToRules = new ConcurrentHashMap<>(1024);
            load(open());
        }

        @Alias
        private native void load(DataInputStream in);
    }

    @TargetClass(className = "sun.util.calendar.ZoneInfoFile")
    static final class Target_ZoneInfoFile {
        @Alias
        private static native void load(DataInputStream in);

        @Substitute
        private static void loadTZDB() {
            load(open());
        }
    }

    @TargetClass(TimeZone.class)
    static final class Target_TimeZone {
        @Alias
        private static TimeZone defaultTimeZone;

        @Alias
        private static native TimeZone getTimeZone(String id, boolean fallBackToGmt);

        /** A zone name that the database lacks gives a zone with the machine's current offset. */
        @Substitute
        private static TimeZone setDefaultZone() {
            String id = System.getProperty("user.timezone", "");
            id = id.isEmpty() ? Platform.current().timeZone() : id;
            TimeZone zone = getTimeZone(id, false);
            if (zone == null) {
                int minutes = Platform.current().timeZoneOffset() / 60;
                id = minutes == 0 ? "GMT" : "GMT" + ZoneOffset.ofTotalSeconds(minutes * 60);
                zone = getTimeZone(id, true);
            }
            System.setProperty("user.timezone", id);
            return defaultTimeZone = zone;
        }
    }
}
