package rimage.rt.util;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Base64;
import rimage.rt.annotate.Kernel;
import rimage.rt.annotate.Original;
import rimage.rt.annotate.RunTimeOnly;

/** Leaves long runs of Base64's groups to the Rust runtime. The JDK's code does the rest, and reports errors. */
final class Base64Groups {
    private static final int FEWEST = 8;
    /** The most groups of one call, so that a collection need not wait long. */
    private static final int MOST = 1 << 18;

    private Base64Groups() {}

    @Kernel("rt_encode_base64")
    static native void encode(byte[] from, int start, int groups, byte[] to, int toStart, boolean isForUrls);

    @Kernel("rt_decode_base64")
    static native int decode(byte[] from, int start, int groups, byte[] to, int toStart, boolean isForUrls);

    @TargetClass(Base64.Encoder.class)
    static final class Target_Encoder {
        @Original("encodeBlock")
        private native void encodeInJava(byte[] from, int start, int end, byte[] to, int toStart, boolean isForUrls);

        @Substitute
        @RunTimeOnly
        private void encodeBlock(byte[] from, int start, int end, byte[] to, int toStart, boolean isForUrls) {
            while (from != to && end <= from.length) {
                int groups = Math.min(Math.min((end - start) / 3, (to.length - toStart) / 4), MOST);
                if (groups < FEWEST) {
                    break;
                }
                encode(from, start, groups, to, toStart, isForUrls);
                start += 3 * groups;
                toStart += 4 * groups;
            }
            encodeInJava(from, start, end, to, toStart, isForUrls);
        }
    }

    @TargetClass(Base64.Decoder.class)
    static final class Target_Decoder {
        @Original("decodeBlock")
        private native int decodeInJava(byte[] from, int start, int end, byte[] to, int toStart, boolean isForUrls,
                boolean isMime);

        /** The last group may hold padding, so it is left to the JDK. */
        @Substitute
        @RunTimeOnly
        private int decodeBlock(byte[] from, int start, int end, byte[] to, int toStart, boolean isForUrls,
                boolean isMime) {
            int at = toStart;
            for (int done = MOST; done == MOST && from != to && end <= from.length && !isMime; at += 3 * done) {
                int groups = Math.min(Math.min((end - start) / 4 - 1, (to.length - at) / 3), MOST);
                done = groups < FEWEST ? 0 : decode(from, start, groups, to, at, isForUrls);
                start += 4 * done;
            }
            return at - toStart + decodeInJava(from, start, end, to, at, isForUrls, isMime);
        }
    }
}
