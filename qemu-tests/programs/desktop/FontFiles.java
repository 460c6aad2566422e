// needs: system
// stress: 2000
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.awt.font.TextAttribute;
import java.awt.font.TextLayout;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A TrueType font that the program writes, whole and damaged. It needs no font of the machine. */
public class FontFiles {
    static final FontRenderContext CONTEXT = new FontRenderContext(null, true, true);

    public static void main(String[] arguments) throws Exception {
        byte[] file = write();
        Font font = load(file);
        System.out.println(font.getFontName() + " " + font.getNumGlyphs() + " " + font.canDisplayUpTo("ABC"));
        System.out.println(font.getStringBounds("AB", CONTEXT));
        System.out.println(font.createGlyphVector(CONTEXT, "AB").getVisualBounds());
        System.out.println(new TextLayout("AB", font, CONTEXT).getAdvance() + " " + kernedAdvance(font));
        BufferedImage image = draw(font);
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                System.out.print((image.getRGB(x, y) & 255) == 0 ? '.' : '#');
            }
            System.out.println();
        }

        for (byte[] bad : new byte[][] {new byte[0], new byte[100], Arrays.copyOf(file, 40)}) {
            try {
                System.out.println("loaded " + load(bad).getFontName());
            } catch (FontFormatException expected) {
                System.out.println("refused " + bad.length + " bytes");
            }
        }
        // What a damaged glyph looks like is unspecified. Any other exception, or a crash, fails the test.
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 100; i++) {
            byte[] damaged = file.clone();
            for (int changes = 0; changes < 2; changes++) {
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            }
            try {
                Font loaded = load(damaged);
                draw(loaded);
                kernedAdvance(loaded);
            } catch (FontFormatException expected) {
                refused++;
            }
        }
        System.out.println("refused " + refused + " damaged files");
    }

    static Font load(byte[] file) throws IOException, FontFormatException {
        return Font.createFont(Font.TRUETYPE_FONT, new ByteArrayInputStream(file)).deriveFont(16f);
    }

    static double kernedAdvance(Font font) {
        Font kerned = font.deriveFont(Map.of(TextAttribute.KERNING, TextAttribute.KERNING_ON));
        return kerned.layoutGlyphVector(CONTEXT, new char[] {'A', 'B'}, 0, 2, 0).getGlyphPosition(2).getX();
    }

    static BufferedImage draw(Font font) {
        var image = new BufferedImage(26, 12, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setFont(font);
        graphics.drawString("AB", 0, 11);
        return image;
    }

    /** The em has 1,024 units. A is a rectangle, and B is A with a second one to its right and lower. */
    static byte[] write() {
        Map<String, byte[]> tables = new TreeMap<>();
        tables.put("head", words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, 1024, 0, 0, 0, 0, 0, 0, 0, 0, 0, -64, 768, 640,
                0, 8, 2, 0, 0));
        tables.put("hhea", words(1, 0, 800, -200, 50, 896, 0, 0, 768, 1, 0, 0, 0, 0, 0, 0, 0, 3));
        tables.put("maxp", words(1, 0, 3, 4, 1, 8, 2, 2, 0, 0, 0, 0, 8, 1, 2, 1));
        tables.put("hmtx", words(512, 0, 512, 64, 896, 64));
        tables.put("cmap", words(0, 1, 3, 1, 0, 12, 4, 32, 0, 4, 4, 1, 0,
                'B', 0xffff, 0, 'A', 0xffff, 1 - 'A', 1, 0, 0));
        tables.put("loca", words(0, 0, 17, 30));
        tables.put("glyf", words(1, 64, 0, 384, 640, 3, 0, 0x0101, 0x0101, 64, 0, 320, 0, 0, 640, 0, -640,
                -1, 64, -64, 768, 640, 0x23, 1, 0, 0, 0x03, 1, 384, -64));
        tables.put("kern", words(0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -128));
        byte[] name = "Blocks".getBytes(StandardCharsets.UTF_16BE);
        byte[] records = words(0, 2, 30, 3, 1, 0x409, 1, name.length, 0, 3, 1, 0x409, 4, name.length, 0);
        tables.put("name", ByteBuffer.allocate(records.length + name.length).put(records).put(name).array());

        ByteBuffer file = ByteBuffer.allocate(1024).put(words(1, 0, tables.size(), 128, 3, 16));
        int end = 12 + 16 * tables.size();
        for (var table : tables.entrySet()) {
            byte[] bytes = table.getValue();
            file.put(table.getKey().getBytes(StandardCharsets.US_ASCII)).putInt(0).putInt(end).putInt(bytes.length);
            file.put(end, bytes);
            end += bytes.length + 3 & -4;
        }
        return Arrays.copyOf(file.array(), end);
    }

    static byte[] words(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * values.length);
        for (int value : values) {
            bytes.putShort((short) value);
        }
        return bytes.array();
    }
}
