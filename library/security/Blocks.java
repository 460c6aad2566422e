package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Objects;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/** Leaves the blocks of further digests, and of ChaCha20, to the Rust runtime. The JDK has checked the ranges. */
final class Blocks {
    private static final int KECCAK_LANES = 25;
    static final int SMALL_BLOCK = 64;
    private static final int LARGE_BLOCK = 128;
    /** The most bytes that one call digests, since a kernel holds up the collector. */
    private static final int MAX_RUN = 1 << 14;
    /** The JDK's buffer has room for so many blocks of ChaCha20. */
    private static final int CHACHA_BLOCKS = 16;
    private static final int CHACHA_COUNTER = 12;

    private Blocks() {}

    @Kernel("rt_md5")
    static native void md5(int[] state, byte[] array, int start, int length);

    @Kernel("rt_sha1")
    static native void sha1(int[] state, byte[] array, int start, int length);

    @Kernel("rt_sha512")
    static native void sha512(long[] state, byte[] array, int start, int length);

    @Kernel("rt_keccak")
    static native void permute(long[] state);

    @Kernel("rt_chacha20")
    static native int chaCha20(int[] state, byte[] stream);

    /** Digests whole blocks, unless no kernel suits the algorithm and the CPU. */
    private static boolean compress(Object digest, byte[] array, int start, int length) {
        if (digest instanceof Target_MD5 md5) {
            md5(md5.state, array, start, length);
        } else if (digest instanceof Target_SHA sha) {
            sha1(sha.state, array, start, length);
        } else if (digest instanceof Target_SHA5 sha) {
            sha512(sha.state, array, start, length);
        } else {
            return digest instanceof Crypto.Target_SHA2 sha && Crypto.sha256(sha.state, array, start, length) != 0;
        }
        return true;
    }

    @TargetClass(className = "sun.security.provider.DigestBase")
    static final class Target_DigestBase {
        @Alias
        private int blockSize;

        @Original("implCompressMultiBlock0")
        private native int compressEach(byte[] array, int start, int lastStart);

        @Substitute
        @RunTimeOnly
        private int implCompressMultiBlock0(byte[] array, int start, int lastStart) {
            while (start <= lastStart) {
                int length = Math.min(lastStart - start + blockSize, MAX_RUN) & -blockSize;
                if (!compress(this, array, start, length)) {
                    return compressEach(array, start, lastStart);
                }
                start += length;
            }
            return start;
        }
    }

    @TargetClass(className = "sun.security.provider.MD5")
    static final class Target_MD5 {
        @Alias
        int[] state;

        @Substitute
        @RunTimeOnly
        private void implCompress0(byte[] array, int start) {
            md5(state, array, start, SMALL_BLOCK);
        }
    }

    @TargetClass(className = "sun.security.provider.SHA")
    static final class Target_SHA {
        @Alias
        int[] state;

        @Substitute
        @RunTimeOnly
        private void implCompress0(byte[] array, int start) {
            sha1(state, array, start, SMALL_BLOCK);
        }
    }

    @TargetClass(className = "sun.security.provider.SHA5")
    static final class Target_SHA5 {
        @Alias
        long[] state;

        @Substitute
        @RunTimeOnly
        private void implCompress0(byte[] array, int start) {
            sha512(state, array, start, LARGE_BLOCK);
        }
    }

    @TargetClass(className = "sun.security.provider.SHA3")
    static final class Target_SHA3 {
        @Substitute
        @RunTimeOnly
        static void keccak(long[] state) {
            Objects.checkIndex(KECCAK_LANES - 1, state.length);
            permute(state);
        }
    }

    @TargetClass(className = "com.sun.crypto.provider.ChaCha20Cipher")
    static final class Target_ChaCha20Cipher {
        @Original("implChaCha20Block")
        private static native int blockInJava(int[] state, byte[] stream);

        @Substitute
        @RunTimeOnly
        private static int implChaCha20Block(int[] state, byte[] stream) {
            if (state[CHACHA_COUNTER] < 0 && state[CHACHA_COUNTER] >= -CHACHA_BLOCKS) {
                return blockInJava(state, stream);
            }
            return chaCha20(state, stream);
        }
    }
}
