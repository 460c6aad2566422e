package rimage.rt.fonts;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.io.File;
import rimage.rt.Unsupported;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.Optional;
import sun.awt.FontConfiguration;
import sun.font.Font2D;
import sun.font.FontManager;
import sun.font.PhysicalFont;
import sun.font.SunFontManager;

/** The font manager of every target. It needs neither fontconfig nor Core Text, and writes no file. */
final class MachineFonts extends SunFontManager {
    private FontFiles files() {
        return ((LogicalFonts) getFontConfiguration()).files;
    }

    @Override
    protected FontConfiguration createFontConfiguration() {
        return new LogicalFonts(this);
    }

    @Override
    public FontConfiguration createFontConfiguration(boolean prefersLocale, boolean prefersProportional) {
        return getFontConfiguration();
    }

    @Override
    protected String getFontPath(boolean skipsType1) {
        return String.join(File.pathSeparator, files().folders);
    }

    /** Its name is unknown until its file is opened, so {@link #getDefaultPhysicalFont} finds it. */
    @Override
    protected String[] getDefaultPlatformFont() {
        return new String[2];
    }

    @Override
    public PhysicalFont getDefaultPhysicalFont() {
        PhysicalFont font = firstUsableFont();
        if (font == null) {
            throw Unsupported.unlessRunWith("Text on a machine without fonts",
                    "-D" + FontFiles.PATH_PROPERTY + "=FOLDER, install a package such as fonts-dejavu-core, "
                            + "or load a font with Font.createFont");
        }
        return font;
    }

    /** The original puts the default font in its place. */
    @Override
    public synchronized void deRegisterBadFont(Font2D font) {
        if (firstUsableFont() != null) {
            super.deRegisterBadFont(font);
        }
    }

    private PhysicalFont firstUsableFont() {
        for (String path : getFontConfiguration().getPlatformFontNames()) {
            PhysicalFont font = initialiseDeferredFont(path);
            if (font != null) {
                return font;
            }
        }
        return null;
    }

    @Optional
    @TargetClass(className = "sun.font.PlatformFontInfo")
    static final class Target_PlatformFontInfo {
        @Substitute
        static FontManager createFontManager() {
            return new MachineFonts();
        }
    }

    @Optional
    @TargetClass(className = "sun.font.SunFontManager")
    static final class Target_SunFontManager {
        @Substitute
        private static void initIDs() {}
    }

    @Optional
    @TargetClass(className = "sun.font.NativeFont")
    static final class Target_NativeFont {
        @Substitute
        @DontInline
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            throw Unsupported.feature("A font of an X server");
        }
    }

    @Optional
    @TargetClass(className = "sun.awt.FontConfiguration")
    static final class Target_FontConfiguration {
        /** The original looks under {@code java.home}. */
        @Substitute
        private void findFontConfigFile() {}
    }

    @Optional
    @TargetClass(className = "sun.font.FontUtilities")
    static final class Target_FontUtilities {
        /** The original starts a logger, and notes the system, for which the JDK would draw text differently. */
        @Substitute
        private static void initStatic() {}
    }
}
