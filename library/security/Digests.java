package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.security.MessageDigest;
import java.security.MessageDigestSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.util.Objects;
import java.util.Properties;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import rimage.rt.annotate.Original;

/**
 * Provides the SUN provider's message digests directly to a program that neither reads nor changes the list of
 * providers, which keeps that list out of the image.
 */
final class Digests {
    private static final String DISABLED = "jdk.crypto.disabledAlgorithms";
    /** Whether the JDK's {@code java.security} file leaves every digest to SUN. */
    private static final boolean IS_SUN_FIRST;
    /** For each digest, its names and an unused instance to clone. */
    private static final String[][] NAMES;
    private static final MessageDigestSpi[] PROTOTYPES;

    static {
        Properties settings = Policies.load(new Properties());
        IS_SUN_FIRST = "SUN".equals(settings.getProperty("security.provider.1"))
                && settings.getProperty("jdk.security.provider.preferred", "").isBlank()
                && settings.getProperty(DISABLED, "").isBlank();
        String[] lines = Words.of(Builder.jdkText("Services", "digests"), '\n');
        NAMES = new String[lines.length][];
        PROTOTYPES = new MessageDigestSpi[lines.length];
        for (int i = 0; i < lines.length; i++) {
            PROTOTYPES[i] = (MessageDigestSpi) Builder.construct(Builder.findClass(Words.at(lines[i], '\t', 0)));
            NAMES[i] = Words.of(Words.at(lines[i], '\t', 1), ' ');
        }
    }

    private Digests() {}

    private static MessageDigestSpi make(String algorithm) throws NoSuchAlgorithmException, CloneNotSupportedException {
        if (System.getProperty("java.security.properties") != null || System.getProperty(DISABLED) != null) {
            throw Unsupported.without("A change to the security properties", "-H:+AddSecurityProviders");
        }
        for (int i = 0; i < NAMES.length; i++) {
            for (String name : NAMES[i]) {
                if (Words.equalsIgnoringAsciiCase(name, algorithm)) {
                    return (MessageDigestSpi) PROTOTYPES[i].clone();
                }
            }
        }
        throw new NoSuchAlgorithmException(algorithm.concat(" MessageDigest not available"));
    }

    @TargetClass(className = "java.security.MessageDigest$Delegate")
    static class Target_Delegate {}

    @TargetClass(className = "java.security.MessageDigest$Delegate$CloneableDelegate")
    static final class Target_CloneableDelegate {
        @Alias
        Target_CloneableDelegate(MessageDigestSpi digest, String algorithm, Provider provider) {}
    }

    @TargetClass(MessageDigest.class)
    static final class Target_MessageDigest {
        @Alias
        private Provider provider;

        @Original("getInstance")
        private static native MessageDigest getInstanceFromProviders(String algorithm);

        @Substitute
        static MessageDigest getInstance(String algorithm) throws NoSuchAlgorithmException, CloneNotSupportedException {
            if (Parts.securityProviders || !IS_SUN_FIRST) {
                return getInstanceFromProviders(algorithm);
            }
            MessageDigestSpi digest = make(Objects.requireNonNull(algorithm, "null algorithm name"));
            return (MessageDigest) (Object) new Target_CloneableDelegate(digest, algorithm, null);
        }

        @Substitute
        private String getProviderName() {
            return provider != null ? provider.getName()
                    : (Object) this instanceof Target_Delegate ? "SUN" : "(no provider)";
        }
    }
}
