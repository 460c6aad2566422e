package rimage.rt;

import java.util.function.Supplier;
import rimage.rt.annotate.ForceInline;

/**
 * The services that the builder offers to Java code. The build-time interpreter implements every method here itself. A
 * method's body is therefore only its meaning at run time, and only build-time code may call a native method.
 */
public final class Builder {
    private Builder() {}

    @ForceInline
    public static boolean isBuilding() {
        return false;
    }

    /**
     * Defers the running initializer to run time, unless it is part of the boot or the user has asked for its class to
     * be initialized at build time. The reason that is reported is "it" followed by {@code action}, as in "it starts a
     * thread".
     */
    @ForceInline
    public static void requireBoot(String action) {}

    /** Abandons the running build-time initializer, whichever class it belongs to. */
    @ForceInline
    public static void refuse(String action) {}

    /** Defers the running initializer to run time if it belongs to the application rather than the JDK. */
    @ForceInline
    public static void requireLibrary(String action) {}

    /**
     * Returns a system property given to the build. The property becomes fixed in the image, which only the boot, the
     * classes that the user has asked to initialize at build time, and a few listed classes of the JDK may cause.
     */
    public static native String property(String key);

    /** Returns the properties given to the build, as alternating keys and values. */
    public static native String[] properties();

    /**
     * Returns a variable of the builder's environment, or null. This method, the previous one and the next three are
     * only for the classes that the user has asked to initialize at build time.
     */
    public static native String variable(String name);

    /** Returns the builder's environment, as alternating names and values. */
    public static native String[] environment();

    /** Tells the builder that a thread was started. The thread never runs. */
    public static native void noteStart(Object thread);

    /** Returns the class, method, file and line of each interpreter frame, innermost first. */
    public static native String[] frames();

    /** Like {@link #frames}, for where the object was allocated. Only chosen initializers and features get any. */
    public static native String[] framesOfAllocation(Object object);

    public static native String intern(String text);

    public static native void initialize(Class<?> type);

    /** Whether the class has been initialized at build time, or is being initialized now. */
    public static native boolean isInitialized(Class<?> type);

    /** Returns a supplier whose {@code get} initializes the class, whether it is called now or at run time. */
    public static native Supplier<?> initializer(Class<?> type);

    /** Returns a zeroed instance, on which no constructor has run. */
    public static native Object allocate(Class<?> type);

    /** Returns the class with this binary name, or null. */
    public static native Class<?> findClass(String name);

    public static native Class<?> primitiveClass(String name);

    /** Makes an instance with the constructor that has no parameters, whatever its access. */
    public static native Object construct(Class<?> type);

    /** Whether the class path lists providers of the service with this name. */
    public static native boolean hasService(String name);

    /** Reads a file, given its path under the JDK's home. Returns null if there is no such file. */
    public static native byte[] jdkFile(String path);

    /** Returns the JDK's {@code java.security} and the files that it includes, as alternating keys and values. */
    public static native String[] securitySettings();

    /**
     * Returns the table that the program {@code rimage.tables.<group>} writes under {@code name}. The program runs once
     * for each JDK.
     */
    public static native byte[] jdkTable(String group, String name);

    /** Like {@link #jdkTable}, but decodes the table from UTF-8. */
    public static native String jdkText(String group, String name);

    /** Returns a module of the boot layer, or null. */
    public static native Module module(String name);

    /** Returns a field's offset. The compiler then assumes that {@code Unsafe} reads and writes the field. */
    public static native long fieldOffset(Class<?> owner, String name);

    /** Moves a static field into the only element of an array, where {@code Unsafe} can reach it. */
    public static native Object staticCell(Class<?> owner, String name);
}
