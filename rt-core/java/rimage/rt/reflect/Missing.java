package rimage.rt.reflect;

import java.util.StringJoiner;
import org.graalvm.nativeimage.MissingReflectionRegistrationError;
import rimage.rt.annotate.DontInline;

/** The errors for what exists but is not in the image. Each message ends with the metadata that would add it. */
public final class Missing {
    private Missing() {}

    /** {@code extra} is further JSON keys, each with a comma in front. */
    static Error type(String name, String deed, String extra) {
        return error(deed + " " + name, "reflection", "{\"type\": " + quoted(name) + extra + "}");
    }

    static Error member(Member member) {
        String name = quoted(member.name);
        if (member.kind == Member.FIELD) {
            return type(member.owner.getTypeName(), "access the field " + member.name + " of", ", \"fields\": [{\"name\": " + name + "}]");
        }
        String method = "{\"name\": " + name + ", \"parameterTypes\": " + names(member.parameterTypes) + "}";
        return type(member.owner.getTypeName(), "invoke " + member.name + " of", ", \"methods\": [" + method + "]");
    }

    static Error proxy(Class<?>[] interfaces) {
        return error("make a proxy for " + names(interfaces), "reflection", "{\"type\": {\"proxy\": " + names(interfaces) + "}}");
    }

    static Error resource(String module, String name) {
        String glob = "\"glob\": " + quoted(name.replace("\\", "\\\\").replace("*", "\\*"));
        return error("load the resource " + name, "resources", "{" + (module == null ? "" : "\"module\": " + quoted(module) + ", ") + glob + "}");
    }

    @DontInline
    private static Error error(String deed, String list, String entry) {
        return new MissingReflectionRegistrationError("Cannot " + deed + ": the image has no metadata for that. Add this to the \""
                + list + "\" list in META-INF/native-image/reachability-metadata.json, and build again:\n\n  " + entry + "\n");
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
}
