package rimage.rt.open;

import rimage.rt.BuildOptions;
import rimage.rt.Builder;
import rimage.rt.annotate.ForceInline;

/** Tells whether the image can define classes. In a closed image, the code behind these tests folds away. */
public final class OpenWorld {
    public static final boolean IS_OPEN = BuildOptions.isOpen();

    private OpenWorld() {}

    /** False at build time, where the builder has all classes. */
    @ForceInline
    public static boolean isOn() {
        return IS_OPEN && !Builder.isBuilding();
    }
}
