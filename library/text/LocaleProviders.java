package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.text.NumberFormat;
import java.text.spi.NumberFormatProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.spi.LocaleServiceProvider;
import rimage.rt.Builder;
import rimage.rt.Unsupported;
import rimage.rt.Words;
import sun.util.calendar.CalendarSystem;
import sun.util.cldr.CLDRLocaleProviderAdapter;
import sun.util.locale.provider.CalendarDataUtility;
import sun.util.locale.provider.FallbackLocaleProviderAdapter;
import sun.util.locale.provider.JRELocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter;
import sun.util.locale.provider.LocaleServiceProviderPool;

/** Substitutions that find the JDK's own locale providers without reflection, service loading or logging. */
final class LocaleProviders {
    private LocaleProviders() {}

    private static final class Adapters {
        static final LocaleProviderAdapter CLDR = new CLDRLocaleProviderAdapter();
        static final LocaleProviderAdapter JRE = new JRELocaleProviderAdapter();
        static final LocaleProviderAdapter FALLBACK = new FallbackLocaleProviderAdapter();

        private Adapters() {}
    }

    private static final class Tags {
        /** For CLDR, and for each category of the JDK's older data, the language tags of its locales. */
        static final Map<String, String> BY_CATEGORY = new HashMap<>();

        static {
            for (String line : Words.of(Builder.jdkText("Locales", "tags"), '\n')) {
                StringBuilder tags = new StringBuilder();
                for (String tag : Words.of(Words.at(line, ':', 1), ' ')) {
                    if (tag.equals("und") || Languages.includes(Languages.current(Words.at(tag, '-', 0)))) {
                        tags.append(tag).append(' ');
                    }
                }
                BY_CATEGORY.put(Words.at(line, ':', 0), tags.toString());
            }
        }

        private Tags() {}

        /** The empty tag stands for the root, and the empty set for all locales. */
        static Set<String> of(String category) {
            Set<String> tags = new HashSet<>(List.of(Words.of(BY_CATEGORY.get(category), ' ')));
            if (!tags.isEmpty()) {
                tags.add("");
            }
            return tags;
        }
    }

    @TargetClass(LocaleProviderAdapter.class)
    static final class Target_LocaleProviderAdapter {
        @Substitute
        static LocaleProviderAdapter forType(LocaleProviderAdapter.Type type) {
            if (type == LocaleProviderAdapter.Type.SPI || type == LocaleProviderAdapter.Type.HOST) {
                throw Unsupported.feature("The locale provider " + type.name());
            }
            return type == LocaleProviderAdapter.Type.CLDR ? Adapters.CLDR
                    : type == LocaleProviderAdapter.Type.JRE ? Adapters.JRE : Adapters.FALLBACK;
        }

        /**
         * Avoids the original's streams. Three of the tags name legacy locales that {@code forLanguageTag} cannot
         * parse.
         */
        @Substitute
        static Locale[] toLocaleArray(Set<String> tags) {
            Set<Locale> locales = new LinkedHashSet<>();
            for (String tag : tags) {
                boolean isLegacy = tag.equals("ja-JP-JP") || tag.equals("no-NO-NY") || tag.equals("th-TH-TH");
                locales.add(isLegacy ? Locale.of(tag.substring(0, 2), tag.substring(3, 5), tag.substring(6))
                        : Locale.forLanguageTag(tag));
            }
            return locales.toArray(new Locale[0]);
        }
    }

    @TargetClass(className = "sun.util.calendar.JulianCalendar")
    static final class Target_JulianCalendar {
        @Alias
        Target_JulianCalendar() {}
    }

    @TargetClass(className = "sun.util.calendar.LocalGregorianCalendar")
    static final class Target_LocalGregorianCalendar {
        @Alias
        static native Target_LocalGregorianCalendar getLocalGregorianCalendar(String name);
    }

    @TargetClass(CalendarSystem.class)
    static final class Target_CalendarSystem {
        /** The original makes calendar systems by reflection. */
        @Substitute
        static CalendarSystem forName(String name) {
            return (CalendarSystem) (name.equals("gregorian") ? CalendarSystem.getGregorianCalendar()
                    : name.equals("julian") ? Julian.SYSTEM : name.equals("japanese") ? Japanese.SYSTEM : null);
        }
    }

    private interface Julian {
        Object SYSTEM = new Target_JulianCalendar();
    }

    private interface Japanese {
        Object SYSTEM = Target_LocalGregorianCalendar.getLocalGregorianCalendar("japanese");
    }

