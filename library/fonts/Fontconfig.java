package rimage.rt.fonts;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads the plainest settings of fontconfig, if the machine has any. An XML parser would add much to each image. */
final class Fontconfig {
    private static final String FOLDER = "/etc/fonts";

    /** All files in the order in which they apply, without comments. */
    private final String text;

    Fontconfig() {
        String chosen = System.getenv("FONTCONFIG_FILE");
        File main = new File(chosen == null ? FOLDER + "/fonts.conf" : chosen);
        File parts = new File(FOLDER, "conf.d");
        StringBuilder all = new StringBuilder();
        append(main, all);
        String[] names = all.indexOf("conf.d</include>") < 0 ? null : parts.list();
        if (names != null) {
            append(new File(FOLDER, "local.conf"), all);
            Arrays.sort(names);
            for (String name : names) {
                if (name.endsWith(".conf")) {
                    append(new File(parts, name), all);
                }
            }
        }
        text = all.toString();
    }

    List<String> folders() {
        return contents(text, "dir");
    }

    /** Returns the families that stand for a generic one, such as {@code sans-serif}, best first. */
    List<String> preferred(String generic) {
        List<String> families = new ArrayList<>();
        for (String alias : contents(text, "alias")) {
            List<String> named = contents(alias, "family");
            // An alias with a test holds only for some languages.
            if (!named.isEmpty() && named.getFirst().equals(generic) && !alias.contains("<test")) {
                for (String preference : contents(alias, "prefer")) {
                    families.addAll(contents(preference, "family"));
                }
            }
        }
        return families;
    }

    /** Returns what is inside each element that has the name and no attributes. */
    private static List<String> contents(String xml, String name) {
        List<String> contents = new ArrayList<>();
        String opening = "<" + name + ">";
        for (int at = xml.indexOf(opening), end; at >= 0; at = xml.indexOf(opening, end)) {
            end = xml.indexOf("</" + name + ">", at);
            if (end < 0) {
                break;
            }
            contents.add(xml.substring(at + opening.length(), end).trim());
        }
        return contents;
    }

    private static void append(File file, StringBuilder all) {
        String xml;
        try (InputStream in = new FileInputStream(file)) {
            xml = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException absent) {
            return;
        }
        for (int at = 0; at >= 0; ) {
            int comment = xml.indexOf("<!--", at);
            all.append(xml, at, comment < 0 ? xml.length() : comment);
            at = comment < 0 ? -1 : xml.indexOf("-->", comment);
        }
    }
}
