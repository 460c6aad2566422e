package rimage.rt.java2d;

import java.util.Arrays;

/** The colours of an {@code IndexColorModel}, and the search for the nearest of them. */
final class Palette {
    private static final int CELLS = 1 << 15;
    /** What ordered dithering adds to a channel, for each place in a square of 8 by 8 pixels. */
    private static final byte[] NOISE = new byte[64];

    static {
        for (int place = 0; place < 64; place++) {
            int rank = 0;
            for (int bit = 0; bit < 3; bit++) {
                int x = place >> bit & 1;
                int y = place >> 3 + bit & 1;
                rank = rank * 4 + (x ^ y) * 2 + y;
            }
            NOISE[place] = (byte) (rank * 40 / 64 - 20);
        }
    }

    /** The array has an entry for every value of a pixel. */
    final int[] colors;
    private final int size;
    private Cube cube;
    private Grays grays;

    Palette(int[] colors, int size) {
        this.colors = colors;
        this.size = size;
    }

    /** Tells whether each index of this palette has the same colour in the other. */
    boolean isPrefixOf(Palette other) {
        return size <= other.size && Arrays.equals(colors, 0, size, other.colors, 0, size);
    }

    int nearest(int rgb) {
        return cube().nearest[Format.encode555(rgb)] & 255;
    }

    int nearestGray(int gray) {
        Grays known = grays;
        if (known == null) {
            grays = known = new Grays(this);
        }
        return known.nearest[gray];
    }

    /** Adds the noise of a place to a colour. Each channel sees the square mirrored differently. */
    int dither(int rgb, int x, int y, boolean sparesPrimaries) {
        if (sparesPrimaries && (rgb & Argb.RGB) == (rgb & 0x010101) * 255 && cube().hasPrimaries) {
            return rgb;
        }
        int place = (y & 7) << 3 | x & 7;
        return Math.clamp((rgb >> 16 & 255) + NOISE[place], 0, 255) << 16
                | Math.clamp((rgb >> 8 & 255) + NOISE[place ^ 7], 0, 255) << 8
                | Math.clamp((rgb & 255) + NOISE[place ^ 56], 0, 255);
    }

    /** Threads may race to make the tables, whose final fields publish them. */
    private Cube cube() {
        Cube known = cube;
        return known != null ? known : (cube = new Cube(this));
    }

    /** An index for each colour of 15 bits. The palette's colours spread through the cube one step at a time. */
    private static final class Cube {
        final byte[] nearest = new byte[CELLS];
        final boolean hasPrimaries;

        Cube(Palette palette) {
            boolean[] isTaken = new boolean[CELLS];
            char[] queue = new char[CELLS];
            int end = 0;
            // The order of visits decides ties: the palette from both ends, then each wave backwards.
            for (int i = 0; i < palette.size; i++) {
                int index = i % 2 == 0 ? i / 2 : palette.size - 1 - i / 2;
                end = claim(Format.encode555(palette.colors[index]), index, isTaken, queue, end);
            }
            for (int start = 0, wave = end; start < wave; start = wave, wave = end) {
                for (int i = wave - 1; i >= start; i--) {
                    int cell = queue[i];
                    for (int shift = 10; shift >= 0; shift -= 5) {
                        int level = cell >> shift & 31;
                        end = level < 31 ? claim(cell + (1 << shift), nearest[cell], isTaken, queue, end) : end;
                        end = level > 0 ? claim(cell - (1 << shift), nearest[cell], isTaken, queue, end) : end;
                    }
                }
            }
            hasPrimaries = largestErrorAtCorners(palette) <= 5;
        }

        private int claim(int cell, int index, boolean[] isTaken, char[] queue, int end) {
            if (isTaken[cell]) {
                return end;
            }
            isTaken[cell] = true;
            nearest[cell] = (byte) index;
            queue[end] = (char) cell;
            return end + 1;
        }

        private int largestErrorAtCorners(Palette palette) {
            int largest = 0;
            for (int corner = 0; corner < 8; corner++) {
                int rgb = ((corner & 4) << 14 | (corner & 2) << 7 | corner & 1) * 255;
                int error = rgb ^ palette.colors[nearest[Format.encode555(rgb)] & 255];
                largest = Math.max(Math.max(largest, error >> 16 & 255), Math.max(error >> 8 & 255, error & 255));
            }
            return largest;
        }
    }

    /** An index for each level of grey. A gap between two of the palette's levels is split in the middle. */
    private static final class Grays {
        final int[] nearest = new int[256];

        Grays(Palette palette) {
            Arrays.fill(nearest, -1);
            for (int i = 0; i < palette.size; i++) {
                if (palette.colors[i] != 0) {
                    nearest[palette.colors[i] & 255] = i;
                }
            }
            int previous = -1;
            for (int level = 0; level < 256; level++) {
                if (nearest[level] < 0) {
                    nearest[level] = level == 0 ? 0 : nearest[level - 1];
                    continue;
                }
                if (level > previous + 1) {
                    Arrays.fill(nearest, previous < 0 ? 0 : (previous + level) / 2, level, nearest[level]);
                }
                previous = level;
            }
        }
    }
}
