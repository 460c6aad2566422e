package rimage.rt;

/** Splits the strings in which the runtime keeps its tables. {@code String.split} would pull in regular expressions. */
public final class Words {
    private Words() {}

    /** Returns the non-empty parts between separators. */
    public static String[] of(String text, char separator) {
        int count = 0;
        for (int i = 0; i < text.length(); i++) {
            count += text.charAt(i) != separator && (i == 0 || text.charAt(i - 1) == separator) ? 1 : 0;
        }
        String[] words = new String[count];
        for (int next = 0, start = 0, end; next < count; start = end + 1) {
            end = end(text, separator, start);
            if (end > start) {
                words[next++] = text.substring(start, end);
            }
        }
        return words;
    }

    /** Returns the part after {@code index} separators, which is empty if there are fewer separators. */
    public static String at(String text, char separator, int index) {
        int start = 0;
        for (int i = 0; i < index; i++) {
            start = Math.min(end(text, separator, start) + 1, text.length());
        }
        return text.substring(start, end(text, separator, start));
    }

    /** Compares ASCII letters without case. {@code equalsIgnoreCase} would pull in Unicode's case tables. */
    public static boolean equalsIgnoringAsciiCase(String first, String second) {
        boolean equal = first.length() == second.length();
        for (int i = 0; equal && i < first.length(); i++) {
            int lower = first.charAt(i) | 0x20;
            equal = first.charAt(i) == second.charAt(i)
                    || lower == (second.charAt(i) | 0x20) && lower >= 'a' && lower <= 'z';
        }
        return equal;
    }

    /** Parses a decimal number of at most 18 digits. Returns -1 for any other text. */
    public static long number(String text) {
        long value = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9 || i == 18) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return text.isEmpty() ? -1 : value;
    }

    /** Returns the end of the part that begins at {@code start}. */
    public static int end(String text, char separator, int start) {
        int end = text.indexOf(separator, start);
        return end < 0 ? text.length() : end;
    }
}
