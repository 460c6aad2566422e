package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.text.BreakIterator;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import rimage.rt.annotate.Original;
import sun.text.RuleBasedBreakIterator;

/**
 * Substitutions that keep the locale providers and Unicode's larger tables out of case mapping and regular expressions.
 */
final class Unicode {
    private Unicode() {}

    private interface WordRules {
        BreakIterator PROTOTYPE = new RuleBasedBreakIterator("words", Builder.jdkTable("Characters", "words"));
    }

    @TargetClass(className = "java.lang.ConditionalSpecialCasing")
    static final class Target_ConditionalSpecialCasing {
        @Alias
        private static native boolean isCased(int codePoint);

        /** Whether a sigma is the last cased letter of its word, but not the first. */
        @Substitute
        private static boolean isFinalCased(String text, int index, Locale locale) {
            BreakIterator words = (BreakIterator) WordRules.PROTOTYPE.clone();
            words.setText(text);
            boolean follows = false;
            for (int at = index; !follows && !words.isBoundary(at);
                    at -= Character.charCount(text.codePointBefore(at))) {
                follows = isCased(text.codePointBefore(at));
            }
            int at = index + Character.charCount(text.codePointAt(index));
            for (; follows && at < text.length() && !words.isBoundary(at);
                    at += Character.charCount(text.codePointAt(at))) {
                if (isCased(text.codePointAt(at))) {
                    return false;
                }
            }
            return follows;
        }
    }

    private static final class CombiningClasses {
        /**
         * One element for each run of code points: the first code point shifted left by eight bits, and the run's
         * combining class.
         */
        static final int[] RUNS;

        static {
            String[] runs = Words.of(Builder.jdkText("Characters", "combining"), ' ');
            RUNS = new int[runs.length];
            for (int i = 0; i < runs.length; i++) {
                RUNS[i] = Integer.parseInt(runs[i]);
            }
        }

        private CombiningClasses() {}
    }

    @TargetClass(className = "sun.text.Normalizer")
    static final class Target_Normalizer {
        /** Case mapping calls this method, and the original needs 36 KB of normalization data. */
        @Substitute
        static int getCombiningClass(int codePoint) {
            int found = Arrays.binarySearch(CombiningClasses.RUNS, codePoint << Byte.SIZE | 0xff);
            return CombiningClasses.RUNS[Math.max(found >= 0 ? found : -found - 2, 0)] & 0xff;
        }
    }

    private static Error lacksNormalization() {
        return Unsupported.without("Canonical equivalence in a pattern that the build did not see",
                "-H:+AddCanonicalPatterns");
    }

    @TargetClass(className = "java.util.regex.Pattern$NFCCharProperty")
    static final class Target_NFCCharProperty {
        @Original("match")
        private native boolean matchNormalized(Matcher matcher, int index, CharSequence text);

        @Substitute
        boolean match(Matcher matcher, int index, CharSequence text) {
            if (!Parts.canonicalPatterns) {
                throw lacksNormalization();
            }
            return matchNormalized(matcher, index, text);
        }
    }

    @TargetClass(Pattern.class)
    static final class Target_Pattern {
        @Alias
        private int[] temp;

        @Alias
        private int cursor, patternLength;

        @Alias
        private native int read();

        @Alias
        private native PatternSyntaxException error(String message);

        @Alias
        private int flags0;

        @Original("addFlag")
        private native void parseFlags();

        /** An initializer that sets {@code (?c)} runs at run time, so that the build sees its pattern. */
        @Substitute
        private void addFlag() {
            parseFlags();
            if ((flags0 & Pattern.CANON_EQ) != 0) {
                Builder.requireBoot("compiles a pattern with CANON_EQ");
            }
        }

        @Original("normalize")
        private static native String expandEquivalents(String pattern);

        /** Defers a calling initializer to run time, so that the analysis sees its call and its flags. */
        @Substitute
        private static String normalize(String pattern) {
            Builder.requireBoot("compiles a pattern with CANON_EQ");
            if (!Parts.canonicalPatterns) {
                throw lacksNormalization();
            }
            return expandEquivalents(pattern);
        }

        /**
         * Parses what follows {@code \N}. Every regular expression can reach this method, and the character names take
         * 175 KB.
         */
        @Substitute
        private int N() {
            if (read() != '{') {
                throw error("Illegal character name escape sequence");
            }
            int start = cursor;
            while (read() != '}') {
                if (cursor >= patternLength) {
                    throw error("Unclosed character name escape sequence");
                }
            }
            if (!Builder.isBuilding() && !Parts.characterNames) {
                throw Unsupported.without("A \\N in a pattern that the build did not see", "-H:+AddCharacterNames");
            }
            String name = new String(temp, start, cursor - 1 - start);
            try {
                return Character.codePointOf(name);
            } catch (IllegalArgumentException unknown) {
                throw error("Unknown character name [" + name + "]");
            }
        }
    }
}
