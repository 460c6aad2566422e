package rimage.rt.loaders;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import rimage.rt.lang.SystemProperties;

/** A JDK on the machine that runs the image. It supplies the JDK's class files, which no image holds. */
public final class InstalledJdk {
    private static final String MODULES = "lib/modules";

    private static ModulesFile modules;

    private InstalledJdk() {}

    private static boolean isJdk(String folder) {
        return folder != null && !folder.isEmpty() && new File(folder, MODULES).isFile();
    }

    /** The JDK that {@code JAVA_HOME} names, or else the first whose {@code java} is on the {@code PATH}, or null. */
    public static String search() {
        String home = System.getenv("JAVA_HOME");
        if (isJdk(home)) {
            return home;
        }
        String path = System.getenv("PATH");
        for (String folder : Words.of(path == null ? "" : path, File.pathSeparatorChar)) {
            File launcher = new File(folder, "java");
            try {
                home = launcher.isFile() ? launcher.getCanonicalFile().getParentFile().getParent() : null;
            } catch (IOException unreadable) {
                continue;
            }
            if (isJdk(home)) {
                return home;
            }
        }
        return null;
    }

    /** The JDK that {@code java.home} names. Unless an option gave that property, a search is the fallback. */
    static String home() {
        Builder.requireBoot("reads the class files of a JDK");
        String named = System.getProperty("java.home");
        String home = isJdk(named) ? named : SystemProperties.isGiven("java.home") ? null : search();
        if (home == null) {
            throw Unsupported.unlessRunWith("Reading the class files of a JDK",
                    "JAVA_HOME set to a JDK, or with -Djava.home=JDK in JAVA_TOOL_OPTIONS");
        }
        return home;
    }

    /** Whether the name is that of a class file in a package that may be the JDK's. */
    public static boolean mayHave(String file) {
        for (String prefix : Words.of("java/ javax/ jdk/ sun/ com/sun/ org/ietf/ org/jcp/ org/w3c/ org/xml/", ' ')) {
            if (file.startsWith(prefix)) {
                return file.endsWith(".class");
            }
        }
        return false;
    }

    /** The module that has the package of this file, or null. */
    public static synchronized String moduleOf(String file) {
        try {
            return modules().moduleOf(file.substring(0, file.lastIndexOf('/')).replace('/', '.'));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns null if the module has no such file. */
    public static synchronized byte[] read(String module, String file) {
        try {
            return modules().read(module, file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static ModulesFile modules() throws IOException {
        return modules != null ? modules : (modules = new ModulesFile(new File(home(), MODULES).getPath()));
    }
}
