package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.net.URL;
import java.security.Provider;
import java.security.Security;
import java.util.Objects;
import java.util.Properties;
import javax.crypto.Cipher;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import sun.net.www.ParseUtil;
import sun.security.util.PropertyExpander;

/**
 * Embeds the JDK's {@code java.security} file, and replaces its policy on key sizes, which would be read from
 * {@code java.home}.
 */
final class Policies {
    private static final String[] SETTINGS = Builder.securitySettings();
    private static final String IN_EXCEPTIONS_KEY = "jdk.includeInExceptions";
    private static final String IN_EXCEPTIONS = load(new Properties()).getProperty(IN_EXCEPTIONS_KEY, "");

    private Policies() {}

    static Properties load(Properties properties) {
        for (int i = 0; i < SETTINGS.length; i += 2) {
            properties.put(SETTINGS[i], SETTINGS[i + 1]);
        }
        return properties;
    }

    @TargetClass(Security.class)
    static final class Target_Security {
        @Alias
        static Properties props;
    }

    @TargetClass(className = "java.security.Security$SecPropLoader$LoadingMode")
    static final class Target_LoadingMode {}

    @TargetClass(value = Security.class, innerClass = "SecPropLoader")
    static final class Target_SecPropLoader {
        @Substitute
        private static void loadMaster() {
            load(Target_Security.props);
        }

        @Alias
        private static native Exception loadExtraFromPath(String file, Target_LoadingMode mode) throws Exception;

        /**
         * The original would pull every URL protocol and file system into each program that reads a security property.
         */
        @Substitute
        private static void loadExtraHelper(String location, Target_LoadingMode mode) throws Exception {
            String file = PropertyExpander.expand(location);
            if (file.startsWith("file:")) {
                file = ParseUtil.decode(file.substring("file:".length()));
            } else if (file.contains("://")) {
                throw Unsupported.feature("Reading security properties from a URL that is not a file's");
            }
            Exception failure = loadExtraFromPath(file, mode);
            if (failure != null) {
                throw failure;
            }
        }
    }

    @TargetClass(className = "sun.security.util.SecurityProperties")
    static final class Target_SecurityProperties {
        /**
         * Exceptions call this to learn how much detail they may give. The original would pull in the security
         * properties.
         */
        @Substitute
        static boolean includedInExceptions(String kind) {
            for (String word : Words.of(System.getProperty(IN_EXCEPTIONS_KEY, IN_EXCEPTIONS), ',')) {
                if (word.trim().equalsIgnoreCase(kind)) {
                    return true;
                }
            }
            return false;
        }
    }

    @TargetClass(className = "javax.crypto.JceSecurity")
    static final class Target_JceSecurity {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            String policy = Objects.requireNonNullElse(Security.getProperty("crypto.policy"), "unlimited");
            if (!policy.equals("unlimited")) {
                throw Unsupported.feature("The crypto.policy \"" + policy + "\"");
            }
        }

        @Substitute
        static boolean isRestricted() {
            return false;
        }

        /** The original also accepts any provider, but first searches for its jar. */
        @Substitute
        static Exception getVerificationResult(Provider provider) {
            return null;
        }
    }

    @TargetClass(className = "javax.crypto.JceSecurityManager")
    static final class Target_JceSecurityManager {
        /** OpenJDK lets any class extend {@code Cipher}, so the check can be skipped. */
        @Substitute
        boolean isCallerTrusted(Class<?> caller, Provider provider) {
            return true;
        }
    }

    @TargetClass(className = "javax.crypto.CryptoPermission")
    static class Target_CryptoPermission {}

    @TargetClass(className = "javax.crypto.CryptoAllPermission")
    static final class Target_CryptoAllPermission extends Target_CryptoPermission {
        @Alias
        static Target_CryptoAllPermission INSTANCE;
    }

    @TargetClass(Cipher.class)
    static final class Target_Cipher {
        @Alias
        private static native String[] tokenizeTransformation(String transformation);

        @Substitute
        private static Target_CryptoPermission getConfiguredPermission(String transformation) {
            tokenizeTransformation(Objects.requireNonNull(transformation));
            return Target_CryptoAllPermission.INSTANCE;
        }
    }
}
