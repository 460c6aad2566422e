// Draws seeded random shapes and images on every type of image, and filters them. Prints checksums of the samples.
// With a number as its argument, it prints that many single cases for each type and operation instead.
// run: -Djava.awt.headless=true
// needs: system
// stress: 20000
import java.awt.AlphaComposite;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.LinearGradientPaint;
import java.awt.Paint;
import java.awt.RadialGradientPaint;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.TexturePaint;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.geom.AffineTransform;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.awt.geom.RoundRectangle2D;
import java.awt.image.AffineTransformOp;
import java.awt.image.BufferedImage;
import java.awt.image.BufferedImageOp;
import java.awt.image.ByteLookupTable;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.ConvolveOp;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Kernel;
import java.awt.image.LookupOp;
import java.awt.image.RescaleOp;
import java.util.Arrays;
import java.util.Random;

public class Drawing {
    enum Type {
        INT_RGB, INT_ARGB, INT_ARGB_PRE, INT_BGR, BYTE_BGR, BYTE_ABGR, BYTE_ABGR_PRE, RGB_565, RGB_555, GRAY, GRAY_16,
        BINARY, INDEXED, TWO_BITS, FOUR_BITS, INDEXED_MASK, INDEXED_ALPHA, INDEXED_GRAY, INT_MASK, INT_RGBX, BYTE_RGBA,
    }

    enum Operation {
        FILL_RECT, DRAW_RECT, LINE, POLYGON, FILL_POLYGON, FILL, DRAW, COPY_AREA, IMAGE, SCALED, TRANSFORMED,
        COLORS, WARP, CONVOLVE, LOOKUP, RESCALE,
    }

    static final int WIDTH = 47;
    static final int HEIGHT = 39;
    static final Object[] INTERPOLATIONS = {
        RenderingHints.VALUE_INTERPOLATION_NEAREST_NEIGHBOR, RenderingHints.VALUE_INTERPOLATION_BILINEAR,
        RenderingHints.VALUE_INTERPOLATION_BICUBIC,
    };

    final Random random;
    final StringBuilder choices = new StringBuilder();

    Drawing(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
    }

    boolean chance(int outOf, String name) {
        boolean isChosen = random.nextInt(outOf) == 0;
        choices.append(isChosen ? " " + name : "");
        return isChosen;
    }

    int pick(int count, String name) {
        int choice = random.nextInt(count);
        choices.append(' ').append(name).append(choice);
        return choice;
    }

    int whole() {
        return random.nextInt(40) == 0 ? random.nextInt(-3000, 3000) : random.nextInt(-8, 55);
    }

    float real() {
        return whole() + (random.nextBoolean() ? random.nextFloat() : random.nextInt(4) / 4f);
    }

    int argb() {
        int bits = random.nextInt();
        return switch (random.nextInt(8)) {
            case 0 -> bits & 0xffffff;
            case 1, 2, 3 -> bits;
            default -> bits | 0xff000000;
        };
    }

    ColorModel palette(int bits, boolean hasAlpha, int transparent, boolean isGray) {
        int[] colors = new int[bits < 8 ? 1 << bits : 100];
        Arrays.setAll(colors, i -> isGray ? random.nextInt(256) * 0x010101 : argb());
        return new IndexColorModel(bits, colors.length, colors, 0, hasAlpha, transparent, DataBuffer.TYPE_BYTE);
    }

