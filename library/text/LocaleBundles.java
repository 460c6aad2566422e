package rimage.rt.text;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.spi.CurrencyNameProvider;
import jdk.internal.access.SharedSecrets;
import sun.util.locale.provider.CalendarDataUtility;
import sun.util.locale.provider.CurrencyNameProviderImpl;
import sun.util.locale.provider.JRELocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter.Type;
import sun.util.locale.provider.LocaleResources;
import sun.util.locale.provider.LocaleServiceProviderPool;
import sun.util.resources.LocaleData;
import sun.util.resources.OpenListResourceBundle;
import sun.util.resources.TimeZoneNamesBundle;

/**
 * The data of the JDK's locale providers, in place of its 1,500 bundle classes. Each kind of data has a holder class of
 * its own, so that an image contains only the kinds that its code can ask for.
 */
final class LocaleBundles {
    private final Archive archive;
    /** The JDK's name for this kind of data, which decides which locales have it. */
    private final String category;
    /** Caches bundles by the concatenated names of their chain of parents. */
    private final Map<String, OpenListResourceBundle> chains = new ConcurrentHashMap<>();
    private final Map<String, OpenListResourceBundle> byLocale = new ConcurrentHashMap<>();

    private LocaleBundles(String kind, String category) {
        archive = new Archive("Locales", kind);
        this.category = category;
    }

    private LocaleBundles(String kind) {
        this(kind, kind);
    }

    private OpenListResourceBundle find(Type type, Locale locale) {
        String provider = type == Type.CLDR ? "CLDR:" : "JRE:";
        String request = provider.concat(locale.toString());
        OpenListResourceBundle bundle = byLocale.get(request);
        if (bundle != null) {
            return bundle;
        }
        var adapter = (JRELocaleProviderAdapter) LocaleProviderAdapter.forType(type == Type.CLDR ? type : Type.JRE);
        var tags = adapter.getLanguageTagSet(category);
        List<Locale> candidates = adapter.getCandidateLocales("", locale);
        String chain = "";
        for (int i = candidates.size() - 1; i >= 0; i--) {
            Locale candidate = candidates.get(i);
            if (tags.isEmpty() || adapter.isSupportedProviderLocale(candidate, tags)) {
                String name = provider.concat(Languages.suffix(candidate));
                OpenListResourceBundle child = child(chain + name, name, candidate, bundle);
                if (child != null) {
                    bundle = child;
                    chain += name;
                }
            }
        }
        byLocale.put(request, bundle);
        return bundle;
    }

    private OpenListResourceBundle child(String chain, String name, Locale locale, ResourceBundle parent) {
        OpenListResourceBundle bundle = chains.get(chain);
        Object[][] contents = bundle == null ? archive.contents(name) : null;
        if (contents != null) {
            bundle = newBundle(contents);
            SharedSecrets.getJavaUtilResourceBundleAccess().setParent(bundle, parent);
            SharedSecrets.getJavaUtilResourceBundleAccess().setLocale(bundle, locale);
            chains.put(chain, bundle);
        }
        return bundle;
    }

    private OpenListResourceBundle newBundle(Object[][] contents) {
        if (category.equals("TimeZoneNames")) {
            return new TimeZoneNamesBundle() {
                @Override
                protected Object[][] getContents() {
                    return contents;
                }
            };
        }
        return new OpenListResourceBundle() {
            @Override
            protected Object[][] getContents() {
                return contents;
            }
        };
    }

    private interface Numbers {
        LocaleBundles KIND = new LocaleBundles("NumberData", "FormatData");
    }

    private interface Dates {
        LocaleBundles KIND = new LocaleBundles("FormatData");
    }

    private interface DateNames {
        LocaleBundles KIND = new LocaleBundles("DateNames", "FormatData");
    }

    static ResourceBundle ofDates(Type type, Locale locale) {
        return (DateTexts.areComplete() ? Dates.KIND : DateTexts.areForFormatter() ? DateNames.KIND : null)
                .find(type, locale);
    }

    private interface Calendars {
        LocaleBundles KIND = new LocaleBundles("CalendarData");
    }

    private interface CurrencySymbols {
        LocaleBundles KIND = new LocaleBundles("CurrencySymbols", "CurrencyNames");
    }

