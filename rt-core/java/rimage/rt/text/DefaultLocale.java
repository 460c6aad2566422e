package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Locale;
import java.util.Optional;
import rimage.rt.Builder;
import rimage.rt.SystemProperties;
import sun.util.locale.LocaleExtensions;
import sun.util.locale.LocaleUtils;

/** The default locale, which the run's properties name, and locales without the JDK's tables of soft references. */
final class DefaultLocale {
    private DefaultLocale() {}

    /** {@code category} is a suffix of the properties' keys, or empty. */
    private static Locale initial(String category, LocaleExtensions extensions) {
        return Target_Locale.getInstance(property("user.language", category, "en"),
                property("user.script", category, ""), property("user.country", category, ""),
                property("user.variant", category, ""), extensions);
    }

    /** Only for build time, since the JDK parses them with a regular expression. */
    private static LocaleExtensions extensions(String category) {
        String text = Builder.property("user.extensions".concat(category));
        text = text == null ? Builder.property("user.extensions") : text;
        return text == null ? null : Target_Locale.getDefaultExtensions(text).orElse(null);
    }

    private static String property(String key, String category, String fallback) {
        String value = SystemProperties.initial(key.concat(category));
        value = value == null ? SystemProperties.initial(key) : value;
        return value == null ? fallback : value;
    }

    static Target_Locale inside(Locale locale) {
        return (Target_Locale) (Object) locale;
    }

    /** The country that the locale's {@code rg} keyword names, or null. */
    static String regionOverride(Locale locale) {
        String code = locale.getUnicodeLocaleType("rg");
        boolean isCountry = code != null && code.length() == 6 && code.endsWith("zzzz")
                && code.charAt(0) >= 'a' && code.charAt(1) >= 'a';
        return isCountry ? Target_LocaleUtils.toUpperString(code.substring(0, 2)) : null;
    }

    @TargetClass(Locale.class)
    static final class Target_Locale {
        @Alias
        private static Locale defaultLocale;

        @Inject
        private static LocaleExtensions initialExtensions, initialDisplayExtensions, initialFormatExtensions;

        @Alias
        static native Locale getInstance(
                String language, String script, String country, String variant, LocaleExtensions extensions);

        @Alias
        static native Optional<LocaleExtensions> getDefaultExtensions(String extensions);

        @Alias
        native Target_BaseLocale getBaseLocale();

        @Alias
        native LocaleExtensions getLocaleExtensions();

        /** The initializer calls it, at build time. The default is chosen when it is first asked for. */
        @Substitute
        private static Locale initDefault() {
            initialExtensions = extensions("");
            initialDisplayExtensions = extensions(".display");
            initialFormatExtensions = extensions(".format");
            return null;
        }

        @Substitute
        private static Locale initDefault(Locale.Category category) {
            return category == Locale.Category.DISPLAY ? initial(".display", initialDisplayExtensions)
                    : initial(".format", initialFormatExtensions);
        }

        @Substitute
        static Locale getDefault() {
            if (defaultLocale == null) {
                synchronized (Locale.class) {
                    defaultLocale = defaultLocale == null ? initial("", initialExtensions) : defaultLocale;
                }
            }
            return defaultLocale;
        }
    }

    /** Locales compare by value. */
    @TargetClass(value = Locale.class, innerClass = "LocaleCache")
    static final class Target_LocaleCache {
        @Alias
        Target_LocaleCache() {}

        @Alias
        native Locale apply(Object key);

        @Substitute
        static Locale cache(Object key) {
            return new Target_LocaleCache().apply(key);
        }
    }

    @TargetClass(className = "sun.util.locale.BaseLocale")
    static final class Target_BaseLocale {
        @Alias
        private Target_BaseLocale(String language, String script, String region, String variant) {}

        @Alias
        static native String convertOldISOCodes(String language);

        /** The parts stay interned, since the JDK compares them by identity. */
        @Substitute
        static Target_BaseLocale getInstance(String language, String script, String region, String variant) {
            return new Target_BaseLocale(
                    convertOldISOCodes(LocaleUtils.toLowerString(language == null ? "" : language)).intern(),
                    Target_LocaleUtils.toTitleString(script == null ? "" : script).intern(),
                    Target_LocaleUtils.toUpperString(region == null ? "" : region).intern(),
                    variant == null ? "" : variant.intern());
        }
    }

    @TargetClass(LocaleUtils.class)
    static final class Target_LocaleUtils {
        @Alias
        static native String toUpperString(String text);

        @Alias
        static native String toTitleString(String text);
    }
}
