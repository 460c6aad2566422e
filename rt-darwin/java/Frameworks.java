package rimage.rt.darwin;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.security.NoSuchAlgorithmException;
import java.text.Normalizer;

/** What the JDK asks of Apple's frameworks, which an image does not load. */
final class Frameworks {
    private Frameworks() {}

    @TargetClass(className = "sun.nio.fs.MacOSXNativeDispatcher")
    static final class Target_MacOSXNativeDispatcher {
        /** Only {@code jdk.nio.path.useNormalizationFormD} leads here. Form 0 is D. */
        @Substitute
        static char[] normalizepath(char[] path, int form) {
            Normalizer.Form wanted = form == 0 ? Normalizer.Form.NFD : Normalizer.Form.NFC;
            return Normalizer.normalize(new String(path), wanted).toCharArray();
        }
    }

    @TargetClass(className = "sun.nio.fs.UTIFileTypeDetector")
    static final class Target_UTIFileTypeDetector {
        /** There is no library to load. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        /** The JDK then looks in its own table of extensions. */
        @Substitute
        private String probe0(String extension) {
            return null;
        }
    }

    @TargetClass(className = "apple.security.AppleProvider$ProviderService")
    static final class Target_AppleService {
        @Substitute
        Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            throw new NoSuchAlgorithmException("An image cannot use the keychain");
        }
    }
}
