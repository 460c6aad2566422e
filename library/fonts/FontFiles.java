package rimage.rt.fonts;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds the machine's font files. It opens none of them. */
final class FontFiles {
    static final String PATH_PROPERTY = "sun.java2d.fontpath";

    private static final String[] USUAL_FOLDERS = {
        "/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts",
        "/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts",
    };
    private static final String[] EXTENSIONS = {".ttf", ".ttc", ".otf", ".pfa", ".pfb"};

    /** Every folder that was searched. */
    final Set<String> folders = new LinkedHashSet<>();
    /** The paths by the files' names, in lower case, without extensions and axes. The first of a name counts. */
    final Map<String, String> byName = new LinkedHashMap<>();

    FontFiles(Fontconfig settings) {
        String path = System.getProperty(PATH_PROPERTY, "append:");
        boolean appends = path.startsWith("append:");
        boolean prepends = path.startsWith("prepend:");
        List<String> roots = new ArrayList<>();
        if (appends || prepends) {
            roots.addAll(settings.folders());
            roots.addAll(Arrays.asList(USUAL_FOLDERS));
            path = path.substring(path.indexOf(':') + 1);
        }
        roots.addAll(appends ? roots.size() : 0, Arrays.asList(path.split(":")));
        for (String root : roots) {
            if (!root.isEmpty()) {
                search(new File(root.startsWith("~/") ? System.getProperty("user.home") + root.substring(1) : root));
            }
        }
    }

    private void search(File folder) {
        String[] names = folder.list();
        if (names == null || !folders.add(canonical(folder))) {
            return;
        }
        Arrays.sort(names);
        for (String name : names) {
            String lowerCase = name.toLowerCase(Locale.ROOT);
            File file = new File(folder, name);
            if (isFont(lowerCase)) {
                int end = lowerCase.indexOf('[') > 0 ? lowerCase.indexOf('[') : lowerCase.lastIndexOf('.');
                byName.putIfAbsent(lowerCase.substring(0, end), file.getAbsolutePath());
            } else {
                search(file);
            }
        }
    }

    private static boolean isFont(String name) {
        for (String extension : EXTENSIONS) {
            if (name.endsWith(extension)) {
                return true;
            }
        }
        return false;
    }

    private static String canonical(File folder) {
        try {
            return folder.getCanonicalPath();
        } catch (IOException unreadable) {
            return folder.getAbsolutePath();
        }
    }
}