    /** Returns noise, which is sometimes a part of a larger image. */
    BufferedImage image(Type type, int width, int height) {
        ColorModel model = switch (type) {
            case TWO_BITS -> palette(2, false, -1, false);
            case FOUR_BITS -> palette(4, false, -1, false);
            case INDEXED_MASK -> palette(8, false, 3, false);
            case INDEXED_ALPHA -> palette(8, true, -1, false);
            case INDEXED_GRAY -> palette(8, false, -1, true);
            case INT_MASK -> new DirectColorModel(25, 0xff0000, 0xff00, 0xff, 0x1000000);
            case INT_RGBX -> new DirectColorModel(32, 0xff000000, 0xff0000, 0xff00);
            case BYTE_RGBA -> new ComponentColorModel(ColorSpace.getInstance(ColorSpace.CS_sRGB), true, false,
                    Transparency.TRANSLUCENT, DataBuffer.TYPE_BYTE);
            default -> null;
        };
        int margin = random.nextInt(4) == 0 ? 3 : 0;
        BufferedImage image = model == null ? new BufferedImage(width + margin, height + margin, type.ordinal() + 1)
                : new BufferedImage(model, model.createCompatibleWritableRaster(width + margin, height + margin),
                        false, null);
        int limit = image.getColorModel() instanceof IndexColorModel palette ? palette.getMapSize()
                : type == Type.GRAY ? 256 : type == Type.GRAY_16 ? 65536 : 0;
        for (int i = 0; i < width * height; i++) {
            if (limit > 0) {
                image.getRaster().setSample(margin + i % width, margin + i / width, 0, random.nextInt(limit));
            } else {
                image.setRGB(margin + i % width, margin + i / width, argb());
            }
        }
        return margin == 0 ? image : image.getSubimage(margin, margin, width, height);
    }

    BufferedImage source() {
        Type type = Type.values()[random.nextInt(Type.values().length)];
        choices.append(" from_").append(type);
        return image(type, random.nextInt(1, 30), random.nextInt(1, 30));
    }

    Shape shape() {
        return switch (pick(6, "shape")) {
            case 0 -> new Rectangle2D.Float(real(), real(), real(), real());
            case 1 -> new Ellipse2D.Float(real(), real(), real(), real());
            case 2 -> new Line2D.Float(real(), real(), real(), real());
            case 3 -> new RoundRectangle2D.Float(real(), real(), real(), real(), 9, 7);
            default -> path();
        };
    }

    Shape path() {
        Path2D path = new Path2D.Float(random.nextInt(2));
        path.moveTo(real(), real());
        for (int i = random.nextInt(1, 7); i > 0; i--) {
            switch (random.nextInt(8)) {
                case 0 -> path.moveTo(real(), real());
                case 1 -> path.closePath();
                case 2, 3 -> path.quadTo(real(), real(), real(), real());
                case 4, 5 -> path.curveTo(real(), real(), real(), real(), real(), real());
                default -> path.lineTo(real(), real());
            }
        }
        return path;
    }

    Paint paint() {
        Color[] colors = {new Color(argb(), true), new Color(argb(), true)};
        float[] stops = {0.1f, 0.8f};
        return switch (pick(4, "paint")) {
            case 0 -> new GradientPaint(real(), real(), colors[0], real(), real(), colors[1], random.nextBoolean());
            case 1 -> new LinearGradientPaint(real(), -9, real(), 30.1f, stops, colors);
            case 2 -> new RadialGradientPaint(real(), real(), 25, stops, colors);
            default -> new TexturePaint(image(Type.values()[random.nextInt(3)], 5, 4), new Rectangle(1, 2, 9, 7));
        };
    }

    AffineTransform transform() {
        AffineTransform transform = AffineTransform.getTranslateInstance(
                random.nextInt(80) / 4.0, random.nextInt(80) / 4.0);
        switch (pick(5, "transform")) {
            case 0 -> transform.scale(random.nextDouble(0.2, 3), random.nextDouble(0.2, 3));
            case 1 -> transform.scale(random.nextBoolean() ? 2 : -1, random.nextBoolean() ? 0.5 : -1);
            case 2 -> transform.quadrantRotate(random.nextInt(4));
            case 3 -> transform.rotate(random.nextDouble(-1, 2), random.nextDouble(-1, 1));
            default -> transform.shear(random.nextDouble(-0.8, 0.8), random.nextDouble(-0.8, 0.8));
        }
        return transform;
    }

