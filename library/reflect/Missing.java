package rimage.rt.reflect;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.graalvm.nativeimage.MissingReflectionRegistrationError;
import rimage.rt.BuildOptions;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.annotate.DontInline;
import rimage.rt.foreign.Symbols;
import rimage.rt.lang.SystemProperties;

/** The errors for what exists but is not in the image. Each message ends with the metadata that would add it. */
public final class Missing {
    /** A class that the image lacks is then reported as one that does not exist, but with the same message. */
    static final boolean IS_LENIENT = BuildOptions.isReflectionLenient();
    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();
    /** A framework probes for dozens of things as it starts, and copes with their absence. */
    private static final int MOST_WARNINGS = 3;
    private static final String ALL_WARNINGS = "rimage.warnOfAllMissing";
    private static final AtomicInteger WARNINGS = new AtomicInteger();

    private Missing() {}

    /** {@code extra} is further JSON keys, each with a comma in front. */
    public static Error type(String name, String action, String extra) {
        return error(action + " " + name, "reflection", "{\"type\": " + quoted(name) + extra + "}", preserving(name));
    }

    static Error member(Member member) {
        String name = quoted(member.name);
        if (member.kind == Member.FIELD) {
            return type(member.owner.getTypeName(), "access the field " + member.name + " of",
                    ", \"fields\": [{\"name\": " + name + "}]");
        }
        String method = "{\"name\": " + name + ", \"parameterTypes\": " + names(member.parameterTypes) + "}";
        return type(member.owner.getTypeName(), "invoke " + member.name + " of", ", \"methods\": [" + method + "]");
    }

    static Error proxy(Class<?>[] interfaces) {
        return error("make a proxy for " + names(interfaces), "reflection",
                "{\"type\": {\"proxy\": " + names(interfaces) + "}}", "");
    }

    /** A lenient image returns. */
    public static void reportResource(String module, String name) {
        String glob = "\"glob\": " + quoted(name.replace("\\", "\\\\").replace("*", "\\*"));
        String entry = "{" + (module == null ? "" : "\"module\": " + quoted(module) + ", ") + glob + "}";
        if (Parts.missReports) {
            Symbols.refuseIfLibrary(name);
        }
        if (!IS_LENIENT) {
            throw error("load the resource " + name, "resources", entry, including(name));
        }
        warn("a resource", "resources", entry);
    }

    static void warnOfType(String what, String type) {
        warn(what, "reflection", "{\"type\": " + quoted(type) + "}");
    }

    /** A program that probes for what a lenient image lacks would otherwise take another path without a word. */
    private static void warn(String what, String list, String entry) {
        if (!REPORTED.add(entry)) {
            return;
        }
        int count = WARNINGS.incrementAndGet();
        if (count <= MOST_WARNINGS || SystemProperties.isGiven(ALL_WARNINGS)) {
            System.err.println("warning: the image lacks " + what + ". To include it, add " + entry
                    + " to its metadata's \"" + list + "\"");
        } else if (count == MOST_WARNINGS + 1) {
            System.err.println("warning: the image lacks more. To see all, run it with -D" + ALL_WARNINGS);
        }
    }

    /** A program that needs one member of a class usually goes on to others, and to the classes beside it. */
    private static String preserving(String type) {
        int dot = type.lastIndexOf('.');
        if (type.endsWith("]") || type.indexOf('/') >= 0) {
            return "";
        }
        boolean isJdk = type.startsWith("java.") || type.startsWith("javax.")
                || type.startsWith("sun.") || type.startsWith("jdk.");
        return dot < 0 || isJdk ? "'-H:Preserve=class=" + type + "', which keeps all of the class"
                : "-H:Preserve=package=" + type.substring(0, dot) + ", which keeps all of the package";
    }

    private static String including(String resource) {
        int slash = resource.lastIndexOf('/');
        return slash < 0 ? ""
                : "'-H:IncludeResources=\\Q" + resource.substring(0, slash) + "\\E/.*', which keeps all of the folder";
    }

    /** {@code option} is an option that ends a whole series of such errors, or empty. */
    @DontInline
    private static Error error(String action, String list, String entry, String option) {
        // A library may catch the error, and go on to a wrong result.
        if (Parts.missReports && !Builder.isBuilding() && REPORTED.add(entry)) {
            System.err.println("warning: the image cannot " + action + "."
                    + (option.isEmpty() ? "" : " Build with " + option + "."));
        }
        return new MissingReflectionRegistrationError("Cannot " + action + ": the image has no metadata for that. "
                + "Add this to the \"" + list + "\" list in META-INF/native-image/reachability-metadata.json, "
                + "and build again:\n\n  " + entry + "\n\n" + (option.isEmpty() ? "" : "Or build with " + option + ". ")
                + "`rimage agent` records all that a run needs.\n");
    }

    public static String names(Class<?>[] types) {
        StringJoiner list = new StringJoiner(", ", "[", "]");
        for (Class<?> type : types) {
            list.add(quoted(type.getTypeName()));
        }
        return list.toString();
    }

    public static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c < ' ') {
                json.append("\\u00").append(c >> 4).append("0123456789abcdef".charAt(c & 0xf));
            } else {
                json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return json.append('"').toString();
    }

    private static String explained(String name) {
        boolean exists = IS_LENIENT && !Builder.isBuilding() && name != null && Tables.holds(Tables.knownClasses, name);
        return exists && Classes.find(name) == null ? type(name, "find the class", "").getMessage() : name;
    }

    @TargetClass(ReflectiveOperationException.class)
    static class Target_ReflectiveOperationException {
        @Alias
        Target_ReflectiveOperationException(String message, Throwable cause) {}
    }

    /** Every loader reports a failed search with this constructor, the program's own included. */
    @TargetClass(ClassNotFoundException.class)
    static final class Target_ClassNotFoundException extends Target_ReflectiveOperationException {
        @Substitute
        Target_ClassNotFoundException(String name) {
            super(explained(name), null);
        }
    }
}
