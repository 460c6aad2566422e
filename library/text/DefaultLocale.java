package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import rimage.rt.Words;
import rimage.rt.annotate.DontInline;
import rimage.rt.lang.SystemProperties;
import sun.util.locale.InternalLocaleBuilder;
import sun.util.locale.LanguageTag;
import sun.util.locale.LocaleExtensions;
import sun.util.locale.LocaleUtils;

/**
 * Derives the default locale from the run's properties, and makes locales without the JDK's caches of soft references.
 */
final class DefaultLocale {
    private DefaultLocale() {}

    /** Returns the initial default locale. {@code category} is a suffix of the properties' keys, or empty. */
    private static Locale initial(String category) {
        // The old user.region is a country, a variant or both, and hides the three properties that it stands for.
        String region = property("user.region", "");
        String country = Words.at(region, '_', 0);
        String variant = region.substring(Math.min(country.length() + 1, region.length()));
        boolean isOld = !region.isEmpty();
        LocaleExtensions extensions = extensions(part("user.extensions", category, property("user.extensions", "")));
        if (extensions == null && !category.isEmpty()) {
            extensions = inside(Locale.getDefault()).getLocaleExtensions();
        }
        return Target_Locale.getInstance(
                part("user.language", category, property("user.language", "en")),
                part("user.script", category, isOld ? "" : property("user.script", "")),
                part("user.country", category, isOld ? country : property("user.country", "")),
                part("user.variant", category, isOld ? variant : property("user.variant", "")), extensions);
    }

    /**
     * Parses extensions such as {@code u-nu-thai-x-mine}, or returns null if they are malformed. The JDK's parser would
     * pull in regular expressions.
     */
    private static LocaleExtensions extensions(String text) {
        if (text.isEmpty()) {
            return null;
        }
        text = text.replace('_', '-');
        List<String> parts = new ArrayList<>();
        boolean isPrivate = false;
        int partStart = 0;
        for (int start = 0, end; start <= text.length(); start = end + 1) {
            end = Words.end(text, '-', start);
            String subtag = text.substring(start, end);
            if (!LanguageTag.isPrivateuseSubtag(subtag) || start == 0 && end != 1) {
                return null;
            } else if (subtag.length() == 1 && !isPrivate) {
                if (start == partStart + 2) {
                    return null;
                } else if (start > 0) {
                    parts.add(text.substring(partStart, start - 1));
                }
                partStart = start;
                isPrivate = LanguageTag.isPrivateusePrefix(subtag);
            }
        }
        String last = text.substring(partStart);
        if (last.length() == 1) {
            return null;
        } else if (!isPrivate) {
            parts.add(last);
        }
        return new Target_InternalLocaleBuilder().setExtensions(parts, isPrivate ? last : null).getLocaleExtensions();
    }

    @DontInline
    private static String part(String key, String category, String plain) {
        return category.isEmpty() ? plain : property(key.concat(category), plain);
    }

    @DontInline
    private static String property(String key, String fallback) {
        String value = SystemProperties.ofLocale(key);
        return value == null ? fallback : value;
    }

    static Target_Locale inside(Locale locale) {
        return (Target_Locale) (Object) locale;
    }

    /** Returns the country that the locale's {@code rg} keyword names, or null. */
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

        @Alias
        static native Locale getInstance(
                String language, String script, String country, String variant, LocaleExtensions extensions);

        @Alias
        native Target_BaseLocale getBaseLocale();

        @Alias
        native LocaleExtensions getLocaleExtensions();

        /** The class initializer calls this at build time. The default is chosen later, when it is first asked for. */
        @Substitute
        private static Locale initDefault() {
            return null;
        }

        @Substitute
        private static Locale initDefault(Locale.Category category) {
            return initial(category == Locale.Category.DISPLAY ? ".display" : ".format");
        }

        @Substitute
        static Locale getDefault() {
            if (defaultLocale == null) {
                synchronized (Locale.class) {
                    defaultLocale = defaultLocale == null ? initial("") : defaultLocale;
                }
            }
            return defaultLocale;
        }
    }

    @TargetClass(InternalLocaleBuilder.class)
    static final class Target_InternalLocaleBuilder {
        @Alias
        Target_InternalLocaleBuilder() {}

        @Alias
        private native InternalLocaleBuilder setExtensions(List<String> extensions, String privateUse);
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
