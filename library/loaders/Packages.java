package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.net.URL;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import rimage.rt.Builder;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.annotate.Original;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.TypeTests;
import rimage.rt.reflect.Mirror;
import rimage.rt.reflect.Tables;

/** The {@code Package} objects of the image's classes. Each is made on first use, from the mirror of a class in it. */
public final class Packages {
    private Packages() {}

    private interface Boot {
        ConcurrentHashMap<String, Object> PACKAGES = new ConcurrentHashMap<>();
    }

    private static ConcurrentHashMap<String, Object> table(Object loader) {
        Builder.requireBoot("asks for a package");
        return loader == null ? Boot.PACKAGES : ((Loaders.Target_ClassLoader) loader).packages;
    }

    public static Package of(Class<?> type) {
        ConcurrentHashMap<String, Object> packages = table(type.getClassLoader());
        String name = type.getPackageName();
        if (!packages.containsKey(name)) {
            if (OpenWorld.isOn() && TypeTests.isDefined(type) && defined(type.getClassLoader(), name) != null) {
                return (Package) packages.get(name);
            }
            String[] about = Mirror.from(type).packageVersions;
            Target_Package made = about == null ? new Target_Package(name, type.getModule())
                    : new Target_Package(name, about[0], about[1], about[2], about[3], about[4], about[5], null,
                            type.getClassLoader());
            made.member = type;
            packages.putIfAbsent(name, made);
        }
        return (Package) packages.get(name);
    }

    /** Returns the package, or null if the loader has no class in it. */
    static Package defined(Object loader, String name) {
        if (!table(loader).containsKey(name)) {
            define(loader, name);
        }
        return (Package) table(loader).get(name);
    }

    static Stream<Package> all(Object loader) {
        define(loader, null);
        return table(loader).values().stream().map(Package.class::cast);
    }

    /**
     * Defines the named package, or all packages if the name is null. A JVM likewise knows each loaded class's package.
     */
    private static void define(Object loader, String name) {
        Builder.requireBoot("asks for a package");
        if (OpenWorld.isOn() && !Loaders.isBuiltIn((ClassLoader) loader)) {
            return;
        }
        for (Class<?> type : Tables.classes) {
            boolean isWanted = name == null ? Mirror.from(type).proxy == null : name.equals(type.getPackageName());
            if (isWanted && type.getClassLoader() == loader && !type.isArray()) {
                of(type);
            }
        }
    }

    /** Stands in for the {@code package-info} class of a package that has none. */
    private interface Unannotated {}

    @TargetClass(Package.class)
    static final class Target_Package {
        /**
         * One of the package's classes. Null if a loader that the program made has defined the package, which is then
         * empty.
         */
        @Inject
        Class<?> member;

        @Alias
        Target_Package(String name, Module module) {}

        @Alias
        Target_Package(String name, String specTitle, String specVersion, String specVendor, String title,
                String version, String vendor, URL sealBase, ClassLoader loader) {}

        @Substitute
        @ClosedWorldOnly
        private Class<?> getPackageInfo() {
            Class<?> info = member == null ? null : Mirror.from(member).packageInfo;
            return info != null ? info : Unannotated.class;
        }

        private boolean isSealedByManifest() {
            return member != null && Mirror.from(member).inSealedPackage;
        }

        @Original("isSealed")
        private native boolean hasSealBase();

        @Original("isSealed")
        private native boolean hasSealBase(URL url);

        @Substitute
        boolean isSealed() {
            return isSealedByManifest() || hasSealBase();
        }

        /** The executable takes the place of the jar, as it does in the code source. */
        @Substitute
        boolean isSealed(URL url) {
            return isSealedByManifest()
                    ? url.equals(Loaders.Domains.APPLICATION.getCodeSource().getLocation()) : hasSealBase(url);
        }
    }
}
