package rimage.rt;

import java.util.HashMap;
import rimage.rt.annotate.RunDependent;

/** {@code String.intern}: the image's literals first, then what the run has added. */
public final class Interning {
    /** Sorted. The builder fills it once it knows which literals the image has. */
    @RunDependent
    private static String[] image;

    private static HashMap<String, String> added;

    private Interning() {}

    public static String intern(String text) {
        int low = 0;
        int high = image.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = text.compareTo(image[middle]);
            if (order == 0) {
                return image[middle];
            } else if (order < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        if (added == null) {
            added = new HashMap<>();
        }
        String earlier = added.putIfAbsent(text, text);
        return earlier == null ? text : earlier;
    }
}
