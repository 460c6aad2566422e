package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.ListResourceBundle;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.ServiceLoader;
import rimage.rt.annotate.Optional;
import rimage.rt.annotate.Original;
import rimage.rt.loaders.Modules;
import rimage.rt.open.OpenWorld;
import sun.util.resources.Bundles;

/**
 * The message bundles of the JDK's modules. An image includes a bundle if it contains the bundle's base name as a
 * string.
 */
final class Messages {
    private static final Map<String, Archive> ARCHIVES = new HashMap<>();

    private Messages() {}

    /** The builder calls this to add a bundle to the image. */
    static void include(String baseName) {
        ARCHIVES.put(baseName, new Archive("Messages", baseName));
    }

    static ResourceBundle load(String baseName, Locale locale) {
        Archive archive = ARCHIVES.get(baseName.replace('/', '.'));
        Object[][] contents = archive == null ? null : archive.contents(":".concat(Languages.suffix(locale)));
        return contents == null ? null : new ListResourceBundle() {
            @Override
            protected Object[][] getContents() {
                return contents;
            }
        };
    }

    @TargetClass(value = ResourceBundle.class, innerClass = "CacheKey")
    static final class Target_CacheKey {
        @Alias
        native String getName();

        @Alias
        native Locale getLocale();
    }

    @TargetClass(ResourceBundle.class)
    static final class Target_ResourceBundle {
        @Original("loadBundle")
        private static native ResourceBundle search(Target_CacheKey key, List<String> formats,
                ResourceBundle.Control control, Module module, Module caller);

        @Original("getServiceLoader")
        private static native ServiceLoader<?> providers(Module module, String baseName);

        /** Loads a bundle of a named module. The JDK's modules have their bundles in archives. */
        @Substitute
        private static ResourceBundle loadBundle(Target_CacheKey key, List<String> formats,
                ResourceBundle.Control control, Module module, Module caller) {
            if (OpenWorld.isOn() && !ARCHIVES.containsKey(key.getName().replace('/', '.'))) {
                // The runtime's classes count as java.base, and ask on behalf of the module itself.
                return search(key, formats, control, module, caller == Object.class.getModule() ? module : caller);
            }
            return Modules.isOwn(module)
                    ? search(key, formats, control, module, caller) : load(key.getName(), key.getLocale());
        }

        @Substitute
        private static ServiceLoader<?> getServiceLoader(Module module, String baseName) {
            return Modules.isOwn(module) || OpenWorld.isOn() && !Modules.isOfJdk(module)
                    ? providers(module, baseName) : null;
        }
    }

    /** The original casts its bundle to {@code PropertyResourceBundle}, which an archived bundle is not. */
    @Optional
    @TargetClass(className = "com.sun.rowset.JdbcRowSetResourceBundle")
    static final class Target_JdbcRowSetResourceBundle {
        @Inject
        private transient ResourceBundle messages;

        @Substitute
        private Target_JdbcRowSetResourceBundle() {
            messages = ResourceBundle.getBundle("com.sun.rowset.RowSetResourceBundle", Locale.getDefault(),
                    getClass().getModule());
        }

        @Substitute
        Enumeration<String> getKeys() {
            return messages.getKeys();
        }

        @Substitute
        Object handleGetObject(String key) {
            return messages.containsKey(key) ? messages.getObject(key) : null;
        }
    }

    @TargetClass(Bundles.class)
    static final class Target_Bundles {
        /** Returns the bundle's name under the language's former or current code, without using regular expressions. */
        @Substitute
        static String toOtherBundleName(String baseName, String bundleName, Locale locale) {
            String codes = "he iw he id in id yi ji yi";
            String language = locale.getLanguage();
            int index = language.length() == 2 ? codes.indexOf(language) : -1;
            String start = baseName + "_" + language;
            if (index % 3 != 0 || !bundleName.equals(start) && !bundleName.startsWith(start + "_")) {
                return bundleName;
            }
            return baseName + "_" + codes.substring(index + 3, index + 5) + bundleName.substring(start.length());
        }
    }
}
