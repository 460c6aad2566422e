// Checks that the default locale and time zone are chosen when the program starts, not when it is built.
// stress: 100
// run: -Duser.language=tr -Duser.country=TR -Duser.timezone=Asia/Kathmandu
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.TimeZone;

public class LaunchLocale {
    static final Locale AT_INIT = Locale.getDefault();
    static final String FOLDED = "LIMIT".toLowerCase();
    static final ZoneId ZONE = ZoneId.systemDefault();

    static String points(String text) {
        StringBuilder out = new StringBuilder();
        for (char c : text.toCharArray()) out.append(Integer.toHexString(c)).append(' ');
        return out.toString().trim();
    }

    public static void main(String[] args) {
        System.out.println(AT_INIT + " " + Locale.getDefault(Locale.Category.FORMAT).toLanguageTag());
        System.out.println("lower in initializer: " + points(FOLDED));
        System.out.println("upper in main: " + points("mini".toUpperCase()));
        System.out.println("root: " + "mini".toUpperCase(Locale.ROOT) + String.format(Locale.ROOT, " %,.2f", 98765.4321));
        System.out.println(ZONE + " " + TimeZone.getDefault().getRawOffset());
        System.out.println(Instant.ofEpochSecond(1_500_000_000L).atZone(ZONE));
        Locale.setDefault(Locale.US);
        System.out.println("after setDefault: " + points("mini".toUpperCase()));
    }
}