    void configure(Graphics2D g) {
        g.setColor(new Color(argb(), true));
        choices.append(g.getColor().getAlpha() < 255 ? " translucent" : "");
        if (chance(2, "smooth")) {
            g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        }
        if (chance(3, "pure")) {
            g.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        }
        if (chance(6, "painted")) {
            g.setPaint(paint());
        }
        if (chance(3, "composite")) {
            g.setComposite(AlphaComposite.getInstance(
                    chance(3, "over") ? 3 : pick(12, "rule") + 1, chance(2, "faded") ? random.nextFloat() : 1));
        } else if (chance(10, "xor")) {
            g.setXORMode(new Color(argb()));
        }
        if (chance(3, "wide")) {
            g.setStroke(new BasicStroke(random.nextFloat(6), random.nextInt(3), random.nextInt(3), 4,
                    chance(4, "dashed") ? new float[] {5, 3} : null, 0));
        }
        if (chance(5, "box")) {
            g.clipRect(random.nextInt(20), random.nextInt(20), random.nextInt(40), random.nextInt(40));
        } else if (chance(5, "clip")) {
            g.clip(new Ellipse2D.Float(random.nextFloat(9), random.nextFloat(9), 35, 27));
        }
        if (chance(4, "moved")) {
            g.transform(transform());
        }
        g.setRenderingHint(RenderingHints.KEY_INTERPOLATION, INTERPOLATIONS[pick(3, "interpolation")]);
    }

    void draw(Graphics2D g, Operation operation) {
        int[] xs = {whole(), whole(), whole(), whole(), whole()};
        int[] ys = {whole(), whole(), whole(), whole(), whole()};
        Color background = chance(8, "background") ? new Color(argb(), true) : null;
        switch (operation) {
            case FILL_RECT -> g.fillRect(xs[0], ys[0], xs[1], ys[1]);
            case DRAW_RECT -> g.drawRect(xs[0], ys[0], xs[1], ys[1]);
            case LINE -> g.drawLine(xs[0], ys[0], xs[1], ys[1]);
            case POLYGON -> {
                if (chance(2, "closed")) {
                    g.drawPolygon(xs, ys, random.nextInt(6));
                } else {
                    g.drawPolyline(xs, ys, random.nextInt(6));
                }
            }
            case FILL_POLYGON -> g.fillPolygon(xs, ys, random.nextInt(6));
            case FILL -> g.fill(shape());
            case DRAW -> g.draw(shape());
            case COPY_AREA -> g.copyArea(xs[0], ys[0], xs[1], ys[1], random.nextInt(-9, 9), random.nextInt(-2, 3));
            case IMAGE -> g.drawImage(source(), xs[0] / 2, ys[0] / 2, background, null);
            case SCALED -> {
                if (chance(2, "part")) {
                    g.drawImage(source(), xs[0], ys[0], xs[1], ys[1], xs[2] / 2, ys[2] / 2, xs[3] / 2, ys[3] / 2, null);
                } else {
                    g.drawImage(source(), xs[0] / 2, ys[0] / 2, xs[1], ys[1], background, null);
                }
            }
            default -> g.drawImage(source(), transform(), null);
        }
    }

    BufferedImageOp filter(Operation operation, int bands) {
        return switch (operation) {
            case WARP -> new AffineTransformOp(transform(), pick(3, "interpolation") + 1);
            case CONVOLVE -> {
                int width = random.nextInt(1, 8);
                float[] weights = new float[width * random.nextInt(1, 8)];
                float range = chance(3, "strong") ? 2000f / (1 << random.nextInt(14)) : 0;
                for (int i = 0; i < weights.length; i++) {
                    weights[i] = range > 0 ? random.nextFloat(-range, range) / weights.length : 1f / weights.length;
                }
                yield new ConvolveOp(new Kernel(width, weights.length / width, weights), pick(2, "edge"), null);
            }
            case LOOKUP -> {
                byte[][] tables = new byte[chance(2, "single") ? 1 : bands][256];
                Arrays.stream(tables).forEach(random::nextBytes);
                yield new LookupOp(new ByteLookupTable(0, tables), null);
            }
            default -> {
                int count = chance(2, "single") ? 1 : bands;
                yield new RescaleOp(Arrays.copyOf(new float[] {1.3f, 0.7f, 1, 0.5f}, count),
                        Arrays.copyOf(new float[] {-9, 20, 3, 0}, count), null);
            }
        };
    }

