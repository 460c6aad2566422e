package rimage.rt.fonts;

import java.awt.Font;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import sun.awt.FontConfiguration;
import sun.awt.FontDescriptor;
import sun.font.CompositeFontDescriptor;
import sun.font.SunFontManager;

/**
 * Chooses the fonts behind Dialog, SansSerif, Serif, Monospaced and DialogInput by the names of their files. The JDK
 * opens the first of each, and the others in turn once a character is missing.
 */
final class LogicalFonts extends FontConfiguration {
    /** The usual families, best first. A name in capitals is that of a collection, and of the family in it. */
    private static final String[] SANS_SERIF = {
        "dejavusans", "notosans", "verdana", "arial", "liberationsans", "nimbussans", "Helvetica", "freesans",
        "opensans", "roboto",
    };
    private static final String[] SERIF = {
        "dejavuserif", "notoserif", "times new roman", "liberationserif", "nimbusroman", "Times", "freeserif",
    };
    private static final String[] MONOSPACED = {
        "dejavusansmono", "notosansmono", "Menlo", "liberationmono", "courier new", "nimbusmonops", "freemono",
    };
    /** How the names of a family's files end, by style. */
    private static final String[][] STYLE_ENDINGS = {
        {"", "regular"}, {"bold"}, {"italic", "oblique"}, {"bolditalic", "boldoblique", "bold italic"},
    };
    /** For each style, all styles from the nearest. The JDK can thicken and slant a font, but not undo that. */
    private static final int[][] NEAREST_STYLES = {{0, 1, 2, 3}, {1, 0, 3, 2}, {2, 0, 3, 1}, {3, 1, 2, 0}};
    /** A glyph's code has a byte for its font. */
    private static final int MOST_FONTS = 254;

    final FontFiles files;
    private final Map<String, String> familiesOfCollections = new HashMap<>();
    private final CompositeFontDescriptor[] fonts = new CompositeFontDescriptor[5 * 4];
    private final Set<String> used = new LinkedHashSet<>();

    LogicalFonts(SunFontManager manager) {
        super(manager);
        setFontConfiguration();
        Fontconfig settings = new Fontconfig();
        files = new FontFiles(settings);
        String[] sansSerifs = families(settings.preferred("sans-serif"), SANS_SERIF);
        String[] serifs = families(settings.preferred("serif"), SERIF);
        String[] monospaces = families(settings.preferred("monospace"), MONOSPACED);
        for (int style = 0; style < 4; style++) {
            List<String> sansSerif = choose(style, sansSerifs, monospaces, serifs);
            List<String> serif = choose(style, serifs, sansSerifs, monospaces);
            List<String> monospaced = choose(style, monospaces, sansSerifs, serifs);
            define(Font.SERIF, style, serif);
            define(Font.SANS_SERIF, style, sansSerif);
            define(Font.DIALOG, style, sansSerif);
            define(Font.MONOSPACED, style, monospaced);
            define(Font.DIALOG_INPUT, style, monospaced);
        }
    }

    /** Most files are named after their family, without its spaces. */
    private static String[] families(List<String> preferred, String[] usual) {
        Set<String> names = new LinkedHashSet<>();
        for (String family : preferred) {
            names.add(family.toLowerCase(Locale.ROOT).replace(" ", ""));
        }
        names.remove("");
        names.addAll(Arrays.asList(usual));
        return names.toArray(new String[0]);
    }

