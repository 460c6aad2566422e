package rimage.rt.xml;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.util.Properties;
import rimage.rt.JdkFiles;
import rimage.rt.annotate.Optional;

/** Reads the default XML configuration from the image, which has no {@code java.home}. */
final class XmlConfiguration {
    private XmlConfiguration() {}

    private interface Default {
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
            jaxpConfig.load(JdkFiles.open(Default.FILE));
            String file = System.getProperty("java.xml.config.file");
            if (file != null) {
                loadProperties(file);
            }
        }
    }
}
