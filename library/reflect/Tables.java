package rimage.rt.reflect;

import java.util.Arrays;
import rimage.rt.annotate.RunDependent;
import rimage.rt.resources.Resource;

/** What the image holds, by name. The builder fills each table that code reads, once the analysis has ended. */
public final class Tables {
    /** Every mirror, sorted by name. */
    @RunDependent
    public static Class<?>[] classes = {};

    @RunDependent
    static ProxyClass[] proxies = {};

    /** Sorted by name, and then in the order of the search. */
    @RunDependent
    public static Resource[] resources = {};

    /** The sorted hashes of the names of all classes in the JDK and on the class path, in the image or not. */
    @RunDependent
    public static int[] knownClasses = {};

    /** The same for other files and for folders. */
    @RunDependent
    public static int[] knownFiles = {};

    private Tables() {}

    public static boolean holds(int[] hashes, String name) {
        return Arrays.binarySearch(hashes, name.hashCode()) >= 0;
    }
}
