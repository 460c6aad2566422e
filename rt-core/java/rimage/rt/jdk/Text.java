package rimage.rt.jdk;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Locale;
import rimage.rt.Unsupported;

/** Charsets, case mapping and character names, without service loading, resources or locale providers. */
final class Text {
    private Text() {}

    /** Apart, so that only an image that looks a charset up by name has them all. */
    static final class Charsets {
        static final Charset[] ALL = {
            StandardCharsets.UTF_8, StandardCharsets.US_ASCII, StandardCharsets.ISO_8859_1,
            StandardCharsets.UTF_16, StandardCharsets.UTF_16BE, StandardCharsets.UTF_16LE,
        };

        private Charsets() {}
    }

    @TargetClass(Charset.class)
    static final class Target_Charset {
        @Alias
        private String name;

        @Alias
        private String[] aliases;

        @Alias
        private static native void checkName(String name);

        @Substitute
        private static Charset lookup(String wanted) {
            if (wanted == null) {
                throw new IllegalArgumentException("Null charset name");
            }
            // Spares the boot the other charsets.
            if (wanted.equals("UTF-8")) {
                return sun.nio.cs.UTF_8.INSTANCE;
            }
            checkName(wanted);
            for (Charset charset : Charsets.ALL) {
                if (((Target_Charset) (Object) charset).isCalled(wanted)) {
                    return charset;
                }
            }
            return null;
        }

        private boolean isCalled(String wanted) {
            boolean matches = equalsIgnoringAsciiCase(name, wanted);
            for (String alias : aliases) {
                matches |= equalsIgnoringAsciiCase(alias, wanted);
            }
            return matches;
        }

        @Substitute
        static java.util.SortedMap<String, Charset> availableCharsets() {
            java.util.SortedMap<String, Charset> all = new java.util.TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (Charset charset : Charsets.ALL) {
                all.put(charset.name(), charset);
            }
            return Collections.unmodifiableSortedMap(all);
        }
    }

    /** For legal charset names. {@code equalsIgnoreCase} would need Unicode's case tables. */
    static boolean equalsIgnoringAsciiCase(String first, String second) {
        boolean equal = first.length() == second.length();
        for (int i = 0; equal && i < first.length(); i++) {
            equal = (first.charAt(i) | 0x20) == (second.charAt(i) | 0x20);
        }
        return equal;
    }

    @TargetClass(className = "java.lang.ConditionalSpecialCasing")
    static final class Target_ConditionalSpecialCasing {
        @Alias
        private static native boolean isCased(int codePoint);

        /** Whether a sigma ends its word. The JDK finds the word with a {@code BreakIterator}. */
        @Substitute
        private static boolean isFinalCased(String text, int index, Locale locale) {
            return hasCasedInWord(text, index, -1) && !hasCasedInWord(text, index + 1, 1);
        }

        /** A word runs over letters, digits and marks, and over one joining character between letters. */
        private static boolean hasCasedInWord(String text, int from, int direction) {
            boolean afterLetter = true;
            boolean afterJoiner = false;
            for (int at = from; direction < 0 ? at > 0 : at < text.length(); ) {
                int codePoint = direction < 0 ? text.codePointBefore(at) : text.codePointAt(at);
                at += direction * Character.charCount(codePoint);
                int type = Character.getType(codePoint);
                if (isCased(codePoint)) {
                    return true;
                } else if (Character.isLetter(codePoint) || Character.isDigit(codePoint) && !afterJoiner) {
                    afterLetter = Character.isLetter(codePoint);
                    afterJoiner = false;
                } else if (afterLetter && !afterJoiner && (type == Character.DASH_PUNCTUATION
                        || type == Character.CONNECTOR_PUNCTUATION || "\u00ad\u2027\"'.".indexOf(codePoint) >= 0)) {
                    afterJoiner = true;
                } else if (type != Character.NON_SPACING_MARK && type != Character.ENCLOSING_MARK
                        && type != Character.COMBINING_SPACING_MARK && type != Character.FORMAT) {
                    return false;
                }
            }
            return false;
        }
    }

    @TargetClass(className = "sun.text.Normalizer")
    static final class Target_Normalizer {
        private static final int BASE = 0;
        private static final int BELOW = 220;
        private static final int ABOVE = 230;

        /**
         * Turkish and Lithuanian case mapping ask whether a mark sits above its letter, elsewhere, or is none. This
         * knows the block of marks that Latin letters take, in place of the JDK's 36 KB of normalization data.
         */
        @Substitute
        static int getCombiningClass(int c) {
            if (c < 0x300 || c > 0x36f || c == 0x34f) {
                return BASE;
            }
            boolean isAbove = c <= 0x314 || c >= 0x33d && c <= 0x344 || c == 0x346 || c >= 0x34a && c <= 0x34c
                    || c >= 0x350 && c <= 0x352 || c == 0x357 || c == 0x35b || c >= 0x363;
            return isAbove ? ABOVE : BELOW;
        }
    }

    @TargetClass(className = "java.lang.CharacterName")
    static final class Target_CharacterName {
        /** Every regular expression can reach it, through {@code \N}. */
        @Substitute
        static Target_CharacterName getInstance() {
            throw Unsupported.feature("The table of character names");
        }
    }

    @TargetClass(className = "jdk.internal.icu.impl.ICUBinary")
    static final class Target_ICUBinary {
        @Substitute
        static java.nio.ByteBuffer getRequiredData(String path) {
            throw Unsupported.feature("Unicode normalization and bidirectional text");
        }
    }
}
