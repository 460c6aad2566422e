package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.chrono.Chronology;
import java.time.chrono.HijrahChronology;
import java.util.Currency;
import java.util.List;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.function.Function;
import rimage.rt.JdkFiles;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Optional;

/** The classes that would look for their settings under {@code java.home}. */
final class Settings {
    private Settings() {}

    private interface Logging {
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
            return file == null ? JdkFiles.open(Logging.FILE) : new FileInputStream(file);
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

    private interface Xml {
        byte[] FILE = JdkFiles.properties("conf/jaxp.properties");
    }

    @Optional
    @TargetClass(className = "jdk.xml.internal.JdkXmlConfig")
    static final class Target_JdkXmlConfig {
        @Alias
        private Properties jaxpConfig;

        @Alias
        private native boolean loadProperties(String file);

        @Substitute
        private void loadConfig(boolean isStax) throws IOException {
            jaxpConfig.load(JdkFiles.open(Xml.FILE));
            String file = System.getProperty("java.xml.config.file");
            if (file != null) {
                loadProperties(file);
            }
        }
    }

    @TargetClass(Currency.class)
    static final class Target_Currency {
        @Alias
        static int formatVersion, dataVersion;

        @Alias
        static int[] mainTable;

        @Alias
        static List<?> specialCasesList, otherCurrenciesList;

        @Alias
        private static native int[] readIntArray(DataInputStream in, int count) throws IOException;

        @Alias
        private static native List<?> readSpecialCases(DataInputStream in, int count) throws IOException;

        @Alias
        private static native List<?> readOtherCurrencies(DataInputStream in, int count) throws IOException;

        /** Runs at build time, and reads no file of corrections. */
        @Substitute
        private static void initStatic() throws IOException {
            if (System.getProperty("java.util.currency.data") != null) {
                throw Unsupported.feature("The property java.util.currency.data");
            }
            DataInputStream in = new DataInputStream(Currency.class.getResourceAsStream("currency.data"));
            in.skipNBytes(Integer.BYTES);
            formatVersion = in.readInt();
            dataVersion = in.readInt();
            mainTable = readIntArray(in, 26 * 26);
            specialCasesList = readSpecialCases(in, in.readInt());
            otherCurrenciesList = readOtherCurrencies(in, in.readInt());
        }
    }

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
