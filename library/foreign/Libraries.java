package rimage.rt.foreign;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.File;
import rimage.rt.annotate.Original;
import rimage.rt.loaders.Modules;
import rimage.rt.platform.Platform;

/**
 * Substitutions for the loading of native libraries. An image loads none of the JDK's libraries, and has the native
 * methods of some built in.
 */
final class Libraries {
    private Libraries() {}

    static boolean isBuiltIn(String name) {
        return switch (name) {
            case "jaas", "management", "management_ext" -> true;
            case "awt", "javajpeg", "lcms", "fontmanager", "freetype", "mlib_image" -> true;
            default -> false;
        };
    }

    /** Makes the error that callers expect. Many of them catch it and go on without the library. */
    static Error cannotLoad(Object library) {
        return new UnsatisfiedLinkError("Loading the native library " + library + " is not supported by rimage");
    }

    @TargetClass(className = "jdk.internal.loader.NativeLibrary")
    static final class Target_NativeLibrary {}

    @TargetClass(ClassLoader.class)
    static final class Target_LibraryLoader {
        @Substitute
        static Target_NativeLibrary loadLibrary(Class<?> caller, File file) {
            JniLibraries.load(file);
            return null;
        }

        /** {@code Runtime} does not use the result. */
        @Substitute
        static Target_NativeLibrary loadLibrary(Class<?> caller, String name) {
            if (caller == null || !Modules.isOfJdk(caller.getModule())) {
                JniLibraries.load(name);
            } else if (!isBuiltIn(name)) {
                throw cannotLoad(name);
            }
            return null;
        }
    }

    @TargetClass(Module.class)
    static final class Target_NativeAccess {
        @Original("ensureNativeAccess")
        private native void warnOfNativeAccess(Class<?> owner, String method, Class<?> caller, boolean isJni);

        /** Skips the check for the JDK's modules, since a JVM grants native access to those that need it. */
        @Substitute
        void ensureNativeAccess(Class<?> owner, String method, Class<?> caller, boolean isJni) {
            if (!Modules.isOfJdk((Module) (Object) this)) {
                warnOfNativeAccess(owner, method, caller, isJni);
            }
        }
    }

    @TargetClass(System.class)
    static final class Target_LibraryNames {
        @Substitute
        static String mapLibraryName(String name) {
            return "lib".concat(name).concat(Platform.current().librarySuffix);
        }
    }
}
