package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.security.Security;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import sun.security.jca.Providers;

/** The platform's entropy behind {@code new SecureRandom()}, which temporary files and random UUIDs need. */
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
        long buffer = NativeMemory.buffer();
        for (int done = 0, count; done < bytes.length; done += count) {
            count = Math.min(bytes.length - done, NativeMemory.BUFFER_SIZE);
            if (Imports.random(buffer, count) < 0) {
                throw new InternalError("the platform has no source of entropy");
            }
            NativeMemory.read(buffer, bytes, done, count);
        }
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
        byte[] seed = new byte[length];
        engineNextBytes(seed);
        return seed;
    }

    @Override
    public String toString() {
        return ALGORITHM;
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

        /** Asks the providers only if the program has changed their list, and one before SUN has a generator. */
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
