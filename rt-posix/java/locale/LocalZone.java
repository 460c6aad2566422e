package rimage.rt.posix.locale;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.TimeZone;
import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.io.Paths;
import rimage.rt.posix.process.Environment;

/** The machine's time zone, from {@code TZ} or {@code /etc/localtime}. */
public final class LocalZone {
    private static final String LINK = "/etc/localtime";
    private static final String FOLDER = "/usr/share/zoneinfo/";
    private static final int HOUR = 3600;
    private static final int DAY = 24 * HOUR;

    /** A rule in the form that POSIX gives {@code TZ}, such as {@code CET-1CEST,M3.5.0,M10.5.0/3}. */
    private final String rule;
    private int next;

    private LocalZone(String rule) {
        this.rule = rule;
    }

    /** Returns the configured name, which may or may not be the ID of a zone. */
    public static String id() {
        String zone = setting();
        zone = zone.isEmpty() ? installed() : zone;
        return zone.startsWith("posix/") ? zone.substring("posix/".length()) : zone;
    }

    private static String setting() {
        String zone = Environment.variable("TZ");
        return zone.substring(zone.startsWith(":") ? 1 : 0);
    }

    private static String installed() {
        Paths.Resolved resolved = Paths.resolve(NativeMemory.encode(LINK), false);
        String path = NativeMemory.decode(resolved.path());
        int folder = path.indexOf("zoneinfo/");
        if (resolved.errno() != 0 || folder >= 0) {
            return resolved.errno() != 0 ? "GMT" : path.substring(folder + "zoneinfo/".length());
        }
        // The file is a copy and not a link, as in a container that mounts the host's. So it is compared with every
        // zone's file. Among equal zones, one that is named after a city is preferred.
        byte[] contents = SystemFile.bytes(LINK);
        String found = "GMT";
        for (String id : TimeZone.getAvailableIDs()) {
            if (contents.length > 0 && Arrays.equals(contents, SystemFile.bytes(FOLDER + id))) {
                if (id.equals("UTC") || id.contains("/") && !id.startsWith("Etc/")) {
                    return id;
                }
                found = id;
            }
        }
        return found;
    }

    /** The present offset from GMT in seconds, for a setting that is a rule or the path of a zone's file. */
    public static int offset() {
        String setting = setting();
        String path = setting.isEmpty() ? LINK : setting.startsWith("/") ? setting : FOLDER + setting;
        // The last line of such a file is the rule for the present.
        String file = SystemFile.text(path);
        String[] lines = Words.of(file, '\n');
        String rule = file.startsWith("TZif") ? lines[lines.length - 1] : setting;
        return new LocalZone(rule).offsetAt(Math.floorDiv(System.currentTimeMillis(), 1000));
    }

    private int offsetAt(long now) {
        if (!skipName()) {
            return 0;
        }
        int standard = -time(0);
        if (!skipName()) {
            return standard;
        }
        int summer = -time(-standard - HOUR);
        LocalZone dates = skip(',') ? this : new LocalZone("M3.2.0,M11.1.0");
        int year = LocalDate.ofEpochDay(Math.floorDiv(now + standard, DAY)).getYear();
        long start = dates.transition(year) - standard;
        dates.skip(',');
        long end = dates.transition(year) - summer;
        return (start < end ? now >= start && now < end : now >= start || now < end) ? summer : standard;
    }

    /** Parses a rule's date and time, and returns that moment of the year in local seconds since the epoch. */
    private long transition(int year) {
        LocalDate date = LocalDate.of(year, 1, 1);
        if (skip('M')) {
            date = date.plusMonths(number() - 1);
            int week = skip('.') ? number() : 1;
            int weekday = skip('.') ? number() : 0;
            int day = Math.floorMod(weekday - date.getDayOfWeek().getValue(), 7) + 7 * (week - 1);
            date = date.plusDays(day < date.lengthOfMonth() ? day : day - 7);
        } else if (skip('J')) {
            // This count leaves out the 29th of February.
            int day = number();
            date = date.plusDays(date.isLeapYear() && day >= 60 ? day : day - 1);
        } else {
            date = date.plusDays(number());
        }
        return date.toEpochDay() * DAY + (skip('/') ? time(0) : 2 * HOUR);
    }

    private boolean skipName() {
        int start = next;
        if (skip('<')) {
            next = Words.end(rule, '>', next);
            return skip('>');
        }
        while (next < rule.length() && (rule.charAt(next) | 0x20) >= 'a' && (rule.charAt(next) | 0x20) <= 'z') {
            next++;
        }
        return next - start >= 3;
    }

    /** Parses {@code [+-]h[:m[:s]]}, and returns it in seconds. */
    private int time(int ifAbsent) {
        int start = next;
        int sign = !skip('+') && skip('-') ? -1 : 1;
        int seconds = number() * HOUR + (skip(':') ? number() * 60 + (skip(':') ? number() : 0) : 0);
        return next == start ? ifAbsent : sign * seconds;
    }

    /** Parses a number of at most three digits. */
    private int number() {
        int value = 0;
        int end = Math.min(next + 3, rule.length());
        while (next < end && rule.charAt(next) >= '0' && rule.charAt(next) <= '9') {
            value = value * 10 + rule.charAt(next++) - '0';
        }
        return value;
    }

    private boolean skip(char wanted) {
        boolean found = next < rule.length() && rule.charAt(next) == wanted;
        next += found ? 1 : 0;
        return found;
    }
}
