package rimage.rt.text;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Locale;
import java.util.TimeZone;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.annotate.Original;

/**
 * The display names that {@code toString} methods need: a format prints its locale's name, and a {@code Date} its
 * zone's. The names in all languages take two megabytes, so a program that never asks for one directly gets English
 * names from a small table.
 */
final class DisplayNames {
    private DisplayNames() {}

    private static final class English {
        private final Archive archive;
        private volatile Object[][] entries;

        English(String table) {
            archive = new Archive("Names", table);
        }

        Object find(String key) {
            if (entries == null) {
                entries = archive.contents(":");
            }
            for (Object[] entry : entries) {
                if (key.equals(entry[0])) {
                    return entry[1];
                }
            }
            return null;
        }
    }

    private interface Locales {
        English NAMES = new English("locales");
    }

    private interface Zones {
        English NAMES = new English("zones");
    }

    @TargetClass(Locale.class)
    static final class Target_Locale {
        @Original("getDisplayName")
        private native String localizedDisplayName();

        @Substitute
        String getDisplayName() {
            if (Builder.isBuilding() || Parts.localeNames) {
                return localizedDisplayName();
            }
            return Locales.NAMES.find(toString()) instanceof String name ? name : toString();
        }
    }

    @TargetClass(className = "sun.util.locale.provider.TimeZoneNameUtility")
    static final class Target_TimeZoneNameUtility {
        @Original("retrieveDisplayName")
        private static native String retrieveLocalizedName(String id, boolean isDaylight, int style, Locale locale);

        @Substitute
        static String retrieveDisplayName(String id, boolean isDaylight, int style, Locale locale) {
            if (Builder.isBuilding() || Parts.zoneNames || Parts.dateConversions) {
                return retrieveLocalizedName(id, isDaylight, style, locale);
            } else if (style != TimeZone.SHORT || locale != Locale.US) {
                throw new InternalError("only Date.toString asks for a zone's name in this image");
            }
            return Zones.NAMES.find(id) instanceof String[] names ? names[isDaylight ? 1 : 0] : null;
        }
    }
}