    @TargetClass(CalendarDataUtility.class)
    static final class Target_CalendarDataUtility {
        /**
         * Applies the region that the locale's {@code rg} keyword names. The original's {@code Locale.Builder} would
         * pull in regular expressions.
         */
        @Substitute
        static Locale findRegionOverride(Locale locale) {
            String region = DefaultLocale.regionOverride(locale);
            return region == null ? locale : DefaultLocale.Target_Locale.getInstance(locale.getLanguage(),
                    locale.getScript(), region, locale.getVariant(),
                    DefaultLocale.inside(locale).getLocaleExtensions());
        }
    }

    @TargetClass(JRELocaleProviderAdapter.class)
    static final class Target_JRELocaleProviderAdapter {
        @Substitute
        Set<String> createLanguageTagSet(String category) {
            return Tags.of(category);
        }

        @Substitute
        private static Locale[] createAvailableLocales() {
            return LocaleProviderAdapter.toLocaleArray(Tags.of("AvailableLocales"));
        }
    }

    /** CLDR's tags. The set is made at run time, since it is ten times the size of its text. */
    private static final class CldrTags {
        static final Set<String> ALL;

        static {
            Builder.requireBoot("makes a set of all locales");
            ALL = Tags.of("CLDR");
        }

        private CldrTags() {}
    }

    @TargetClass(CLDRLocaleProviderAdapter.class)
    static final class Target_CLDRLocaleProviderAdapter extends JRELocaleProviderAdapter {
        @Substitute
        Target_CLDRLocaleProviderAdapter() {}

        @Override
        @Substitute
        protected Set<String> createLanguageTagSet(String category) {
            return CldrTags.ALL;
        }
    }

    @TargetClass(LocaleServiceProviderPool.class)
    static final class Target_LocaleServiceProviderPool {
        @Alias
        static native List<Locale> getLookupLocales(Locale locale);

        @Alias
        private native List<LocaleServiceProvider> findProviders(Locale locale, boolean isObjectProvider);

        /** Omits the logging of a provider that wrongly returns null, which the JDK's own providers never do. */
        @Substitute
        private Object getLocalizedObjectImpl(
                LocaleServiceProviderPool.LocalizedObjectGetter<LocaleServiceProvider, Object> getter, Locale locale,
                boolean isObjectProvider, String key, Object... parameters) {
            for (Locale candidate : getLookupLocales(Objects.requireNonNull(locale))) {
                for (LocaleServiceProvider provider : findProviders(candidate, isObjectProvider)) {
                    Object found = getter.getObject(provider, locale, key, parameters);
                    if (found != null) {
                        return found;
                    }
                }
            }
            return null;
        }

        /**
         * Returns the locale unchanged. It is given only the JDK's own locales, of which two have extensions and keep
         * them.
         */
        @Substitute
        static Locale getLookupLocale(Locale locale) {
            return locale;
        }
    }

    @TargetClass(ResourceBundle.Control.class)
    static final class Target_Control {
        @Alias
        private static native List<Locale> createCandidateList(DefaultLocale.Target_BaseLocale base);

        /** Omits the cache of soft references, since every caller has a cache of its own. */
        @Substitute
        List<Locale> getCandidateLocales(String baseName, Locale locale) {
            Objects.requireNonNull(baseName);
            return new ArrayList<>(createCandidateList(DefaultLocale.inside(locale).getBaseLocale()));
        }
    }

    /**
     * Separates compact formats from the others. The JDK makes all in one method, and compact formats need the date
     * data.
     */
    @TargetClass(NumberFormat.class)
    static final class Target_NumberFormat {
        private static final int NUMBER = 0;
        private static final int CURRENCY = 1;
        private static final int PERCENT = 2;

        private static NumberFormatProvider provider(Locale locale) {
            return LocaleProviderAdapter.getAdapter(NumberFormatProvider.class, locale).getNumberFormatProvider();
        }

        @Substitute
        private static NumberFormat getInstance(Locale locale, NumberFormat.Style style, int kind) {
            return switch (kind) {
                case NUMBER -> provider(locale).getNumberInstance(locale);
                case CURRENCY -> provider(locale).getCurrencyInstance(locale);
                case PERCENT -> provider(locale).getPercentInstance(locale);
                default -> provider(locale).getIntegerInstance(locale);
            };
        }

        @Substitute
        static NumberFormat getCompactNumberInstance() {
            return getCompactNumberInstance(Locale.getDefault(Locale.Category.FORMAT), NumberFormat.Style.SHORT);
        }

        @Substitute
        static NumberFormat getCompactNumberInstance(Locale locale, NumberFormat.Style style) {
            return provider(Objects.requireNonNull(locale)).getCompactNumberInstance(locale, style);
        }
    }
}
