package rimage.rt.java2d;

import java.awt.Composite;
import java.util.Arrays;
import sun.java2d.SurfaceData;
import sun.java2d.loops.CompositeType;
import sun.java2d.loops.GraphicsPrimitive;
import sun.java2d.loops.XORComposite;
import sun.java2d.pipe.Region;
import sun.java2d.pipe.SpanIterator;

/** Carries rows of pixels from one image to another, for every kind of blit. */
final class Copier {
    private final Surface source;
    private final Surface target;
    private final CompositeType mode;
    private final Composite composite;
    /** Tells whether a pixel means the same in both images. */
    private final boolean isVerbatim;
    private Blender blender;
    private byte[] mask;
    private int maskOffset;
    private int maskScan;
    private boolean hasBackground;
    private int background;

    Copier(Object loop, SurfaceData from, SurfaceData to, Composite composite) {
        source = Surface.of(from);
        target = Surface.of(to, (GraphicsPrimitive) loop);
        mode = ((GraphicsPrimitive) loop).getCompositeType();
        this.composite = composite;
        isVerbatim = source.palette == null ? source.format == target.format
                : target.palette != null && source.format != Format.BINARY
                        && source.pixels.getClass() == target.pixels.getClass()
                        && source.palette.isPrefixOf(target.palette);
    }

    /** Makes transparent pixels take this colour. */
    Copier over(int argb) {
        hasBackground = true;
        background = target.solid(argb);
        return this;
    }

    void copy(Region clip, int sourceX, int sourceY, int x, int y, int width, int height) {
        copy(area(clip, sourceX, sourceY, x, y, width, height), clip, sourceX - x, sourceY - y);
    }

    void blend(GraphicsPrimitive loop, Region clip, int sourceX, int sourceY, int x, int y, int width, int height,
            byte[] coverages, int offset, int scan) {
        Region area = area(clip, sourceX, sourceY, x, y, width, height);
        blender = new Blender(loop, target, composite, area);
        mask = coverages;
        maskOffset = offset - y * scan - x;
        maskScan = scan;
        copy(area, clip, sourceX - x, sourceY - y);
    }

    private Region area(Region clip, int sourceX, int sourceY, int x, int y, int width, int height) {
        Region readable = source.bounds.getBoundsIntersectionXYWH(sourceX, sourceY, width, height);
        return readable.isEmpty() ? Region.EMPTY_REGION : target.within(clip).getBoundsIntersectionXYWH(
                Region.clipAdd(x, readable.getLoX() - sourceX), Region.clipAdd(y, readable.getLoY() - sourceY),
                readable.getWidth(), readable.getHeight());
    }

    private void copy(Region area, Region clip, int shiftX, int shiftY) {
        if (area.isEmpty()) {
            return;
        }
        boolean isPlain = isVerbatim && mode == CompositeType.SrcNoEa && !hasBackground;
        int[] row = isPlain ? null : new int[area.getWidth()];
        int[] span = new int[4];
        for (SpanIterator spans = Surface.spans(area, clip); spans.nextSpan(span);) {
            int x = span[0];
            int count = span[2] - x;
            for (int y = span[1]; y < span[3]; y++) {
                if (isPlain) {
                    target.pixels.copy(source.pixels, x + shiftX, y + shiftY, x, y, count);
                    continue;
                }
                source.pixels.read(x + shiftX, y + shiftY, count, row);
                if (blender == null) {
                    put(row, x, y, count, x, area.getLoY() + y - span[1]);
                } else {
                    source.decode(row, count);
                    blender.start(area.getLoX(), span[1]);
                    int offset = maskOffset + y * maskScan + x;
                    blender.blit(row, source.format.isPremultiplied(), x, y, count, mask, offset);
                }
            }
        }
    }

    /** Stretches the source, taking the nearest pixel. */
    void scale(Region clip, Stretch across, Stretch down) {
        Region area = target.within(clip).getBoundsIntersectionXYXY(
                across.start(), down.start(), across.end(source.bounds.getHiX()), down.end(source.bounds.getHiY()));
        if (area.isEmpty()) {
            return;
        }
        int[] columns = new int[area.getWidth()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = Math.clamp(across.source(area.getLoX() + i), 0, source.bounds.getHiX() - 1)
                    * source.pixels.size();
        }
        int[] row = new int[columns.length];
        int[] span = new int[4];
        for (SpanIterator spans = Surface.spans(area, clip); spans.nextSpan(span);) {
            int count = span[2] - span[0];
            int first = span[0] - area.getLoX();
            int[] distances = first == 0 ? columns : Arrays.copyOfRange(columns, first, first + count);
            for (int y = span[1]; y < span[3]; y++) {
                int sourceY = Math.clamp(down.source(y), 0, source.bounds.getHiY() - 1);
                source.pixels.gather(source.pixels.row(sourceY), distances, count, row);
                put(row, span[0], y, count, area.getLoX(), area.getLoY() + y - span[1]);
            }
        }
    }

    /** Writes pixels of the source, and spoils the row. */
    private void put(int[] row, int x, int y, int count, int patternX, int patternY) {
        if (mode != CompositeType.SrcNoEa || hasBackground) {
            for (int i = 0; i < count; i++) {
                putOne(row[i], x + i, y, patternX + i, patternY);
            }
            return;
        }
        if (!isVerbatim) {
            source.decode(row, count);
            for (int i = source.format.isPremultiplied() ? 0 : count; i < count; i++) {
                row[i] = Argb.unpremultiply(row[i]);
            }
            if (target.format.isPremultiplied()) {
                Argb.premultiply(row, count);
            }
            target.encode(row, count, patternX, patternY);
        }
        target.pixels.write(x, y, count, row);
    }

    /** Writes or toggles a pixel, unless the source is mostly transparent there. */
    private void putOne(int pixel, int x, int y, int patternX, int patternY) {
        int argb = source.format.decode(pixel, source.palette);
        if (mode == CompositeType.Xor && source.format != Format.INT_ARGB) {
            target.pixels.set(x, y, target.pixels.get(x, y) ^ pixel ^ ((XORComposite) composite).getXorPixel());
        } else if (argb >= 0) {
            if (hasBackground) {
                target.pixels.set(x, y, background);
            }
        } else if (mode == CompositeType.Xor) {
            int drawn = target.solid(argb);
            target.pixels.set(x, y, target.pixels.get(x, y) ^ Pen.toggle((XORComposite) composite, drawn));
        } else {
            target.pixels.set(x, y, target.pixel(argb, patternX, patternY));
        }
    }
}
