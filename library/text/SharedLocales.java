package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Locale;
import rimage.rt.Builder;

/**
 * Makes equal locales one object, as the JDK's cache of soft references does. Each instance is a node of a binary trie
 * that branches on the bits of a key's hash. A trie is used rather than a hash table since an application's initializer
 * may add to it at build time.
 */
final class SharedLocales {
    /**
     * Locales may come from a network, so the run's trie is dropped at this size, as a JVM drops its cache when memory
     * is short.
     */
    private static final int MAX_COUNT = 1 << 13;

    private static final SharedLocales BUILT = new SharedLocales(null, null);
    private static SharedLocales ofTheRun;
    private static int count;

    private final Object key;
    private final Locale locale;
    private volatile SharedLocales even, odd;

    private SharedLocales(Object key, Locale locale) {
        this.key = key;
        this.locale = locale;
    }

    /** Returns the key's node. If there is none, it inserts and returns {@code made}, which may be null. */
    private SharedLocales find(Object wanted, SharedLocales made) {
        SharedLocales node = this;
        for (int bits = wanted.hashCode(); node != null && !wanted.equals(node.key); bits >>>= 1) {
            SharedLocales child = (bits & 1) == 0 ? node.even : node.odd;
            if (child == null && made != null) {
                return (bits & 1) == 0 ? (node.even = made) : (node.odd = made);
            }
            node = child;
        }
        return node;
    }

    private static Locale shared(Object key) {
        SharedLocales known = BUILT.find(key, null);
        SharedLocales tree = Builder.isBuilding() ? null : ofTheRun;
        known = known == null && tree != null ? tree.find(key, null) : known;
        return known != null ? known.locale : add(new SharedLocales(key, new Target_LocaleCache().apply(key)));
    }

    private static synchronized Locale add(SharedLocales made) {
        if (Builder.isBuilding()) {
            return BUILT.find(made.key, made).locale;
        }
        if (count++ % MAX_COUNT == 0) {
            ofTheRun = new SharedLocales(null, null);
        }
        return ofTheRun.find(made.key, made).locale;
    }

    @TargetClass(value = Locale.class, innerClass = "LocaleCache")
    static final class Target_LocaleCache {
        @Alias
        Target_LocaleCache() {}

        @Alias
        native Locale apply(Object key);

        @Substitute
        static Locale cache(Object key) {
            return shared(key);
        }
    }
}
