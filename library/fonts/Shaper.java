package rimage.rt.fonts;

import static rimage.rt.NativeMemory.UNSAFE;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.awt.geom.Point2D;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import jdk.internal.misc.Unsafe;
import rimage.rt.annotate.Optional;
import sun.font.Font2D;
import sun.font.FontStrike;
import sun.font.FontStrikeDesc;
import sun.font.GlyphLayout;
import sun.font.TextRecord;

/** Lays out runs of text in one face, with kerning, ligatures and the rules of complex scripts. */
final class Shaper {
    static final int WORDS_PER_GLYPH = 6;

    private static final float ONE = 1 << 16;
    /** Shaping looks at five characters on each side of a run, which may be pairs. */
    private static final int CONTEXT = 10;
    /** Takes the place of a variation selector in the question for a glyph's advance. */
    private static final int ADVANCE = -1;

    private final Face face;
    /** The strike whose advances the face holds. */
    private Reference<FontStrike> measured = new WeakReference<>(null);

    Shaper(Face face) {
        this.face = face;
    }

    /** Returns the glyphs as {@code shaping.rs} writes them, or null if the font is corrupt. */
    synchronized int[] shape(Font2D font, FontStrike strike, TextRecord text, int script, int flags, float size) {
        if (!measured.refersTo(strike)) {
            face.forgetAdvances();
            measured = new WeakReference<>(strike);
        }
        int first = Math.max(text.start - CONTEXT, 0);
        int length = Math.min(text.text.length - text.limit, CONTEXT) + text.limit - first;
        int[] header = {length, text.start - first, text.limit - first, script, flags, (int) (size * ONE)};
        long run = UNSAFE.allocateMemory(4 * header.length + 2L * length);
        try {
            UNSAFE.copyMemory(header, Unsafe.ARRAY_INT_BASE_OFFSET, null, run, 4 * header.length);
            for (int i = 0; i < length; i++) {
                UNSAFE.putChar(run + 4 * header.length + 2L * i, text.text[first + i]);
            }
            int[] answer = face.shape(run);
            for (; answer != null && answer[0] < 0; answer = face.shape(run)) {
                for (int i = 1; i < answer.length; i += 2) {
                    face.tell(answer[i], answer[i + 1], lookUp(font, strike, answer[i], answer[i + 1]));
                }
            }
            return answer;
        } finally {
            UNSAFE.freeMemory(run);
        }
    }

    private static int lookUp(Font2D font, FontStrike strike, int selector, int subject) {
        return switch (selector) {
            case ADVANCE -> (int) (((Target_FontStrike) (Object) strike).getGlyphMetrics(subject).x * ONE);
            case 0 -> font.charToGlyphRaw(subject);
            default -> font.charToVariationGlyphRaw(subject, selector);
        };
    }

    /** Appends shaped glyphs at the pen, and moves it past them. */
    static void store(int[] shaped, int slot, int firstIndex, Point2D.Float pen, GlyphLayout.GVData glyphs) {
        if (glyphs._count + shaped[0] > glyphs._glyphs.length) {
            glyphs.grow(shaped[0]);
        }
        float x = 0;
        float y = 0;
        for (int at = 1; at < shaped.length; at += WORDS_PER_GLYPH) {
            int index = glyphs._count++;
            glyphs._glyphs[index] = shaped[at] | slot;
            glyphs._indices[index] = firstIndex + shaped[at + 1];
            glyphs._positions[2 * index] = pen.x + x + shaped[at + 2] / ONE;
            glyphs._positions[2 * index + 1] = pen.y + y - shaped[at + 3] / ONE;
            x += shaped[at + 4] / ONE;
            y += shaped[at + 5] / ONE;
        }
        pen.setLocation(pen.x + x, pen.y + y);
        glyphs._positions[2 * glyphs._count] = pen.x;
        glyphs._positions[2 * glyphs._count + 1] = pen.y;
    }

    @Optional
    @TargetClass(className = "sun.font.SunLayoutEngine")
    static final class Target_SunLayoutEngine {
        @Alias
        private Target_LayoutEngineKey key;

        /** The original chooses between two bindings of HarfBuzz. */
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        public void layout(FontStrikeDesc description, float[] matrix, float size, int slot, int firstIndex,
                TextRecord text, int flags, Point2D.Float pen, GlyphLayout.GVData glyphs) {
            Font2D font = key.font();
            Face face = Scalers.faceOf(font);
            FontStrike strike = ((Target_Font2D) (Object) font).getStrike(description);
            int[] shaped = face == null ? null : face.shaper.shape(font, strike, text, key.script(), flags, size);
            if (shaped != null) {
                store(shaped, slot, firstIndex, pen, glyphs);
            }
        }
    }

    @Optional
    @TargetClass(className = "sun.font.GlyphLayout$LayoutEngineKey")
    static final class Target_LayoutEngineKey {
        @Alias
        native Font2D font();

        @Alias
        native int script();
    }

    @Optional
    @TargetClass(className = "sun.font.Font2D")
    static final class Target_Font2D {
        @Alias
        native FontStrike getStrike(FontStrikeDesc description);
    }

    @Optional
    @TargetClass(className = "sun.font.FontStrike")
    static final class Target_FontStrike {
        @Alias
        native Point2D.Float getGlyphMetrics(int glyph);
    }
}
