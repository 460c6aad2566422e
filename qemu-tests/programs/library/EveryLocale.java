// Formats in the locales of the JDK, and in made-up ones, and prints a digest for each kind and language.
// stress: 0
// needs: host
import java.text.BreakIterator;
import java.text.Collator;
import java.text.DateFormat;
import java.text.DateFormatSymbols;
import java.text.DecimalFormatSymbols;
import java.text.ListFormat;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.chrono.Chronology;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

public class EveryLocale {
    static final ZonedDateTime TIME = Instant.ofEpochSecond(1_720_000_000L).atZone(ZoneId.of("Europe/Paris"));

    static void digest(String kind, List<Locale> locales, Function<Locale, Object> describe) {
        Map<Character, Integer> digests = new TreeMap<>();
        for (Locale locale : locales) {
            digests.merge((locale + " ").charAt(0), describe.apply(locale).toString().hashCode(), (a, b) -> a * 31 + b);
        }
        System.out.println(kind + " " + digests);
        System.out.println("  " + describe.apply(Locale.FRANCE) + " | " + describe.apply(Locale.JAPAN));
    }

    /** Mixes the parts of real locales with unknown ones, and adds extensions. */
    static List<Locale> madeUp(List<Locale> real) {
        Random random = new Random(7);
        List<Locale> locales = new ArrayList<>();
        for (int i = 0; i < 6000; i++) {
            Locale base = real.get(random.nextInt(real.size()));
            Locale other = real.get(random.nextInt(real.size()));
            String script = List.of("", "", base.getScript(), other.getScript(), "Cyrl").get(random.nextInt(5));
            String region = List.of("", base.getCountry(), other.getCountry(), "QZ").get(random.nextInt(4));
            String tail = List.of("", "", "", "-u-nu-arab", "-u-nu-latn", "-u-nu-none", "-u-rg-chzzzz", "-fonipa").get(random.nextInt(8));
            locales.add(Locale.forLanguageTag((base.getLanguage().isEmpty() ? "und" : base.getLanguage())
                    + (script.isEmpty() ? "" : "-" + script) + (region.isEmpty() ? "" : "-" + region) + tail));
        }
        for (String tag : List.of("tl", "tl-PH", "sh", "iw", "in", "mo", "zh-TW", "deu", "xx-DE")) {
            locales.add(Locale.forLanguageTag(tag));
        }
        return locales;
    }

    static String boundaries(BreakIterator iterator, String text) {
        iterator.setText(text);
        StringBuilder found = new StringBuilder();
        for (int end = iterator.next(); end != BreakIterator.DONE; end = iterator.next()) {
            found.append(end).append(' ');
        }
        return found.toString();
    }

    public static void main(String[] args) {
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        List<Locale> all = new ArrayList<>(List.of(Locale.getAvailableLocales()));
        all.sort(Comparator.comparing(Locale::toString));
        System.out.println(all.size() + " " + all.toString().hashCode() + " " + Collator.getAvailableLocales().length
                + " " + BreakIterator.getAvailableLocales().length + " " + Calendar.getAvailableLocales().length);
        List<Locale> mixed = new ArrayList<>(all);
        mixed.addAll(madeUp(all));
        // For the kinds that take milliseconds in each locale.
        List<Locale> some = IntStream.range(0, all.size() / 12).mapToObj(i -> all.get(i * 12)).toList();
        Date date = Date.from(TIME.toInstant());

        digest("printf", mixed, l -> String.format(l, "%,.2f %,012d %e", -1234567.891, 9876543, 0.00012));
        digest("numbers", all, l -> NumberFormat.getInstance(l).format(-1234567.891) + NumberFormat.getPercentInstance(l).format(.25)
                + NumberFormat.getIntegerInstance(l).format(1e7) + DecimalFormatSymbols.getInstance(l).getNaN());
        digest("money", some, l -> NumberFormat.getCurrencyInstance(l).format(-1234.5) + Currency.getInstance("JPY").getSymbol(l)
                + Currency.getInstance("CHF").getDisplayName(l));
        digest("compact", some, l -> NumberFormat.getCompactNumberInstance(l, NumberFormat.Style.LONG).format(2_300_000));
        digest("dates", some, l -> DateFormat.getDateTimeInstance(DateFormat.FULL, DateFormat.FULL, l).format(date)
                + Arrays.toString(DateFormatSymbols.getInstance(l).getShortMonths()) + String.format(l, "%tB %<tp", date));
        digest("java.time", some, l -> DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG).withLocale(l).format(TIME)
                + DateTimeFormatter.ofPattern("QQQQ G B vvvv O", l).format(TIME) + DateTimeFormatter.ofLocalizedPattern("yMMM").withLocale(l).format(TIME));
        digest("weeks", some, l -> WeekFields.of(l) + Calendar.getInstance(l).getCalendarType());
        digest("zones", some, l -> TimeZone.getTimeZone("Asia/Kathmandu").getDisplayName(l)
                + TimeZone.getTimeZone("America/Nuuk").getDisplayName(true, TimeZone.LONG, l));
        digest("names", all, l -> l.getDisplayName(l) + Locale.TRADITIONAL_CHINESE.getDisplayName(l));
        digest("lists", all, l -> ListFormat.getInstance(l, ListFormat.Type.OR, ListFormat.Style.FULL).format(List.of("a", "b", "c")));
        digest("collation", List.of(Collator.getAvailableLocales()).stream().sorted(Comparator.comparing(Locale::toString)).toList(),
                l -> List.of("z", "\u00e4", "ch", "A", "d", "\u00e5", "\u0436", "b").stream().sorted(Collator.getInstance(l)).toList());
        digest("boundaries", List.of(Locale.US, Locale.of("th")), l -> boundaries(BreakIterator.getWordInstance(l),
                "It's 3.5 \u0e01\u0e32\u0e23\u0e17\u0e14\u0e25\u0e2d\u0e07") + boundaries(BreakIterator.getSentenceInstance(l), "A b. C d? E"));
        for (String calendar : List.of("japanese", "buddhist", "roc", "islamic-umalqura")) {
            Locale locale = Locale.forLanguageTag("en-u-ca-" + calendar);
            System.out.println(DateTimeFormatter.ofLocalizedDate(FormatStyle.FULL).localizedBy(locale).format(TIME) + " "
                    + Chronology.ofLocale(locale).date(TIME) + " " + DateFormat.getDateInstance(DateFormat.LONG, locale).format(date));
        }
    }
}