    /** Lists the best family in all its styles, then the other usual ones of its kind, and then every other font. */
    private List<String> choose(int style, String[]... kinds) {
        Set<String> paths = new LinkedHashSet<>();
        for (int kind = 0; kind < kinds.length && paths.isEmpty(); kind++) {
            for (String family : kinds[kind]) {
                for (int i = 0, styles = paths.isEmpty() ? 4 : 1; i < styles; i++) {
                    addFamily(family, NEAREST_STYLES[style][i], paths);
                }
            }
        }
        List<List<String>> others = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        files.byName.forEach((name, path) -> {
            if (!paths.contains(path) && isUsualWeight(name)) {
                others.get(styleOf(name)).add(path);
            }
        });
        // Plain fonts have the most characters, so they get their places first.
        int room = Math.max(MOST_FONTS - paths.size(), 0);
        for (List<String> ofStyle : others) {
            ofStyle.subList(Math.min(room, ofStyle.size()), ofStyle.size()).clear();
            room -= ofStyle.size();
        }
        for (int near : NEAREST_STYLES[style]) {
            paths.addAll(others.get(near));
        }
        if (paths.isEmpty() && !files.byName.isEmpty()) {
            paths.add(files.byName.values().iterator().next());
        }
        used.addAll(paths);
        return new ArrayList<>(paths);
    }

    private void addFamily(String family, int style, Set<String> paths) {
        if (Character.isUpperCase(family.charAt(0))) {
            String path = files.byName.get(family.toLowerCase(Locale.ROOT));
            if (path != null && paths.add(path)) {
                familiesOfCollections.put(path, family);
            }
            return;
        }
        for (String ending : STYLE_ENDINGS[style]) {
            for (String separator : new String[] {"", "-", " "}) {
                String path = files.byName.get(family + separator + ending);
                if (path != null) {
                    paths.add(path);
                }
            }
        }
    }

    private static int styleOf(String name) {
        boolean isItalic = name.contains("italic") || name.contains("oblique");
        return (name.contains("bold") ? Font.BOLD : 0) | (isItalic ? Font.ITALIC : 0);
    }

    /** Further weights and widths add no characters, and large families would crowd out other scripts. */
    private static boolean isUsualWeight(String name) {
        for (String word : new String[] {"thin", "light", "medium", "semi", "extra", "black", "condensed"}) {
            if (name.contains(word)) {
                return false;
            }
        }
        return true;
    }

    /** A font with no file stands for the manager's default font, which explains that there is none. */
    private void define(String family, int style, List<String> paths) {
        String[] fileNames = paths.toArray(new String[Math.max(paths.size(), 1)]);
        String[] faceNames = new String[fileNames.length];
        faceNames[0] = familiesOfCollections.get(fileNames[0]);
        fonts[4 * getFontIndex(family.toLowerCase(Locale.ROOT)) + style] =
                new CompositeFontDescriptor(family + "." + getStyleName(style), 1, faceNames, fileNames, null, null);
    }

    @Override
    public CompositeFontDescriptor[] get2DCompositeFontInfo() {
        return fonts;
    }

    @Override
    public String[] getPlatformFontNames() {
        return used.toArray(new String[0]);
    }

    @Override
    public int getNumberCoreFonts() {
        return 1;
    }

    @Override
    public String getExtraFontPath() {
        return null;
    }

    @Override
    public String getFallbackFamilyName(String name, String otherwise) {
        String family = getCompatibilityFamilyName(name);
        return family == null ? otherwise : family;
    }

    // The rest serves the fonts of X11, of which there are none.

    @Override
    public String getFileNameFromPlatformName(String name) {
        return null;
    }

    @Override
    protected String getFaceNameFromComponentFontName(String name) {
        return null;
    }

    @Override
    protected String getFileNameFromComponentFontName(String name) {
        return null;
    }

    @Override
    protected FontDescriptor[] buildFontDescriptors(int font, int style) {
        String name = fonts[4 * font + style].getFaceName();
        return new FontDescriptor[] {new FontDescriptor(name, getDefaultFontCharset(name).newEncoder(), new int[0])};
    }

    @Override
    protected Charset getDefaultFontCharset(String name) {
        return StandardCharsets.ISO_8859_1;
    }

    @Override
    protected String getEncoding(String name, String subset) {
        return "default";
    }

    @Override
    protected void initReorderMap() {
        reorderMap = new HashMap<>();
    }
}
