// Checks regular expressions: groups, lookaround, quantifier kinds, Unicode classes, replacement, splitting and Scanner.
// stress: 50
import java.util.*;
import java.util.regex.*;

public class Regex {
    static final Pattern DATE = Pattern.compile("(?<year>\\d{4})-(?<month>\\d\\d)(?:-(?<day>\\d\\d))?");

    static void all(String regex, String text) {
        List<String> found = new ArrayList<>();
        for (Matcher m = Pattern.compile(regex).matcher(text); m.find(); ) found.add(m.start() + ":" + m.group());
        System.out.println(regex + " " + found);
    }

    public static void main(String[] args) {
        Matcher m = DATE.matcher("from 1999-12-31 to 2025-06.");
        while (m.find()) System.out.println(m.group("year") + " " + m.group(2) + " " + m.group("day") + " " + m.end());
        System.out.println(m.replaceAll("${month}/${year}\\$"));
        all("<.+>", "<a><b>");
        all("<.+?>", "<a><b>");
        all("<.++>", "<a><b>");
        all("\\b(\\w+) \\1\\b", "it is is the the theme");
        all("(?<![-\\d])\\d+(?=px)", "10px -20px 30em 4px");
        all("(?m)^[a-z&&[^aeiou]].*$", "apple\nberry\r\ncherry");
        all("a*", "baac");
        all("(?iu)ÉCOLE|σ", "école Σ ς");
        all("\\p{Lu}\\p{Ll}+", "Élan and Ωμέγα");
        all("\\p{IsHan}+|\\p{InCyrillic}+", "x漢字y да");
        all("\\X", "e\u0301😀!");
        all("[\\x{1F600}-\\x{1F64F}]", "a😀b🙏");
        System.out.println(Arrays.toString(",a,,b,,".split(",")) + Arrays.toString("a1b22c".split("\\d+", -1))
                + Arrays.toString("camelCaseName".split("(?=[A-Z])")));
        System.out.println(Pattern.compile("\\d+").matcher("3 cats, 14 dogs").replaceAll(r -> "" + Integer.parseInt(r.group()) * 2));
        System.out.println("ab".repeat(200).matches("(a|b)*") + " " + "a".repeat(18).matches("(a+)+b"));
        try {
            Pattern.compile("(a[b-");
        } catch (PatternSyntaxException e) {
            System.out.println(e.getDescription() + " at " + e.getIndex());
        }
        Scanner scanner = new Scanner("12 3.5 word\nrest of line").useLocale(Locale.ROOT);
        System.out.println(scanner.nextInt() + scanner.nextDouble() + scanner.next() + scanner.nextLine() + "|" + scanner.nextLine());
    }
}
