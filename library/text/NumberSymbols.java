package rimage.rt.text;

import java.util.Locale;
import rimage.rt.Builder;
import rimage.rt.Words;

/**
 * The symbols that {@code Formatter} needs of a locale, found without the locale providers. A group size of zero means
 * no grouping.
 */
final class NumberSymbols {
    static final NumberSymbols PLAIN = new NumberSymbols(Locale.US, '0', '.', ',', 3);

    private static NumberSymbols latest = PLAIN;

    private final Locale locale;
    final char zero;
    final char decimalSeparator;
    final char groupingSeparator;
    private final int groupSize;

    private NumberSymbols(Locale locale, int zero, int decimalSeparator, int groupingSeparator, int groupSize) {
        this.locale = locale;
        this.zero = (char) zero;
        this.decimalSeparator = (char) decimalSeparator;
        this.groupingSeparator = (char) groupingSeparator;
        this.groupSize = groupSize;
    }

    /** Returns a locale's symbols. As in {@code Formatter}, null means no localization. */
    static NumberSymbols of(Locale locale) {
        if (locale == null || locale == Locale.US || locale == Locale.ROOT || locale == Locale.ENGLISH) {
            return PLAIN;
        }
        NumberSymbols symbols = latest;
        return symbols.locale == locale ? symbols : (latest = Graph.search(locale));
    }

    /**
     * Appends the localized digits of an unsigned number, which begins at {@code start} and may have a decimal point.
     */
    void appendDigits(StringBuilder text, CharSequence digits, int start, boolean isGrouped) {
        int point = start;
        while (point < digits.length() && digits.charAt(point) != '.') {
            point++;
        }
        for (int i = start; i < digits.length(); i++) {
            if (isGrouped && groupSize > 0 && i > start && i < point && (point - i) % groupSize == 0) {
                text.append(groupingSeparator);
            }
            text.append(i == point ? decimalSeparator : (char) (digits.charAt(i) - '0' + zero));
        }
    }

    private static final class Graph {
        /**
         * The index of the first node to visit, and then the nodes, separated by semicolons. A leaf is {@code = ZERO
         * DECIMAL GROUPING SIZE}. Any other node branches on one part of the locale, and is {@code LEVEL IF_EMPTY
         * IF_OTHER PART:NODE...}.
         */
        static final String NODES = Builder.jdkText("Numbers", "graph");

        private Graph() {}

        static NumberSymbols search(Locale locale) {
            String[] parts = parts(locale);
            String node = node(number(Words.at(NODES, ';', 0), 0));
            while (node.charAt(0) != '=') {
                String part = parts[number(node, 0)];
                int branch = node.indexOf(" " + part + ":");
                node = node(branch >= 0 ? number(node.substring(branch + part.length() + 2), 0)
                        : number(node, part.isEmpty() ? 1 : 2));
            }
            return new NumberSymbols(locale, number(node, 1), number(node, 2), number(node, 3), number(node, 4));
        }

        private static String[] parts(Locale locale) {
            String language = Languages.current(locale.getLanguage());
            String numbering = locale.getUnicodeLocaleType("nu");
            String override = numbering == null ? DefaultLocale.regionOverride(locale) : null;
            String region = override == null ? locale.getCountry() : override;
            return new String[] {
                Languages.includes(language) ? language : "", locale.getScript(), region, locale.getVariant(),
                numbering == null ? "" : numbering,
            };
        }

        private static String node(int index) {
            return Words.at(NODES, ';', index);
        }

        private static int number(String words, int index) {
            int value = 0;
            for (char digit : Words.at(words, ' ', index).toCharArray()) {
                value = value * 10 + digit - '0';
            }
            return value;
        }
    }
}
