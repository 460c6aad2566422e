// Checks calendars, chronologies, the names of zones, and the parts of java.text that have data of their own.
// stress: 20000
// needs: host
import java.net.IDN;
import java.text.*;
import java.time.*;
import java.time.chrono.*;
import java.time.format.*;
import java.time.temporal.WeekFields;
import java.util.*;
import java.util.random.RandomGeneratorFactory;

public class Calendars {
    static final ZonedDateTime MOMENT = ZonedDateTime.of(2019, 5, 1, 15, 4, 5, 0, ZoneId.of("America/Sao_Paulo"));

    static void calendars() throws ParseException {
        for (String tag : "en-US ja-JP-u-ca-japanese th-TH th-TH-u-nu-thai ar-SA-u-ca-islamic-umalqura zh-TW-u-ca-roc de-u-ca-iso8601 en-u-fw-wed-tz-jptyo".split(" ")) {
            Locale locale = Locale.forLanguageTag(tag);
            Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone(MOMENT.getZone()), locale);
            calendar.setTime(Date.from(MOMENT.toInstant()));
            calendar.add(Calendar.DAY_OF_YEAR, -1);
            DateFormat format = DateFormat.getDateTimeInstance(DateFormat.FULL, DateFormat.FULL, locale);
            format.setTimeZone(calendar.getTimeZone());
            String text = format.format(calendar.getTime());
            System.out.println(calendar.getCalendarType() + " " + calendar.get(Calendar.YEAR) + " " + calendar.get(Calendar.WEEK_OF_YEAR) + " "
                    + calendar.getDisplayName(Calendar.ERA, Calendar.LONG, locale) + " " + text + " " + format.parse(text).getTime());
            DateTimeFormatter modern = DateTimeFormatter.ofLocalizedDateTime(FormatStyle.FULL).localizedBy(locale);
            System.out.println(modern.format(MOMENT) + " " + WeekFields.of(locale) + " " + Chronology.ofLocale(locale).date(MOMENT) + " "
                    + DateTimeFormatter.ofLocalizedPattern("yMMMBh").withLocale(locale).format(MOMENT) + String.format(locale, " %tc", MOMENT));
        }
        System.out.println(new TreeSet<>(Chronology.getAvailableChronologies()) + " " + HijrahDate.of(1445, 9, 1).toEpochDay() + " " + JapaneseEra.of(3));
        System.out.println(new GregorianCalendar(1582, Calendar.OCTOBER, 4).getTime() + " " + new Calendar.Builder().setWeekDate(2020, 53, 2).build().getTime());
        System.out.println(ZonedDateTime.parse("2020-07-01 12:00 Pacific Daylight Time", DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm zzzz", Locale.US)));
    }

    static void text() throws ParseException {
        for (String tag : "sv de es th ja".split(" ")) {
            Locale locale = Locale.forLanguageTag(tag);
            List<String> words = new ArrayList<>(List.of("zebra", "Äpfel", "apa", "ñu", "nube", "Öl", "เก", "กา", "カ", "あ"));
            words.sort(Collator.getInstance(locale));
            BreakIterator breaks = BreakIterator.getLineInstance(locale);
            breaks.setText("การทดลอง well-known, e.g. 3.5 words.");
            List<Integer> places = new ArrayList<>();
            while (breaks.next() != BreakIterator.DONE) places.add(breaks.current());
            NumberFormat compact = NumberFormat.getCompactNumberInstance(locale, NumberFormat.Style.LONG);
            System.out.println(words + " " + places + " " + compact.format(2_300_000) + " " + compact.parse(compact.format(5000)) + " "
                    + NumberFormat.getCurrencyInstance(locale).format(-1.5) + " " + Currency.getInstance("CHF").getDisplayName(locale) + " "
                    + ListFormat.getInstance(locale, ListFormat.Type.OR, ListFormat.Style.FULL).format(List.of(1, 2, 3)) + " "
                    + Locale.CANADA_FRENCH.getDisplayName(locale) + " " + new MessageFormat("{0,dtf_date,long}", locale).format(new Object[] {MOMENT}));
        }
        Bidi bidi = new Bidi("abc אבג 123", Bidi.DIRECTION_DEFAULT_LEFT_TO_RIGHT);
        System.out.println(bidi.getRunCount() + " " + new Bidi(new AttributedString("אבג x").getIterator()).baseIsLeftToRight() + " "
                + IDN.toASCII("bücher.example") + " " + Character.getName(0x1f600) + " " + Character.UnicodeScript.of(0x5d0) + " "
                + Locale.lookupTag(Locale.LanguageRange.parse("iw;q=0.5,de-CH"), List.of("he", "de")) + " " + Locale.getISOCountries().length
                + " " + Currency.getAvailableCurrencies().size() + " " + Currency.getInstance(Locale.UK));
        System.out.println(RandomGeneratorFactory.all().map(RandomGeneratorFactory::name).sorted().toList() + " "
                + RandomGeneratorFactory.of("L64X128MixRandom").create(1).nextLong());
    }

    public static void main(String[] args) throws ParseException {
        calendars();
        text();
    }
}
