package rimage.rt.jpeg;

import javax.imageio.IIOException;
import rimage.rt.jpeg.Codec.Conversion;

/** The colour spaces of files and pixels, in the order of the JDK's codes for them. */
enum Colors {
    UNKNOWN(0), GREY(1), RGB(3), YCBCR(3), CMYK(4), YCCK(4);

    private static final String UNSUPPORTED = "Unsupported color conversion request";

    final int components;

    Colors(int components) {
        this.components = components;
    }

    /** What libjpeg takes a file to hold. */
    static Colors of(Parser header) {
        int transform = header.adobeTransform;
        return switch (header.frame.components().length) {
            case 1 -> GREY;
            case 3 -> header.isJfif ? YCBCR
                    : transform >= 0 ? transformed(header, 1, RGB, YCBCR)
                    : header.frame.hasIds('R', 'G', 'B') ? RGB : YCBCR;
            case 4 -> transform >= 0 ? transformed(header, 2, CMYK, YCCK) : CMYK;
            default -> UNKNOWN;
        };
    }

    private static Colors transformed(Parser header, int expected, Colors plain, Colors transformed) {
        if (header.adobeTransform != 0 && header.adobeTransform != expected) {
            header.source.warn("Unknown Adobe color transform code " + header.adobeTransform);
        }
        return header.adobeTransform == 0 ? plain : transformed;
    }

    /** ImageIO distrusts a transform that contradicts the guess, and looks at the sampling where nothing names one. */
    static Colors forImageIo(Parser header) {
        Colors guess = of(header);
        if (header.adobeTransform >= 0 && (guess == YCBCR || guess == YCCK)) {
            return header.adobeTransform == (guess == YCBCR ? 1 : 2) ? guess : UNKNOWN;
        }
        Frame.Component[] all = header.frame.components();
        if (guess == YCBCR && !header.isJfif && !header.frame.hasIds(1, 2, 3)) {
            return sampleAlike(all[0], all[1]) && sampleAlike(all[0], all[2]) ? RGB : YCBCR;
        }
        if (guess == CMYK && (all[1].across() > all[0].across() && all[2].across() > all[0].across()
                || all[1].down() > all[0].down() && all[2].down() > all[0].down())) {
            return YCCK;
        }
        return guess;
    }

    private static boolean sampleAlike(Frame.Component first, Frame.Component second) {
        return first.across() == second.across() && first.down() == second.down();
    }

    /** The colours of the pixels that a file decodes to, unless others are asked for. */
    Colors usualPixels() {
        return this == YCBCR ? RGB : this == YCCK ? CMYK : this;
    }

    Conversion decodingTo(Colors pixels) throws IIOException {
        if (this == GREY && pixels == RGB) {
            return Conversion.GREY_AS_RGB;
        }
        return this == YCBCR && pixels == GREY ? Conversion.LUMA : encodingFrom(pixels);
    }

    Conversion encodingFrom(Colors pixels) throws IIOException {
        Faults.require(pixels == this || pixels == usualPixels(), UNSUPPORTED);
        return pixels == this ? Conversion.NONE : this == YCBCR ? Conversion.RGB : Conversion.CMYK;
    }
}
