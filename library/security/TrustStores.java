package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import javax.security.auth.x500.X500Principal;
import rimage.rt.Builder;
import rimage.rt.JdkFiles;
import sun.security.x509.X509CertImpl;

/** Embeds the trusted and blocked certificates of the JDK that built the image. */
final class TrustStores {
    private static final byte[] AUTHORITIES = Builder.jdkFile("lib/security/cacerts");
    /** TLS prefers this store to {@code cacerts}, if the JDK has it. */
    private static final byte[] TLS_AUTHORITIES = Builder.jdkFile("lib/security/jssecacerts");
    private static final byte[] PUBLIC_SUFFIXES = Builder.jdkFile("lib/security/public_suffix_list.dat");

    private TrustStores() {}

    @TargetClass(className = "sun.security.ssl.TrustStoreManager$TrustStoreDescriptor")
    static final class Target_TrustStoreDescriptor {
        @Alias
        private static String defaultStore;

        @Alias
        private static String jsseDefaultStore;

        @Alias
        String storeName, storeType, storeProvider, storePassword;

        @Alias
        File storeFile;

        /** No file has an empty name, so a descriptor has a file only if {@code javax.net.ssl.trustStore} names one. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            defaultStore = jsseDefaultStore = "";
        }
    }

    @TargetClass(className = "sun.security.ssl.TrustStoreManager$TrustAnchorManager")
    static final class Target_TrustAnchorManager {
        @Substitute
        private static KeyStore loadKeyStore(Target_TrustStoreDescriptor store) throws Exception {
            boolean isNone = store.storeName.equals("NONE");
            boolean prefersTls = TLS_AUTHORITIES != null && System.getProperty("javax.net.ssl.trustStore") == null;
            try (InputStream in = isNone ? null : store.storeFile != null ? new FileInputStream(store.storeFile)
                    : JdkFiles.open(prefersTls ? TLS_AUTHORITIES : AUTHORITIES)) {
                if (in == null && !isNone) {
                    return null;
                }
                KeyStore keys = store.storeProvider.isEmpty() ? KeyStore.getInstance(store.storeType)
                        : KeyStore.getInstance(store.storeType, store.storeProvider);
                keys.load(in, store.storePassword.isEmpty() ? null : store.storePassword.toCharArray());
                return keys;
            }
        }
    }

    @TargetClass(className = "sun.security.util.AnchorCertificates")
    static final class Target_AnchorCertificates {
        @Alias
        private static Set<String> certs;

        @Alias
        private static Set<X500Principal> certIssuers;

        /** Collects the authorities that came with the JDK, to which its {@code jdkCA} constraints apply. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            Builder.requireBoot("reads the trust store");
            certs = new HashSet<>();
            certIssuers = new HashSet<>();
            try {
                KeyStore keys = KeyStore.getInstance("JKS");
                keys.load(JdkFiles.open(AUTHORITIES), null);
                for (String alias : Collections.list(keys.aliases())) {
                    if (alias.contains(" [jdk") && keys.getCertificate(alias) instanceof X509Certificate certificate) {
                        certs.add(X509CertImpl.getFingerprint("SHA-256", certificate, null));
                        certIssuers.add(certificate.getSubjectX500Principal());
                    }
                }
            } catch (GeneralSecurityException | IOException unreadable) {
                // As on a JVM, an unreadable store has no anchors.
            }
        }
    }

    @TargetClass(className = "sun.security.util.UntrustedCertificates")
    static final class Target_UntrustedCertificates {
        @Alias
        private static Properties props;

        @Alias
        private static String algorithm;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() throws IOException {
            props = new Properties();
            props.load(JdkFiles.open(JdkFiles.properties("lib/security/blocked.certs")));
            algorithm = props.getProperty("Algorithm");
        }
    }

    @TargetClass(className = "sun.security.util.DomainName$Rules")
    static final class Target_DomainRules {
        @Substitute
        private static InputStream getPubSuffixStream() {
            return JdkFiles.open(PUBLIC_SUFFIXES);
        }
    }
}
