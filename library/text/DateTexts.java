package rimage.rt.text;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.text.DateFormatSymbols;
import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.TimeZone;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Original;
import sun.util.calendar.ZoneInfoFile;
import sun.util.locale.provider.LocaleProviderAdapter;

/**
 * Keeps the date conversions of {@code Formatter} small, since every format that is not constant brings them in. They
 * need only the names of months and days and the short names of zones, and none of the formats of {@code java.text}.
 */
final class DateTexts {
    private DateTexts() {}

    /** Whether code other than {@code Formatter} may ask for the texts of dates. */
    @ForceInline
    static boolean areComplete() {
        return Builder.isBuilding() || Parts.dateTexts || Parts.zoneNames;
    }

    /**
     * This holds whenever a run needs texts that are not complete. Testing it keeps the smaller tables out of other
     * images, since the analysis follows both branches of a test whose part a rule includes later.
     */
    @ForceInline
    static boolean areForFormatter() {
        return Parts.dateConversions;
    }

    /** The daylight saving in the latest period that has had one, in seconds. */
    private static int latestSaving(ZoneRules rules, Instant now) {
        int saving = 0;
        for (ZoneOffsetTransition transition : rules.getTransitions()) {
            Instant start = transition.getInstant();
            if (!start.isAfter(now) && rules.isDaylightSavings(start)) {
                saving = (int) rules.getDaylightSavings(start).getSeconds();
            }
        }
        return saving;
    }

    /** Replaces the first run of a letter in a pattern with a number of two digits. */
    private static String withNumber(String pattern, char letter, int number, Locale locale) {
        int start = pattern.indexOf(letter);
        if (start < 0) {
            return pattern;
        }
        StringBuilder text = new StringBuilder(pattern.substring(0, start));
        NumberSymbols.of(locale).appendDigits(text, Integer.toString(100 + number), 1, false);
        return text.append(pattern.substring(pattern.lastIndexOf(letter) + 1)).toString();
    }

    @TargetClass(DateFormatSymbols.class)
    static final class Target_DateFormatSymbols {
        @Original("getZoneStringsWrapper")
        private native String[][] zoneStrings();

        /** {@code equals} and {@code hashCode} call this, but {@code Formatter} calls neither. */
        @Substitute
        String[][] getZoneStringsWrapper() {
            return areComplete() ? zoneStrings() : null;
        }
    }

    @TargetClass(className = "sun.util.cldr.CLDRTimeZoneNameProviderImpl")
    static final class Target_CLDRTimeZoneNameProviderImpl {
        @Original("regionFormatFallback")
        private native boolean nameAfterCity(String[] names, int index, Locale locale);

        /** Only a long name is ever made from the zone's city. */
        @Substitute
        private boolean regionFormatFallback(String[] names, int index, Locale locale) {
            return areComplete() && nameAfterCity(names, index, locale);
        }

        /** Names a zone by its offset, as in {@code GMT+05:30}. The original needs a {@code MessageFormat}. */
        @Substitute
        private String toGMTFormat(String id, boolean isDaylight, Locale locale) {
            ResourceBundle texts = LocaleBundles.ofDates(LocaleProviderAdapter.Type.CLDR, locale);
            TimeZone zone = ZoneInfoFile.getZoneInfo(id);
            int minutes = 0;
            if (zone != null) {
                ZoneRules rules = zone.toZoneId().getRules();
                Instant now = Instant.now();
                int saving = isDaylight ? latestSaving(rules, now) : 0;
                minutes = (rules.getStandardOffset(now).getTotalSeconds() + saving) / 60;
            }
            if (minutes == 0) {
                return texts.getString("timezone.gmtZeroFormat");
            }
            String both = texts.getString("timezone.hourFormat");
            String offset = minutes > 0 ? both.substring(0, both.indexOf(';')) : both.substring(both.indexOf(';') + 1);
            offset = withNumber(offset, 'H', Math.abs(minutes) / 60, locale);
            offset = withNumber(offset, 'm', Math.abs(minutes) % 60, locale);
            return texts.getString("timezone.gmtFormat").replace("{0}", offset);
        }
    }
}
