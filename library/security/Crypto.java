package rimage.rt.security;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/**
 * Runs SHA-256 and AES-GCM with the CPU's instructions. A native method returns 0 if the CPU lacks them, and the JDK's
 * code runs instead. The JDK checks every range before it calls these methods, since HotSpot has intrinsics for them
 * too.
 */
final class Crypto {
    private static final int BLOCK = 16;
    /** The Rust runtime's counter mode takes multiples of this many bytes. */
    private static final int GROUP = 4 * BLOCK;

    private Crypto() {}

    @Kernel("rt_sha256")
    static native int sha256(int[] state, byte[] array, int start, int length);

    @Kernel("rt_aes")
    static native int aes(int[] keys, int count, int deciphers, byte[] from, int start, byte[] to, int toStart);

    @Kernel("rt_aes_counter")
    static native int aesCounter(int[] keys, int count, byte[] counter, byte[] from, int start, byte[] to, int toStart,
            int blocks);

    @Kernel("rt_ghash")
    static native int ghash(long[] state, long[] key, byte[] array, int start, int blocks);

    @TargetClass(className = "sun.security.provider.SHA2")
    static final class Target_SHA2 {
        @Alias
        int[] state;

        @Original("implCompress0")
        private native void compressInJava(byte[] array, int start);

        @Substitute
        @RunTimeOnly
        private void implCompress0(byte[] array, int start) {
            if (sha256(state, array, start, Blocks.SMALL_BLOCK) == 0) {
                compressInJava(array, start);
            }
        }
    }

    @TargetClass(className = "com.sun.crypto.provider.SymmetricCipher")
    static class Target_SymmetricCipher {}

    @TargetClass(className = "com.sun.crypto.provider.AESCrypt")
    static final class Target_AESCrypt {
        @Alias
        int[] K;

        @Original("implEncryptBlock")
        private native void encipherInJava(byte[] from, int start, byte[] to, int toStart);

        @Original("implDecryptBlock")
        private native void decipherInJava(byte[] from, int start, byte[] to, int toStart);

        @Substitute
        @RunTimeOnly
        private void implEncryptBlock(byte[] from, int start, byte[] to, int toStart) {
            int[] keys = K;
            if (aes(keys, keys.length / 4, 0, from, start, to, toStart) == 0) {
                encipherInJava(from, start, to, toStart);
            }
        }

        @Substitute
        @RunTimeOnly
        private void implDecryptBlock(byte[] from, int start, byte[] to, int toStart) {
            int[] keys = K;
            if (aes(keys, keys.length / 4, 1, from, start, to, toStart) == 0) {
                decipherInJava(from, start, to, toStart);
            }
        }
    }

    @TargetClass(className = "com.sun.crypto.provider.FeedbackCipher")
    static final class Target_FeedbackCipher {
        @Alias
        Target_SymmetricCipher embeddedCipher;
    }

    @TargetClass(className = "com.sun.crypto.provider.CounterMode")
    static final class Target_CounterMode {
        @Alias
        byte[] counter;

        /** How much of the latest block of the key stream has been used. */
        @Alias
        private int used;

        @Original("implCrypt")
        private native int cryptInJava(byte[] from, int start, int length, byte[] to, int toStart);

        @Substitute
        @RunTimeOnly
        private int implCrypt(byte[] from, int start, int length, byte[] to, int toStart) {
            int done = 0;
            if ((Object) ((Target_FeedbackCipher) (Object) this).embeddedCipher instanceof Target_AESCrypt cipher
                    && length >= BLOCK + GROUP && (from != to || toStart <= start || toStart - start >= length)) {
                done = cryptInJava(from, start, BLOCK - used, to, toStart);
                int whole = (length - done) / GROUP * GROUP;
                int[] keys = cipher.K;
                if (aesCounter(keys, keys.length / 4, counter, from, start + done, to, toStart + done,
                        whole / BLOCK) != 0) {
                    done += whole;
                }
            }
            return done + cryptInJava(from, start + done, length - done, to, toStart + done);
        }
    }

    @TargetClass(className = "com.sun.crypto.provider.GHASH")
    static final class Target_GHASH {
        @Original("processBlocks")
        private static native void processInJava(byte[] array, int start, int blocks, long[] state, long[] key);

        @Substitute
        @RunTimeOnly
        private static void processBlocks(byte[] array, int start, int blocks, long[] state, long[] key) {
            if (blocks > 0 && ghash(state, key, array, start, blocks) == 0) {
                processInJava(array, start, blocks, state, key);
            }
        }
    }
}
