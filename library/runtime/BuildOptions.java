package rimage.rt;

/**
 * The options of the build. The builder answers each method, so only an initializer that runs at build time may call
 * one. Keep the answer in a {@code static final} field, and the code that it rules out stays out of the image.
 */
public final class BuildOptions {
    private BuildOptions() {}

    /** The jar's name, module or class that {@code java} would have been told to start. */
    public static native String started();

    /** The assertion options in their short spelling, such as {@code ea} and {@code da:com.acme...}. */
    public static native String[] assertions();

    public static native boolean isReflectionLenient();

    /** Whether the image can define classes at run time. */
    public static native boolean isOpen();

    /** The tags of {@code -H:IncludeLocales}, or null if the image has every locale. */
    public static native String[] locales();

    /** False if an option has chosen the image's charsets. */
    public static native boolean infersCharsets();

    /** The names of {@code -H:IncludeCharsets}, or null without that option. */
    public static native String[] charsets();

    public static native boolean dumpsHeap();

    public static native boolean hasFlightRecorder();

    /** Whether the image writes a profile. */
    public static native boolean isInstrumented();

    /** Whether {@code java.class.path} has an entry, as it does on a JVM that was given a class path. */
    public static native boolean showsClassPath();

    /** Whether the build was given {@code java.home}. Reading the property itself would fix it in the image. */
    public static native boolean hasJavaHome();

    /** The target's value of {@code os.arch}. */
    public static native String arch();

    public static native int pageSize();

    /** Whether C functions follow the System V convention of x86-64. Otherwise they follow AAPCS64. */
    public static native boolean isSystemV();

    /** Whether C functions follow Apple's variant of AAPCS64. */
    public static native boolean isApple();

    /** Whether the process has a dynamic linker. */
    public static native boolean loadsLibraries();

    /** The names of the symbols that statically linked objects define, sorted. */
    public static native String[] linkedSymbols();

    /** The most similar target that can load native libraries. */
    public static native String dynamicTarget();

    /** The modules of the boot layer. */
    public static native String[] modules();

    /** The names of the modules that come from the module path. */
    public static native String[] ownModules();

    /**
     * Four strings for each {@code --add-exports} or similar option: the right, the module, the package and the target
     * module.
     */
    public static native String[] grants();
}
