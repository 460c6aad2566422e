package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;

/** The platform's entropy behind {@code new SecureRandom()}, which temporary files and random UUIDs need. */
final class Entropy extends SecureRandomSpi {
    private static final long serialVersionUID = 1;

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

    @TargetClass(SecureRandom.class)
    static final class Target_SecureRandom {
        @Alias
        private SecureRandomSpi secureRandomSpi;

        @Alias
        private String algorithm;

        @Substitute
        private void getDefaultPRNG(boolean setSeed, byte[] seed) {
            secureRandomSpi = new Entropy();
            algorithm = "NativePRNG";
        }

        @Substitute
        Provider getProvider() {
            throw Unsupported.feature("A security provider");
        }
    }

    @TargetClass(className = "sun.security.util.SecurityProperties")
    static final class Target_SecurityProperties {
        /** Exceptions ask how much they may tell. The answer is that of the JDK's {@code java.security} file. */
        @Substitute
        static boolean includedInExceptions(String kind) {
            return kind.equals("hostInfoExclSocket");
        }
    }

    @TargetClass(className = "sun.security.jca.Providers")
    static final class Target_Providers {
        @Substitute
        @DontInline
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            throw Unsupported.feature("A security provider");
        }
    }
}
