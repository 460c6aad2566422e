package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.File;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.security.Security;
import rimage.rt.NativeMemory;
import rimage.rt.platform.Platform;
import sun.security.jca.Providers;

/**
 * Feeds every {@code SecureRandom} from the platform's entropy source. The default generator needs no security
 * provider.
 */
final class Entropy extends SecureRandomSpi {
    private static final long serialVersionUID = 1;
    private static final String ALGORITHM = "NativePRNG";

    /** Whether the program has added or removed a security provider. */
    static volatile boolean isListChanged;

    /** A seed only ever adds to a secure generator's randomness, so it may be ignored. */
    @Override
    protected void engineSetSeed(byte[] seed) {}

    @Override
    protected void engineNextBytes(byte[] bytes) {
        fill(bytes);
    }

    private static byte[] fill(byte[] bytes) {
        long buffer = NativeMemory.buffer();
        for (int done = 0, count; done < bytes.length; done += count) {
            count = Math.min(bytes.length - done, NativeMemory.BUFFER_SIZE);
            if (Platform.random(buffer, count) < 0) {
                throw new InternalError("the platform has no source of entropy");
            }
            NativeMemory.read(buffer, bytes, done, count);
        }
        return bytes;
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
        return fill(new byte[length]);
    }

    @Override
    public String toString() {
        return ALGORITHM;
    }

    @TargetClass(className = "sun.security.provider.NativePRNG$Variant")
    static final class Target_Variant {}

    /** The original opens device files, which a container or a board may lack. */
    @TargetClass(className = "sun.security.provider.NativePRNG")
    static final class Target_NativePRNG {
        @Substitute
        private static Target_RandomIO initIO(Target_Variant variant) {
            return new Target_RandomIO(null, null);
        }
    }

    @TargetClass(className = "sun.security.provider.NativePRNG$RandomIO")
    static final class Target_RandomIO {
        @Substitute
        Target_RandomIO(File seedDevice, File device) {}

        @Substitute
        private byte[] implGenerateSeed(int length) {
            return fill(new byte[length]);
        }

        @Substitute
        private void implSetSeed(byte[] seed) {}

        @Substitute
        private void implNextBytes(byte[] bytes) {
            fill(bytes);
        }
    }

    /** The original opens a URL, and mixes in data about the network and temporary files. */
    @TargetClass(className = "sun.security.provider.SeedGenerator")
    static final class Target_SeedGenerator {
        /** The length of the digest that the original returns. */
        private static final int ENTROPY_LENGTH = 20;

        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static void generateSeed(byte[] seed) {
            fill(seed);
        }

        @Substitute
        static byte[] getSystemEntropy() {
            return fill(new byte[ENTROPY_LENGTH]);
        }
    }

    @TargetClass(SecureRandomSpi.class)
    static final class Target_SecureRandomSpi {
        @Alias
        native void engineSetSeed(byte[] seed);
    }

    @TargetClass(Provider.class)
    static final class Target_Provider {
        @Alias
        native Provider.Service getDefaultSecureRandomService();
    }

    @TargetClass(SecureRandom.class)
    static final class Target_SecureRandom {
        @Alias
        private SecureRandomSpi secureRandomSpi;

        @Alias
        private String algorithm;

        @Alias
        private Provider provider;

        /**
         * Uses a provider's generator only if the program has changed the list of providers, and one before SUN has a
         * generator.
         */
        @Substitute
        private void getDefaultPRNG(boolean setSeed, byte[] seed) {
            Provider.Service service = isListChanged ? preferredService() : null;
            try {
                secureRandomSpi = service == null ? new Entropy() : (SecureRandomSpi) service.newInstance(null);
            } catch (NoSuchAlgorithmException failure) {
                throw new RuntimeException(failure);
            }
            provider = service == null ? null : service.getProvider();
            if (setSeed) {
                ((Target_SecureRandomSpi) (Object) secureRandomSpi).engineSetSeed(seed);
            }
            if (((Object) this).getClass() == SecureRandom.class) {
                algorithm = service == null ? ALGORITHM : service.getAlgorithm();
            }
        }

        private static Provider.Service preferredService() {
            for (Provider candidate : Providers.getProviderList().providers()) {
                Provider.Service service = ((Target_Provider) (Object) candidate).getDefaultSecureRandomService();
                if (service != null) {
                    return candidate.getName().equals("SUN") ? null : service;
                }
            }
            return null;
        }

        @Substitute
        Provider getProvider() {
            return secureRandomSpi instanceof Entropy ? Security.getProvider("SUN") : provider;
        }
    }
}
