package rimage.rt.reflect;

import java.util.Arrays;
import rimage.rt.annotate.RunDependent;
import rimage.rt.resources.Resource;

/** The tables for lookups by name. The builder fills each table that code reads, once the analysis has ended. */
public final class Tables {
    /** Every mirror, sorted by name. */
    @RunDependent
    public static Class<?>[] classes = {};

    @RunDependent
    static ProxyClass[] proxies = {};

    /** Sorted by name, and then in class path order. */
    @RunDependent
    public static Resource[] resources = {};

    /**
     * The sorted hashes of the names of all classes in the JDK and on the class path, whether the image holds them or
     * not. They distinguish missing metadata from a class that does not exist.
     */
    @RunDependent
    public static int[] knownClasses = {};

    /** The sorted hashes of the names of all other files, and of folders. */
    @RunDependent
    public static int[] knownFiles = {};

    private Tables() {}

    public static boolean holds(int[] hashes, String name) {
        return Arrays.binarySearch(hashes, name.hashCode()) >= 0;
    }
}
