package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.reflect.Constructor;
import java.security.InvalidParameterException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.ProviderException;
import java.util.HashMap;
import java.util.Map;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;
import sun.security.jca.JCAUtil;
import sun.security.jca.Providers;
import sun.security.x509.AlgorithmId;

/**
 * Substitutions for the JDK's security providers. An image lists them all, and the builder registers the classes of a
 * kind of service once the program can ask for that kind.
 */
final class SecurityProviders {
    /** Maps the name of each of the JDK's providers to the name of its class. */
    private static final Map<String, String> CLASS_NAMES = new HashMap<>();

    static {
        for (String line : Words.of(Builder.jdkText("Services", "providers"), '\n')) {
            CLASS_NAMES.put(Words.at(line, ' ', 0), Words.at(line, ' ', 1));
        }
    }

    private SecurityProviders() {}

    private static Object construct(String className) throws ReflectiveOperationException {
        Constructor<?> constructor =
                Class.forName(className, true, ClassLoader.getSystemClassLoader()).getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    @TargetClass(className = "sun.security.jca.ProviderConfig")
    static final class Target_ProviderConfig {
        @Alias
        private String provName;

        @Alias
        private String argument;

        @Alias
        private native void disableLoad();

        /** Avoids service loading, which would pull every provider into the image. */
        @Substitute
        private Provider doLoadProvider() {
            String className = CLASS_NAMES.getOrDefault(provName, provName);
            try {
                Provider provider = (Provider) construct(className);
                return argument.isEmpty() ? provider : provider.configure(argument);
            } catch (ReflectiveOperationException | ClassCastException | ExceptionInInitializerError failure) {
                // As on a JVM, only a provider's own exception is passed on.
                if (failure.getCause() instanceof ProviderException cause) {
                    throw cause;
                }
            }
            disableLoad();
            return null;
        }
    }

    @TargetClass(JCAUtil.class)
    static final class Target_JCAUtil {
        @Alias
        static native void clearDefSecureRandom();
    }

    @TargetClass(Providers.class)
    static final class Target_Providers {
        @Substitute
        private static void clearCachedValues() {
            Entropy.isListChanged = true;
            Target_JCAUtil.clearDefSecureRandom();
            AlgorithmId.clearAliasOidsTable();
        }
    }

    @TargetClass(className = "sun.security.ec.SunEC$ProviderService")
    static final class Target_EcService {
        /**
         * Instantiates a service by name, as other providers do. The original refers to every service class directly,
         * and so would pull in all of them.
         */
        @Substitute
        Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            Provider.Service service = (Provider.Service) (Object) this;
            if (parameter != null) {
                throw new InvalidParameterException("constructorParameter not used with " + service.getType()
                        + " engines");
            }
            try {
                // This provider writes some nested classes with a dot.
                String name = service.getClassName();
                int dot = name.lastIndexOf('.');
                boolean isNested = name.charAt(name.lastIndexOf('.', dot - 1) + 1) <= 'Z';
                return construct(isNested ? name.substring(0, dot) + '$' + name.substring(dot + 1) : name);
            } catch (ReflectiveOperationException failure) {
                throw new NoSuchAlgorithmException(
                        "Error constructing " + service.getType() + " for " + service.getAlgorithm() + " using SunEC",
                        failure);
            }
        }
    }

    /** It is inlined, so that the code after it stays out of an image without the part. */
    @ForceInline
    private static void require(boolean hasPart) {
        if (!hasPart) {
            throw Unsupported.without("This service of a security provider", "-H:+AddSecurityProviders");
        }
    }

    private static NoSuchAlgorithmException unsupported(Object service) {
        return new NoSuchAlgorithmException(
                "The provider " + ((Provider.Service) service).getProvider().getName() + " is not supported by rimage");
    }

    @Optional
    @TargetClass(className = "com.sun.security.sasl.Provider$ProviderService")
    static final class Target_SaslService {
        @Original("newInstance")
        private native Object construct(Object parameter);

        @Substitute
        Object newInstance(Object parameter) {
            require(Parts.sasl);
            return construct(parameter);
        }
    }

    @Optional
    @TargetClass(className = "org.jcp.xml.dsig.internal.dom.XMLDSigRI$ProviderService")
    static final class Target_XmlSignatureService {
        @Original("newInstance")
        private native Object construct(Object parameter);

        @Substitute
        Object newInstance(Object parameter) {
            require(Parts.xmlSignatures);
            return construct(parameter);
        }
    }

    @Optional
    @TargetClass(className = "sun.security.jgss.SunProvider$ProviderService")
    static final class Target_KerberosService {
        @Original("newInstance")
        private native Object construct(Object parameter);

        @Substitute
        Object newInstance(Object parameter) {
            require(Parts.kerberos);
            return construct(parameter);
        }
    }

    @Optional
    @TargetClass(className = "com.sun.security.sasl.gsskerb.JdkSASL$ProviderService")
    static final class Target_KerberosSaslService {
        @Original("newInstance")
        private native Object construct(Object parameter);

        @Substitute
        Object newInstance(Object parameter) {
            require(Parts.kerberos);
            return construct(parameter);
        }
    }

    @Optional
    @TargetClass(className = "sun.security.provider.certpath.ldap.JdkLDAP$ProviderService")
    static final class Target_LdapService {
        @Substitute
        Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            throw unsupported(this);
        }
    }

    @Optional
    @TargetClass(className = "sun.security.smartcardio.SunPCSC$ProviderService")
    static final class Target_SmartCardService {
        @Substitute
        Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            throw unsupported(this);
        }
    }

    @Optional
    @TargetClass(className = "sun.security.pkcs11.SunPKCS11")
    static final class Target_SunPKCS11 {
        @Substitute
        Provider configure(String configuration) {
            throw Unsupported.feature("The provider SunPKCS11");
        }
    }
}
