// Checks that formats and patterns which only the run knows can use the parts that constant ones leave out.
import java.time.LocalDate;
import java.util.regex.Pattern;

public class TextsFromTheRun {
    static String hidden(String text) {
        return text.replace("~", System.getProperty("absent", ""));
    }

    public static void main(String[] args) {
        System.out.println(String.format(hidden("%~tY"), LocalDate.of(2020, 2, 3)));
        System.out.println(Pattern.matches(hidden("\\~N{COMMA}"), ","));
        System.out.println(Pattern.matches(hidden("(?~c)[\u00e9]"), "e\u0301"));
    }
}
