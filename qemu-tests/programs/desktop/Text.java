// needs: linux
// stress: 2000
import static java.awt.RenderingHints.*;

import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.GraphicsEnvironment;
import java.awt.font.FontRenderContext;
import java.awt.font.GlyphVector;
import java.awt.font.LineBreakMeasurer;
import java.awt.font.LineMetrics;
import java.awt.font.TextAttribute;
import java.awt.font.TextLayout;
import java.awt.geom.AffineTransform;
import java.awt.image.BufferedImage;
import java.io.File;
import java.text.AttributedString;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Text in Debian's fonts-dejavu-core. Metrics must equal HotSpot's, and pictures must be close to its own. */
public class Text {
    /** The sum of the pixels' differences, as a share of the ink. */
    static final double TOLERANCE = 0.01;
    static final String SHADES = ".123456789abcdef";

    public static void main(String[] arguments) throws Exception {
        Font sans = Font.createFont(Font.TRUETYPE_FONT, new File("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"));
        System.out.println(sans.getFontName() + " " + sans.getNumGlyphs() + " " + sans.canDisplayUpTo("aЖ漢"));
        for (int mode = 0; mode < 4; mode++) {
            var context = new FontRenderContext(null, (mode & 1) != 0, (mode & 2) != 0);
            measure(sans.deriveFont(12f), context);
            measure(sans.deriveFont(Font.BOLD | Font.ITALIC, 17.5f), context);
            measure(sans.deriveFont(AffineTransform.getScaleInstance(30, 15)), context);
            shape(sans.deriveFont(20f), context);
        }
        breakLines(sans.deriveFont(14f));
        findInstalledFonts();

        Font small = sans.deriveFont(12f);
        compare("plain", draw(small, false, false, 0), """
                ................................................................
                .fffff.....................ff.......ffff......f....f....f.......
                .f....f...................f..f.....f....f......f...f...f........
                .f....f...ffff....fffff...f........f....f......f...f...f.f....f.
                .f....f..f....f..ff..ff...ff.......f....f......f..f.f..f..f..f..
                .fffff........f..f....f...f.f...f...ffff........f.f.f.f...f..f..
                .f...f....fffff..f....f..f...f..f..f....f.......f.f.f.f....ff...
                .f....f..f....f..f....f..f....ff...f....f.......f.f.f.f...f..f..
                .f....f..f...ff..ff..ff..ff...f....f....f........f...f....f..f..
                .f.....f..fff.f...fffff...ffff.ff...ffff.........f...f...f....f.
                ......................f.........................................
                ..................f..ff.........................................
                ...................fff..........................................""");
        compare("antialiased", draw(small, true, false, 0), """
                ................................................................
                .fffeb2...................4de6.....2beeb2.....d3...e...3d.......
                .f..18c...................e419.....c8118c.....79..3f3..97.......
                .f....f..2aefa1...9ed6f...f1.......f....f.....1e..7f7..e1b4..4b.
                .f..18c..d4..99..8b11bf...cc.......a8.18a......c4.a9a.4c.3d..c2.
                .ffffe2.......e..d2..2f..7b4c1.2e..1effe1......6a.e1e.a6..a778..
                .f..2c5..3befff..f....f..e2.4c17a..b8118b......1f3c.c3f1..5de2..
                .f...1e..d51.1f..d2..2f..e1..4de2..f....f.......bb8.8bb...c669..
                .f....a6.e5.2af..8b11bf..9b116e8...c8118c.......5f4.4f5..4d..d2.
                .f....4c.4dfe6f...9ed7f...9efb2c8..2bffb2........f...e...c5..4b.
                .....................2d.........................................
                ..................811b8.........................................
                ..................6ee9..........................................""");
        compare("fractional", draw(small, true, true, 0), """
                ................................................................
                .9cba6...................5cda.....1add7.....68...98...94........
                .d735e7.................1f315.....ca12e6....4e...ee...f2........
                .d5..7c..49a81....8a654.2f........f3..99.....f2.4ac2.4e.28...73.
                .d5..9b..7438d...ba37e8..d9.......9a23e3.....c6.8686.8a..a9.7c..
                .dcacd2....12e2.2f...b8.8bc9..65..2def9......8a.c25a.c6...d8e1..
                .d848e2..8ebbf4.4c...981f11d8.c4..e6..b8.....4e.e.1e.f2...4f6...
                .d5..8b.2e...e4.3e...a83f..1dad..2f...6c......f6b..d6e....ccd...
                .d5..1f33e..5f4..e6.3f8.e7..4f9...f5..b9......ce7..9ea...8b.a9..
                .d5...8b.aecad4..3ceba7.3dedd5d7..5edec1......8f3..5f6..4e1..d5.
                ..........11.........c5...11........21..........................
                .................686bc..........................................
                .................2675...........................................""");
        compare("bold italic", draw(small.deriveFont(Font.BOLD | Font.ITALIC), true, false, 0), """
                ...66541......................35........1451......61...5....61..
                ..4fffff6....................bffc......8ffff5.....f6..4f2..8e...
                ..7e..1cc...354......35335..6f32b.....5f6.1cc.....d8..bf2.2f75..
                ..ab...bb.5cfffc....affffb..9e........9c...ba.....bb.2ff3.bc4f1.
                ..eb66af4.c71.5f3..8e4.8f8..bf8...52..7f86af2.....9d.9df34f3.e7.
                .1fffff5...2456f3..f6..3f4.ad4f6.4f2..6ffff9......7f1f6f4da..9db
                .4f1.2e8..afffff1.4f1..5f13f3.6f4da..2f811ae......4fad.faf1..aef
                .8d...8e.7e4..ad..5f1..cd.7f...afd1..7e...9d......2ff6.ff8..6f3d
                .ba...5f29f76bfa..2fb6bfa.4fb69ff5...6f969f6.......fe..fe..2f7.7
                .e7...2f52cfdaf7...7efbf6..6dfc4af6...9efc5........d7..e6..cb..1
                ..................11..6f1.......................................
                ..................5d79f8........................................
                ...................bfd6.........................................""");
        compare("turned", draw(small, false, true, 0.2), """
                ................................................................
                ................................................................
                ...ffff.........................................................
                ..f....f........................................................
                ..f....f........................................................
                ..f....f........................................................
                ..fffff...fffff.................................................
                ..f...f.......ff..fff.f....fff..................................
                .f....f........f.f...ff...f..f.....ffff.........................
                .f....f...ffffff.f....f...f.......f....f........................
                .......f.f....f..f....f...ff......f....f.....f..................
                .......f..f...f..f...f...f..f......f...f.....f....f.............
                ...........ffff..f...f...f..f..ff.fffff......f...ff...f.........
                ..................ffff...f...f.f..f...f......f...ff...f.........
                .....................f...f....f..f....f......f..f.f..f..........
                .................f..f.....fffff...f...f.......f.f.f..f...f...f..
                ..................ff..........ff...fff........ff..f.f....f..f...
                ..............................................ff..ff.....f.f....
                ..............................................f...ff.....fff....
                ..............................................f...f.....f..f....
                ..................................................f....ff..f....
                ............................................................f...""");
        compare("turned and antialiased", draw(small, true, false, 0.2), """
                ................................................................
                ..2741..........................................................
                ..7cbfc3........................................................
                ..a5..6e........................................................
                ..d2...d2.......................................................
                .1f6315e....1...................................................
                .4dadfd4..9ddf9.....2...........................................
                .78..5b...3..1b7..2eee671..2dfa.................................
                .a5...c3...32.4a..d6.1df...98.75.....1..........................
                .e2...87.3ecefd9.3c...6d...a6......1cefc2.......................
                .4....6a.96...b7.69...6a..3dc......98..6e.....29................
                ......16.6d536f3.5b...b7.1e359..12.b4...d2.....f...46...........
                ..........5ac8f...e727f3.69..a5.88.4c415e......e1..c9...94......
                ..............4...2ac9f..6a..1d5e1.addfc2......c3.4f9..4d.......
                .................2...5c..1e723be2.6a..2e2......96.ba9..d455.....
                .................4c55e4...29dc7c..88...a6......782d4a.7a.3c..1b.
                ..................5bc6.........67.3e624e2......5a963a2e1..d11c4.
                ...................................3adc5.......3ed.3bb7...97c5..
                ................................................f7.2ed...1e8c...
                ................................................a..1f4...c7.e...
                ....................................................6...9a..95..
                ........................................................1...3a..""");
    }

