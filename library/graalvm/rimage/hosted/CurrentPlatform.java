package rimage.hosted;

import org.graalvm.nativeimage.Platform;
import rimage.rt.lang.SystemProperties;

/** The subtype of {@link Platform} that stands for the build's target. Bare metal has only its architecture's type. */
public final class CurrentPlatform {
    public static final Class<? extends Platform> TYPE;

    static {
        boolean isArm = SystemProperties.constant("os.arch").equals("aarch64");
        TYPE = switch (SystemProperties.constant("os.name")) {
            case "Linux" -> isArm ? Platform.LINUX_AARCH64.class : Platform.LINUX_AMD64.class;
            case "Mac OS X" -> isArm ? Platform.MACOS_AARCH64.class : Platform.MACOS_AMD64.class;
            default -> isArm ? Platform.AARCH64.class : Platform.AMD64.class;
        };
    }

    private CurrentPlatform() {}
}
