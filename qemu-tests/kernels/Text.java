import java.math.*;
import java.nio.charset.StandardCharsets;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.*;

public class Text {
    static long tag(String s) {
        return s.length() + s.charAt(s.length() / 2);
    }

    public static void main(String[] args) throws Throwable {
        String[] w = Harness.words(256, 1);
        Harness.add("concat", 4000, () -> n -> {
            long s = 0;
            for (int i = 0; i < n; i++)
                s += tag("user=" + w[i & 255] + " id=" + i * 131 + " ok=" + (i % 3 == 0) + '/' + w[i * 7 & 255]);
            return s;
        });
        Harness.add("stringbuilder", 200, () -> n -> {
            long s = 0;
            for (int i = 0; i < n; i++) {
                StringBuilder b = new StringBuilder();
                for (int j = 0; j < 20; j++)
                    b.append('"')
                            .append(w[i + j & 255])
                            .append("\":")
                            .append(i * j)
                            .append(',');
                s += tag(b.toString());
            }
            return s;
        });
        Harness.add("split-replace-upper", 500, () -> {
            String[] lines = new String[32];
            for (int i = 0; i < 32; i++) lines[i] = String.join(",", Arrays.copyOfRange(w, i * 8, i * 8 + 8));
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++)
                    for (String f : lines[i & 31].split(","))
                        s += tag(f.replace("e", "[e]").toUpperCase(Locale.ROOT));
                return s;
            };
        });
        Harness.add("format-widths", 300, () -> n -> {
            long s = 0;
            for (int i = 0; i < n; i++)
                s += tag(String.format(Locale.ROOT, "%-12s|%6d|%08x|%9.2f", w[i & 255], i, i * 7919, i * 1.37));
            return s;
        });
        Harness.add("double-print", 2000, () -> {
            double[] d = new Random(2).doubles(256, -1e6, 1e6).toArray();
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) s += tag(Double.toString(d[i & 255]));
                return s;
            };
        });
        Harness.add("double-parse", 2000, () -> {
            String[] t = new Random(3)
                    .doubles(256, 0, 1e4)
                    .mapToObj(Double::toString)
                    .toArray(String[]::new);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) s += Double.doubleToLongBits(Double.parseDouble(t[i & 255]));
                return s;
            };
        });
        Harness.add("bigdecimal-invoice", 2000, () -> {
            BigDecimal tax = new BigDecimal("1.0825");
            int[] c = Harness.ints(256, 100000, 4);
            return n -> {
                BigDecimal t = BigDecimal.ZERO;
                for (int i = 0; i < n; i++)
                    t = t.add(BigDecimal.valueOf(c[i & 255], 2)
                            .multiply(BigDecimal.valueOf(1 + i % 9))
                            .multiply(tax)
                            .setScale(2, RoundingMode.HALF_EVEN));
                return t.unscaledValue().longValue();
            };
        });
        Harness.add("time-format", 500, () -> {
            DateTimeFormatter f = DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss.SSS xx", Locale.US);
            ZoneId z = ZoneId.of("Europe/Berlin");
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++)
                    s += tag(f.format(Instant.ofEpochMilli(1_700_000_000_000L + i * 86_399_123L)
                            .atZone(z)));
                return s;
            };
        });
        Harness.add("utf8-roundtrip-1k", 200, () -> {
            StringBuilder b = new StringBuilder();
            for (int i = 0; b.length() < 1000; i++)
                b.append(w[i])
                        .append(
                                i % 3 == 0
                                        ? " \u043f\u0440\u0438\u0432\u0435\u0442 "
                                        : i % 3 == 1 ? " caf\u00e9 " : " \u65e5\u672c ");
            String t = b.toString();
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    byte[] e = t.getBytes(StandardCharsets.UTF_8);
                    s += e.length + tag(new String(e, StandardCharsets.UTF_8));
                }
                return s;
            };
        });
        Harness.run(args);
    }
}
