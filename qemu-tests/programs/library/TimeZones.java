// Checks java.time arithmetic, parsing and formatting with named zones at past transitions, and the older date classes.
// stress: 200
import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.*;
import java.time.temporal.*;
import java.util.*;

public class TimeZones {
    public static void main(String[] args) throws Exception {
        Instant moment = Instant.parse("2021-03-28T00:59:59.123456789Z");
        for (String id : new String[] {"UTC", "Europe/Berlin", "America/St_Johns", "Asia/Kathmandu", "Australia/Lord_Howe"}) {
            ZoneId zone = ZoneId.of(id);
            System.out.println(moment.atZone(zone) + " " + moment.plusSeconds(1).atZone(zone).toOffsetDateTime().toOffsetTime()
                    + " " + zone.getRules().isDaylightSavings(moment));
        }
        ZoneId york = ZoneId.of("America/New_York");
        ZonedDateTime gap = LocalDateTime.of(2020, 3, 8, 2, 30).atZone(york),
                overlap = LocalDateTime.of(2020, 11, 1, 1, 30).atZone(york);
        System.out.println(gap + " " + overlap + " " + overlap.withLaterOffsetAtOverlap());
        System.out.println(Duration.between(overlap, overlap.plusDays(1)) + " " + york.getRules().nextTransition(moment));
        System.out.println(LocalDate.of(2011, 12, 29).atStartOfDay(ZoneId.of("Pacific/Apia")).plusDays(1));

        LocalDate leap = LocalDate.of(2024, 2, 29);
        System.out.println(leap.plusYears(1) + " " + Period.between(LocalDate.EPOCH, leap)
                + " " + leap.with(TemporalAdjusters.lastInMonth(DayOfWeek.MONDAY))
                + " " + LocalDate.of(2021, 1, 3).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) + " " + LocalDate.MIN.toEpochDay());
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern("EEEE d MMMM uuuu, hh:mm a VV xxx", Locale.US);
        String text = formatter.format(gap);
        System.out.println(text + " " + ZonedDateTime.parse(text, formatter).equals(gap)
                + " " + DateTimeFormatter.RFC_1123_DATE_TIME.format(gap));
        try { LocalDate.parse("2023-02-29"); } catch (DateTimeParseException e) { System.out.println(e.getMessage()); }
        try { ZoneId.of("Mars/Olympus"); } catch (DateTimeException e) { System.out.println(e.getMessage()); }

        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        System.out.println(ZoneId.systemDefault() + " " + new Date(0));
        SimpleDateFormat old = new SimpleDateFormat("yyyy-MM-dd HH:mm Z", Locale.US);
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.US);
        calendar.setTime(old.parse("1582-10-04 12:00 +0000"));
        calendar.add(Calendar.DAY_OF_MONTH, 1);
        System.out.println(calendar.get(Calendar.DAY_OF_MONTH) + " " + old.format(Date.from(moment))
                + " " + (Year.now().getValue() >= 2025));
    }
}
