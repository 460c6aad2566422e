import java.math.*;
import java.net.*;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.regex.*;

public class Parsing {
    public static void main(String[] args) throws Throwable {
        String[] words = Harness.words(256, 1);
        String text = String.join(" ", words);
        Harness.add("regex-find", 1, () -> {
            Pattern pattern = Pattern.compile("\\b([a-m]\\w+)\\s+(\\w*[aeiou])\\b");
            return _ -> {
                long sum = 0;
                for (Matcher matcher = pattern.matcher(text); matcher.find(); )
                    sum += matcher.group(2).length();
                return sum;
            };
        });
        Harness.add("substring-search", 256, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += text.indexOf(words[i]);
            return sum;
        });
        Harness.add("number-text", 2000, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++)
                sum += Long.parseLong(Long.toString(i * 1_000_003L))
                        + Integer.toHexString(i).length();
            return sum;
        });
        Harness.add("join-strip-compare", 200, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                String line =
                        String.join(", ", " ", words[i], words[i + 1], " ").strip();
                sum += line.compareToIgnoreCase(words[i]) + line.hashCode();
            }
            return sum;
        });
        Harness.add("char-scan", 10, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                StringBuilder token = new StringBuilder();
                for (int at = i; at < text.length(); at++) {
                    char next = text.charAt(at);
                    if (Character.isLetter(next)) {
                        token.append(next);
                    } else {
                        sum += token.toString().hashCode();
                        token.setLength(0);
                    }
                }
            }
            return sum;
        });
        Harness.add("concat-numbers", 2000, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++) sum += (i + ":" + i * 977L + "@" + words[i & 255]).length();
            return sum;
        });
        Harness.add("uri-and-escapes", 200, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++)
                sum += URI.create("https://example.com/" + words[i] + "?q="
                                + URLEncoder.encode(words[i + 1] + " & é", StandardCharsets.UTF_8))
                        .getQuery()
                        .length();
            return sum;
        });
        Harness.add("uuid-text", 1000, () -> n -> {
            long sum = 0;
            for (int i = 0; i < n; i++)
                sum += UUID.fromString(new UUID(i * 31L, i).toString()).hashCode();
            return sum;
        });
        Harness.add("time-parse", 256, () -> {
            String[] stamps = new String[256];
            Arrays.setAll(
                    stamps,
                    i -> Instant.ofEpochSecond(1_700_000_000L + i * 99_991L).toString());
            return _ -> {
                long sum = 0;
                for (String stamp : stamps)
                    sum += OffsetDateTime.parse(stamp).plusMonths(1).toEpochSecond();
                return sum;
            };
        });
        Harness.add("decimal-format", 500, () -> {
            NumberFormat format = new DecimalFormat("#,##0.00", DecimalFormatSymbols.getInstance(Locale.US));
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) sum += format.format(i * 1234.567).length();
                return sum;
            };
        });
        Harness.add("bigdecimal-divide", 500, () -> n -> {
            long sum = 0;
            for (int i = 1; i <= n; i++)
                sum += new BigDecimal("19999.95")
                        .divide(BigDecimal.valueOf(i), MathContext.DECIMAL64)
                        .toPlainString()
                        .length();
            return sum;
        });
        Harness.add("biginteger-factorial", 1, () -> _ -> {
            BigInteger product = BigInteger.ONE;
            for (int i = 2; i < 400; i++) product = product.multiply(BigInteger.valueOf(i));
            return product.toString().hashCode();
        });
        Harness.add("buffer-absolute", 1024, () -> {
            ByteBuffer buffer = ByteBuffer.allocateDirect(8192).order(ByteOrder.LITTLE_ENDIAN);
            return n -> {
                long sum = 0;
                for (int i = 0; i < n; i++) buffer.putLong(i * 8, i * 3L);
                for (int i = 0; i < n; i++) sum += buffer.getInt(i * 8);
                return sum;
            };
        });
        Harness.run(args);
    }
}
