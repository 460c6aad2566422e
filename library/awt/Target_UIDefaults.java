package rimage.rt.awt;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.annotate.Optional;

/** Lets {@code UIManager} answer, since libraries that draw charts take their default colours and fonts from it. */
@Optional
@TargetClass(className = "javax.swing.UIDefaults")
final class Target_UIDefaults {
    /** The original looks for the bundle's class, which an image replaces with a table. */
    @Substitute
    private static boolean isDesktopResourceBundle(String baseName) {
        return baseName.startsWith("com.sun.swing.internal.plaf.");
    }
}