    static void measure(Font font, FontRenderContext context) {
        LineMetrics line = font.getLineMetrics("x", context);
        System.out.println(List.of(line.getAscent(), line.getDescent(), line.getLeading(), line.getUnderlineOffset()));
        System.out.println(font.getStringBounds("Hamburgefonstiv 0123\t", context));
        System.out.println(font.getMaxCharBounds(context));
        if (font.isPlain()) {
            GlyphVector glyphs = font.createGlyphVector(context, "Qé&");
            System.out.println(glyphs.getVisualBounds() + " " + glyphs.getOutline(3, 4).getBounds2D());
        }
    }

    static void shape(Font plain, FontRenderContext context) {
        Font refined = plain.deriveFont(Map.of(TextAttribute.KERNING, TextAttribute.KERNING_ON,
                TextAttribute.LIGATURES, TextAttribute.LIGATURES_ON));
        for (String text : List.of("AVATAR office", "السلام بِسْمِ", "e\u0301 q\u0307\u200d\t\ud835\udd38")) {
            for (Font font : List.of(plain, refined)) {
                int flags = text.charAt(0) > 'z' ? Font.LAYOUT_RIGHT_TO_LEFT : Font.LAYOUT_LEFT_TO_RIGHT;
                // The first character is only context.
                GlyphVector glyphs = font.layoutGlyphVector(context, text.toCharArray(), 1, text.length(), flags);
                int count = glyphs.getNumGlyphs();
                System.out.println(Arrays.toString(glyphs.getGlyphCodes(0, count, null))
                        + Arrays.toString(glyphs.getGlyphCharIndices(0, count, null))
                        + Arrays.toString(glyphs.getGlyphPositions(0, count + 1, null)));
            }
        }
    }