    /** Some of the rectangles leave the image or the array. */
    int moveColors(BufferedImage image) {
        if (chance(4, "premultiplied")) {
            image.coerceData(true);
        }
        int width = random.nextInt(20);
        int scan = random.nextInt(-1, 4) + width;
        int[] given = chance(2, "new") ? null : new int[170];
        int[] colors = image.getRGB(random.nextInt(-1, 30), 2, width, 9, given, 3, scan);
        image.setRGB(5, random.nextInt(-1, 33), width, 9, colors, 2, scan);
        image.setRGB(random.nextInt(WIDTH + 1), 7, image.getRGB(3, random.nextInt(HEIGHT + 1)) ^ argb());
        DataBuffer storage = image.getRaster().getDataBuffer();
        int checksum = Arrays.hashCode(colors);
        for (int i = 0; i < storage.getSize(); i++) {
            checksum = 31 * checksum + storage.getElem(i);
        }
        return checksum;
    }

    /** HotSpot misplaces the pixels of some lines where several share a byte, and mixes up some filters' channels. */
    static boolean isFaultyOnHotSpot(Type type, Operation operation) {
        return switch (type) {
            case BINARY, TWO_BITS, FOUR_BITS ->
                operation != Operation.FILL_POLYGON && operation.compareTo(Operation.DRAW) <= 0;
            case INT_BGR, RGB_565, RGB_555 -> operation == Operation.WARP;
            case INT_RGBX -> operation == Operation.WARP || operation == Operation.LOOKUP;
            case INT_MASK -> operation == Operation.LOOKUP;
            default -> false;
        };
    }

    int run(Type type, Operation operation) {
        BufferedImage image = image(type, WIDTH, HEIGHT);
        try {
            if (operation == Operation.COLORS) {
                return moveColors(image);
            } else if (operation.compareTo(Operation.WARP) < 0) {
                Graphics2D g = image.createGraphics();
                configure(g);
                draw(g, operation);
            } else {
                BufferedImageOp filter = filter(operation, image.getRaster().getNumBands());
                boolean isPlain = type.compareTo(Type.BYTE_ABGR_PRE) <= 0 || type == Type.GRAY;
                int growth = operation.compareTo(Operation.CONVOLVE) <= 0 ? random.nextInt(-5, 6) : 0;
                image = filter.filter(image,
                        isPlain && chance(3, "into") ? image(type, WIDTH + growth, HEIGHT - growth) : null);
            }
        } catch (RuntimeException | InternalError e) {
            choices.append(' ').append(e.getClass().getSimpleName());
            return e.getClass().getName().hashCode();
        }
        return Arrays.hashCode(image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (int[]) null));
    }

    public static void main(String[] args) {
        int cases = args.length > 0 ? Integer.parseInt(args[0]) : 6;
        for (Type type : Type.values()) {
            for (Operation operation : Operation.values()) {
                if (isFaultyOnHotSpot(type, operation)) {
                    continue;
                }
                int checksum = 0;
                for (int i = 0; i < cases; i++) {
                    Drawing drawing = new Drawing((i * 32L + type.ordinal()) * 32 + operation.ordinal());
                    int result = drawing.run(type, operation);
                    checksum = 31 * checksum + result;
                    if (args.length > 0) {
                        System.out.println(type + " " + operation + " " + i + " " + result + drawing.choices);
                    }
                }
                if (args.length == 0) {
                    System.out.println(type + " " + operation + " " + checksum);
                }
            }
        }
    }
}
