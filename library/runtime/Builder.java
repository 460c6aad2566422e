package rimage.rt;

import java.util.function.Supplier;
import rimage.rt.annotate.ForceInline;

/**
 * What Java code can ask of the builder. The interpreter answers every method here itself, so a body is what the
 * method means at run time, and only build-time code may call a native one.
 */
public final class Builder {
    private Builder() {}

    @ForceInline
    public static boolean isBuilding() {
        return false;
    }

    /**
     * Leaves the running initializer to run time, unless it is the boot or runs for a class that the user has
     * chosen for build time. {@code deed} follows "it" in the reason.
     */
    @ForceInline
    public static void requireBoot(String deed) {}

    /** Ends the running initializer, whoever's it is. */
    @ForceInline
    public static void refuse(String deed) {}

    /** Leaves the running initializer to run time if it is the application's. */
    @ForceInline
    public static void requireLibrary(String deed) {}

    /**
     * A system property given to the build. The property becomes fixed in the image, which only the boot, chosen
     * classes and a few listed classes of the JDK may cause.
     */
    public static native String property(String key);

    /** Keys and values by turns, of the properties given to the build. */
    public static native String[] properties();

    /** A variable of the builder's environment, or null. This, the last and the next three are for chosen classes only. */
    public static native String variable(String name);

    /** Names and values by turns. */
    public static native String[] environment();

    /** Tells the builder that a thread was started, which never runs. */
    public static native void noteStart(Object thread);

    /** The class, method, file and line of each frame, innermost first. */
    public static native String[] frames();

    public static native String intern(String text);

    public static native void initialize(Class<?> type);

    /** Whether the class is initialized in the image, or is being so. */
    public static native boolean isInitialized(Class<?> type);

    /** Its {@code get} initializes the class, now or at run time. */
    public static native Supplier<?> initializer(Class<?> type);

    /** A zeroed instance, on which no constructor has run. */
    public static native Object allocate(Class<?> type);

    /** The class with a binary name, or null. */
    public static native Class<?> findClass(String name);

    public static native Class<?> primitiveClass(String name);

    /** An instance made by the constructor without parameters, whatever its access. */
    public static native Object construct(Class<?> type);

    /** Whether the class path lists providers of the service with this name. */
    public static native boolean hasService(String name);

    /** The contents of a file of the JDK, named from its home, or null if there is none. */
    public static native byte[] jdkFile(String path);

    /** Keys and values by turns, of the JDK's {@code java.security} and the files that it includes. */
    public static native String[] securitySettings();

    /** What the program {@code rimage.tables.<group>} writes under {@code name}. It runs once for each JDK. */
    public static native byte[] jdkTable(String group, String name);

    /** Such a table, decoded from UTF-8. */
    public static native String jdkText(String group, String name);

    /** A module of the boot layer, or null. */
    public static native Module module(String name);

    /** The compiler then assumes that {@code Unsafe} reads and writes the field. */
    public static native long fieldOffset(Class<?> owner, String name);

    /** Moves a static field into the only element of an array, where {@code Unsafe} can reach it. */
    public static native Object staticCell(Class<?> owner, String name);
}