    static void breakLines(Font font) {
        var text = new AttributedString("The quick brown fox שלום עולם jumps over the lazy dog.");
        text.addAttribute(TextAttribute.FONT, font);
        var lines = new LineBreakMeasurer(text.getIterator(), new FontRenderContext(null, true, true));
        for (TextLayout line; (line = lines.nextLayout(120)) != null; ) {
            System.out.println(line.getCharacterCount() + " " + line.getAdvance() + " " + line.hitTestChar(40, 0));
        }
    }

    /** Which font stands behind a logical one depends on the machine. */
    static void findInstalledFonts() {
        var families = List.of(GraphicsEnvironment.getLocalGraphicsEnvironment().getAvailableFontFamilyNames());
        Graphics2D graphics = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics();
        for (String name : List.of("Dialog", "SansSerif", "Serif", "Monospaced", "DejaVu Serif", "No such font")) {
            Font font = new Font(name, Font.BOLD, 14);
            FontMetrics metrics = graphics.getFontMetrics(font);
            System.out.println(font.getFamily() + " " + font.getFontName() + " " + families.contains(name) + " "
                    + (metrics.charWidth('i') == metrics.charWidth('W')) + " " + (metrics.getAscent() > 8));
        }
        FontMetrics serif = graphics.getFontMetrics(new Font("DejaVu Serif", Font.BOLD, 14));
        System.out.println(serif.getHeight() + " " + serif.getMaxAdvance() + " " + serif.stringWidth("Hamburg"));
    }

    /** Returns a row of shades for each row of pixels. */
    static String draw(Font font, boolean isAntialiased, boolean isFractional, double angle) {
        var image = new BufferedImage(64, angle == 0 ? 13 : 22, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(KEY_ANTIALIASING, isAntialiased ? VALUE_ANTIALIAS_ON : VALUE_ANTIALIAS_OFF);
        graphics.setRenderingHint(
                KEY_FRACTIONALMETRICS, isFractional ? VALUE_FRACTIONALMETRICS_ON : VALUE_FRACTIONALMETRICS_OFF);
        graphics.setFont(font);
        graphics.rotate(angle, 0, 10);
        graphics.drawString("Rag&8 Wx", 0, 10);
        var picture = new StringBuilder();
        for (int y = 0; y < image.getHeight(); y++) {
            picture.append(y == 0 ? "" : "\n");
            for (int x = 0; x < image.getWidth(); x++) {
                picture.append(SHADES.charAt(image.getRGB(x, y) >> 4 & 15));
            }
        }
        return picture.toString();
    }

    static void compare(String name, String picture, String expected) {
        int ink = 0;
        int difference = 0;
        for (int i = 0; i < picture.length(); i++) {
            int shade = SHADES.indexOf(expected.charAt(i));
            ink += Math.max(shade, 0);
            difference += Math.abs(shade - SHADES.indexOf(picture.charAt(i)));
        }
        System.out.println(name + (difference <= TOLERANCE * ink ? " is close" : " differs:\n" + picture));
    }
}
