package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Objects;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/** Leaves the blocks of further digests, and of ChaCha20, to the Rust runtime. The JDK has checked the ranges. */
final class Blocks {
    private static final int KECCAK_LANES = 25;
    private static final int CHACHA_BLOCK = 64;
    /** So many blocks of ChaCha20 are made at once. The JDK's buffer has room for 16. */
    private static final int CHACHA_BLOCKS = 8;
    private static final int CHACHA_COUNTER = 12;

    private Blocks() {}

    @Kernel("rt_sha1")
    static native void sha1(int[] state, byte[] array, int start);

    @Kernel("rt_sha512")
    static native void sha512(long[] state, byte[] array, int start);

    @Kernel("rt_keccak")
    static native void permute(long[] state);

    @Kernel("rt_chacha20")
    static native void chaCha20(int[] state, byte[] stream, int length);

    /** With its steps inlined, the JDK's code is as fast as any. */
    @TargetClass(className = "sun.security.provider.MD5")
    static final class Target_MD5 {
        @Alias
        @ForceInline
        private static native int FF(int a, int b, int c, int d, int word, int shift, int constant);

        @Alias
        @ForceInline
        private static native int GG(int a, int b, int c, int d, int word, int shift, int constant);

        @Alias
        @ForceInline
        private static native int HH(int a, int b, int c, int d, int word, int shift, int constant);

        @Alias
        @ForceInline
        private static native int II(int a, int b, int c, int d, int word, int shift, int constant);
    }

    @TargetClass(className = "sun.security.provider.SHA")
    static final class Target_SHA {
        @Alias
        private int[] state;

        @Substitute
        @RunTimeOnly
        private void implCompress0(byte[] array, int start) {
            sha1(state, array, start);
        }
    }

    @TargetClass(className = "sun.security.provider.SHA5")
    static final class Target_SHA5 {
        @Alias
        private long[] state;

        @Substitute
        @RunTimeOnly
        private void implCompress0(byte[] array, int start) {
            sha512(state, array, start);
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
            chaCha20(state, stream, CHACHA_BLOCKS * CHACHA_BLOCK);
            return CHACHA_BLOCKS * CHACHA_BLOCK;
        }
    }
}