    private interface CurrencyNames {
        LocaleBundles KIND = new LocaleBundles("CurrencyNames");
    }

    private interface LocaleNames {
        LocaleBundles KIND = new LocaleBundles("LocaleNames");
    }

    private interface ZoneNames {
        LocaleBundles KIND = new LocaleBundles("TimeZoneNames");
    }

    private interface ShortZoneNames {
        LocaleBundles KIND = new LocaleBundles("ShortZoneNames", "TimeZoneNames");
    }

    private interface Collation {
        LocaleBundles KIND = new LocaleBundles("CollationData");
    }

    private interface Boundaries {
        LocaleBundles KIND = new LocaleBundles("BreakIteratorInfo");
        LocaleBundles RULES = new LocaleBundles("BreakIteratorResources");
    }

    @TargetClass(LocaleData.class)
    static final class Target_LocaleData {
        @Alias
        private Type type;

        @Substitute
        ResourceBundle getNumberFormatData(Locale locale) {
            return Numbers.KIND.find(type, locale);
        }

        @Substitute
        ResourceBundle getDateFormatData(Locale locale) {
            return ofDates(type, locale);
        }

        @Substitute
        ResourceBundle getCalendarData(Locale locale) {
            return Calendars.KIND.find(type, locale);
        }

        @Substitute
        OpenListResourceBundle getCurrencyNames(Locale locale) {
            return CurrencySymbols.KIND.find(type, locale);
        }

        @Substitute
        OpenListResourceBundle getLocaleNames(Locale locale) {
            return LocaleNames.KIND.find(type, locale);
        }

        @Substitute
        TimeZoneNamesBundle getTimeZoneNames(Locale locale) {
            LocaleBundles kind = DateTexts.areComplete() ? ZoneNames.KIND
                    : DateTexts.areForFormatter() ? ShortZoneNames.KIND : null;
            return (TimeZoneNamesBundle) kind.find(type, locale);
        }

        @Substitute
        ResourceBundle getCollationData(Locale locale) {
            return Collation.KIND.find(type, locale);
        }

        @Substitute
        ResourceBundle getBreakIteratorInfo(Locale locale) {
            return Boundaries.KIND.find(type, locale);
        }

        @Substitute
        ResourceBundle getBreakIteratorResources(Locale locale) {
            return Boundaries.RULES.find(type, locale);
        }
    }

    @TargetClass(LocaleResources.class)
    static final class Target_LocaleResources {
        @Alias
        private Locale locale;

        @Alias
        private LocaleData localeData;

        /**
         * Compact number patterns are stored with the date formats, since a compact format needs their plural rules
         * anyway.
         */
        @Substitute
        String[] getCNPatterns(NumberFormat.Style style) {
            String width = style.equals(NumberFormat.Style.LONG) ? "long" : "short";
            return localeData.getDateFormatData(locale).getStringArray(width + ".CompactNumberPatterns");
        }
    }

    @TargetClass(CurrencyNameProviderImpl.class)
    static final class Target_CurrencyNameProviderImpl {
        @Alias
        private Type type;

        @Substitute
        String getDisplayName(String code, Locale locale) {
            ResourceBundle names = CurrencyNames.KIND.find(type, locale);
            String key = code.toLowerCase(Locale.ROOT);
            return names.containsKey(key) ? names.getString(key) : null;
        }
    }

    /** Gets only symbols. The JDK's getter also gets names, which every {@code DecimalFormat} would then pull in. */
    private static final class SymbolGetter
            implements LocaleServiceProviderPool.LocalizedObjectGetter<CurrencyNameProvider, String> {
        @Override
        public String getObject(CurrencyNameProvider provider, Locale locale, String code, Object... unused) {
            return provider.getSymbol(code, locale);
        }
    }

    @TargetClass(Currency.class)
    static final class Target_Currency {
        @Alias
        private String currencyCode;

        @Substitute
        String getSymbol(Locale locale) {
            String symbol = LocaleServiceProviderPool.getPool(CurrencyNameProvider.class)
                    .getLocalizedObject(new SymbolGetter(), CalendarDataUtility.findRegionOverride(locale),
                            currencyCode);
            return symbol != null ? symbol : currencyCode;
        }
    }
}
