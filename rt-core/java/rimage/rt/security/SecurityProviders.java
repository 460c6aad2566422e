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
import rimage.rt.Words;
import sun.security.jca.JCAUtil;
import sun.security.jca.Providers;
import sun.security.x509.AlgorithmId;

/**
 * The JDK's security providers. Those of {@code java.base} are always listed. The builder adds another, and registers
 * the classes of a kind of service, once the program can ask for that kind.
 */
final class SecurityProviders {
    /** From the name of each of the JDK's providers to its class's, which is empty if the image lacks it. */
    private static final Map<String, String> CLASS_NAMES = new HashMap<>();

    static {
        for (String line : Words.of(Builder.jdkText("Services", "providers"), '\n')) {
            CLASS_NAMES.put(Words.at(line, ' ', 0), "");
        }
    }

    private SecurityProviders() {}

    /** The builder calls it. */
    static void include(String className) {
        for (String line : Words.of(Builder.jdkText("Services", "providers"), '\n')) {
            if (Words.at(line, ' ', 1).equals(className)) {
                CLASS_NAMES.put(Words.at(line, ' ', 0), className);
            }
        }
    }

    private static Object construct(String className) throws ReflectiveOperationException {
        Constructor<?> constructor = Class.forName(className, true, ClassLoader.getSystemClassLoader()).getDeclaredConstructor();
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

        /** Without service loading, which would bring every provider into the image. */
        @Substitute
        private Provider doLoadProvider() {
            String className = CLASS_NAMES.getOrDefault(provName, provName);
            try {
                if (!className.isEmpty()) {
                    Provider provider = (Provider) construct(className);
                    return argument.isEmpty() ? provider : provider.configure(argument);
                }
            } catch (ReflectiveOperationException | ClassCastException | ExceptionInInitializerError failure) {
                // As on a JVM, only a provider's own complaint is passed on.
                if (failure.getCause() instanceof ProviderException complaint) {
                    throw complaint;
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
        /** By name, as other providers do. This one's code names every class, and so would bring in all of them. */
        @Substitute
        Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            Provider.Service service = (Provider.Service) (Object) this;
            if (parameter != null) {
                throw new InvalidParameterException("constructorParameter not used with " + service.getType() + " engines");
            }
            try {
                return construct(service.getClassName());
            } catch (ReflectiveOperationException failure) {
                throw new NoSuchAlgorithmException(
                        "Error constructing " + service.getType() + " for " + service.getAlgorithm() + " using SunEC", failure);
            }
        }
    }
}
