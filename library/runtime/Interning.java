package rimage.rt;

import java.lang.ref.WeakReference;
import rimage.rt.annotate.RunDependent;

/**
 * Implements {@code String.intern}. It searches the image's literals first, and then a weak table of strings interned
 * at run time.
 */
public final class Interning {
    private static final int MIN_BUCKETS = 64;

    /** The image's interned strings, sorted. The builder fills the array once it knows which literals the image has. */
    @RunDependent
    private static String[] image;

    private static Entry[] buckets = new Entry[1];
    /** How many more entries the table takes before it drops the cleared ones and is resized. */
    private static int room;

    private Interning() {}

    private static final class Entry extends WeakReference<String> {
        final int hash;
        Entry next;

        Entry(String text, int hash) {
            super(text);
            this.hash = hash;
        }

        void addTo(Entry[] table) {
            next = table[hash & table.length - 1];
            table[hash & table.length - 1] = this;
        }
    }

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
        return findOrAdd(text, text.hashCode() ^ text.hashCode() >>> 16);
    }

    private static synchronized String findOrAdd(String text, int hash) {
        for (Entry entry = buckets[hash & buckets.length - 1]; entry != null; entry = entry.next) {
            String known = entry.hash == hash ? entry.get() : null;
            if (text.equals(known)) {
                return known;
            }
        }
        if (room == 0) {
            rebuild();
        }
        new Entry(text, hash).addTo(buckets);
        room--;
        return text;
    }

    private static void rebuild() {
        int live = 0;
        for (Entry first : buckets) {
            for (Entry entry = first; entry != null; entry = entry.next) {
                live += entry.refersTo(null) ? 0 : 1;
            }
        }
        Entry[] table = new Entry[Math.max(Integer.highestOneBit(live + live / 2) * 2, MIN_BUCKETS)];
        for (Entry first : buckets) {
            for (Entry entry = first, next; entry != null; entry = next) {
                next = entry.next;
                if (!entry.refersTo(null)) {
                    entry.addTo(table);
                }
            }
        }
        buckets = table;
        room = table.length - live;
    }
}
