// Writes and reads the lossless formats with ImageIO, and loads, scales and filters images through the toolkit.
// run: -Djava.awt.headless=true
// needs: system
// stress: 20000
import java.awt.Color;
import java.awt.Desktop;
import java.awt.Graphics2D;
import java.awt.GraphicsEnvironment;
import java.awt.Image;
import java.awt.Toolkit;
import java.awt.event.KeyEvent;
import java.awt.image.BufferedImage;
import java.awt.image.CropImageFilter;
import java.awt.image.FilteredImageSource;
import java.awt.image.PixelGrabber;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataFormat;
import javax.imageio.stream.ImageOutputStream;
import javax.swing.ImageIcon;
import org.w3c.dom.Node;

public class ImageFormats {
    static final String[] FORMATS = {"png", "gif", "bmp", "wbmp", "tiff"};

    static void show(String what, Callable<Object> value) {
        try {
            System.out.println(what + ": " + value.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    /** Noise fills the dictionaries of the compressors, and the even half gives them runs. */
    static BufferedImage picture(int type, int size) {
        BufferedImage image = new BufferedImage(size, size - 3, type);
        Random random = new Random(type);
        for (int i = 0; i < size * image.getHeight(); i++) {
            image.setRGB(i % size, i / size, i % size < size / 2 ? random.nextInt() : 0xff3366cc);
        }
        return image;
    }

    static String describe(BufferedImage image) {
        int width = image.getWidth();
        return "type " + image.getType() + ", " + width + "x" + image.getHeight() + ", "
                + Arrays.hashCode(image.getRaster().getPixels(0, 0, width, image.getHeight(), (int[]) null));
    }

    static byte[] write(BufferedImage image, String format, String compression, boolean isInterlaced)
            throws IOException {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ImageWriteParam parameters = writer.getDefaultWriteParam();
        if (compression != null) {
            parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
            parameters.setCompressionType(compression);
        }
        if (parameters.canWriteProgressive()) {
            parameters.setProgressiveMode(isInterlaced ? ImageWriteParam.MODE_DEFAULT : ImageWriteParam.MODE_DISABLED);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream output = ImageIO.createImageOutputStream(bytes)) {
            writer.setOutput(output);
            writer.write(null, new IIOImage(image, null, null), parameters);
        }
        return bytes.toByteArray();
    }

    static String read(byte[] bytes) throws IOException {
        return describe(ImageIO.read(new ByteArrayInputStream(bytes)));
    }

    static String outline(Node node) {
        StringBuilder text = new StringBuilder(node.getNodeName()).append(node.getAttributes().getLength());
        for (Node child = node.getFirstChild(); child != null; child = child.getNextSibling()) {
            text.append('(').append(outline(child)).append(')');
        }
        return text.toString();
    }

    static void metadata(String format, byte[] bytes) throws IOException {
        ImageReader reader = ImageIO.getImageReadersByFormatName(format).next();
        reader.setInput(ImageIO.createImageInputStream(new ByteArrayInputStream(bytes)));
        for (IIOMetadata metadata : new IIOMetadata[] {reader.getImageMetadata(0), reader.getStreamMetadata()}) {
            for (String name : metadata == null ? new String[0] : metadata.getMetadataFormatNames()) {
                show(format + " " + name, () -> outline(metadata.getAsTree(name)).hashCode());
                show("  format", () -> {
                    IIOMetadataFormat schema = metadata.getMetadataFormat(name);
                    String child = schema.getChildNames(schema.getRootName())[0];
                    return child + ", " + schema.getElementDescription(child, Locale.ROOT);
                });
                show("  merged", () -> {
                    metadata.mergeTree(name, metadata.getAsTree(name));
                    return outline(metadata.getAsTree(name)).hashCode();
                });
            }
        }
    }

    static void codecs() throws IOException {
        System.out.println(new TreeSet<>(Arrays.asList(ImageIO.getReaderMIMETypes())));
        for (String format : FORMATS) {
            for (int type = BufferedImage.TYPE_INT_RGB; type <= BufferedImage.TYPE_BYTE_INDEXED; type++) {
                BufferedImage image = picture(type, 19);
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                show(format + " " + type, () -> ImageIO.write(image, format, bytes) ? read(bytes.toByteArray()) : "no");
            }
            byte[] bytes = write(picture(BufferedImage.TYPE_BYTE_BINARY, 19), format, null, true);
            metadata(format, bytes);
            show(format + " cut short", () -> read(Arrays.copyOf(bytes, bytes.length / 2)));
        }
        for (String compression : new String[] {"LZW", "ZLib", "Deflate", "PackBits", "CCITT RLE", "CCITT T.6"}) {
            int type = compression.startsWith("CCITT") ? BufferedImage.TYPE_BYTE_BINARY : BufferedImage.TYPE_INT_ARGB;
            show("tiff " + compression, () -> read(write(picture(type, 19), "tiff", compression, false)));
        }
        show("bmp runs", () -> read(write(picture(BufferedImage.TYPE_BYTE_INDEXED, 19), "bmp", "BI_RLE8", false)));
        show("bmp of a wrong kind", () -> write(picture(BufferedImage.TYPE_INT_RGB, 19), "bmp", "BI_RLE4", false));
    }

    static String grab(Image image) throws InterruptedException {
        PixelGrabber grabber = new PixelGrabber(image, 0, 0, -1, -1, true);
        return grabber.grabPixels() + ", " + grabber.getWidth() + ", " + Arrays.hashCode((int[]) grabber.getPixels());
    }

    static String draw(Image image) {
        ImageIcon icon = new ImageIcon(image);
        BufferedImage canvas = new BufferedImage(60, 50, BufferedImage.TYPE_INT_ARGB);
        Graphics2D g = GraphicsEnvironment.getLocalGraphicsEnvironment().createGraphics(canvas);
        g.drawImage(icon.getImage(), 2, 1, Color.ORANGE, null);
        g.drawImage(icon.getImage(), 20, 20, 35, 25, null);
        return icon.getImageLoadStatus() + ", " + icon.getIconWidth() + ", " + describe(canvas);
    }

    static void toolkit() throws IOException {
        Toolkit toolkit = Toolkit.getDefaultToolkit();
        for (String format : new String[] {"gif", "png"}) {
            for (int type : new int[] {BufferedImage.TYPE_BYTE_INDEXED, BufferedImage.TYPE_BYTE_BINARY, 2}) {
                for (boolean isInterlaced : new boolean[] {false, true}) {
                    byte[] bytes = write(picture(type, type == 2 ? 19 : 120), format, null, isInterlaced);
                    show(format + " grabbed", () -> grab(toolkit.createImage(bytes)));
                    show(format + " drawn", () -> draw(toolkit.createImage(bytes)));
                }
            }
        }
        byte[] gif = write(picture(BufferedImage.TYPE_BYTE_INDEXED, 40), "gif", null, false);
        Random random = new Random(1);
        for (int i = 0; i < 8; i++) {
            byte[] damaged = Arrays.copyOf(gif, i < 3 ? gif.length - random.nextInt(400) : gif.length);
            damaged[damaged.length - 1 - random.nextInt(400)] ^= (byte) (i < 3 ? 0 : random.nextInt());
            show("damaged gif", () -> grab(toolkit.createImage(damaged)));
        }
        Path file = Files.write(Files.createTempFile("picture", ".gif"), gif);
        show("file", () -> draw(toolkit.getImage(file.toString())));
        show("url", () -> draw(toolkit.createImage(file.toUri().toURL())));
        show("file by ImageIO", () -> describe(ImageIO.read(file.toFile())));
        Files.delete(file);
        BufferedImage image = picture(BufferedImage.TYPE_INT_ARGB, 40);
        show("smooth", () -> draw(image.getScaledInstance(17, -1, Image.SCALE_SMOOTH)));
        show("fast", () -> draw(picture(BufferedImage.TYPE_BYTE_INDEXED, 40).getScaledInstance(55, 9, 0)));
        show("cropped", () -> draw(toolkit.createImage(
                new FilteredImageSource(image.getSource(), new CropImageFilter(3, 4, 20, 10)))));
        show("volatile", () -> {
            var copy = image.createGraphics().getDeviceConfiguration().createCompatibleVolatileImage(40, 30);
            copy.createGraphics().drawImage(image, 0, 0, null);
            return describe(copy.getSnapshot());
        });
        show("screen", toolkit::getScreenSize);
        show("desktop", Desktop::isDesktopSupported);
        show("key", () -> KeyEvent.getKeyText(KeyEvent.VK_PAGE_DOWN).isEmpty());
    }

    public static void main(String[] args) throws IOException {
        codecs();
        toolkit();
    }
}
