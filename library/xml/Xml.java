package rimage.rt.xml;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.Optional;
import rimage.rt.open.OpenWorld;

/**
 * Rejects the part of {@code java.xml} that a closed image cannot support. {@code META-INF/native-image/xml} lists the
 * classes that the module finds by name.
 */
final class Xml {
    private Xml() {}

    @Optional
    @TargetClass(className = "com.sun.org.apache.xalan.internal.xsltc.compiler.XSLTC")
    static final class Target_XSLTC {
        @Substitute
        @DontInline
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            if (!OpenWorld.IS_OPEN) {
                throw Unsupported.inClosedImage("Compiling an XSLT stylesheet, which defines classes at run time,");
            }
        }
    }
}
