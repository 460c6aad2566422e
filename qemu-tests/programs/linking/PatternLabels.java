// Checks every kind of label in a pattern switch, with guards that restart the match, and records' generated methods.
import java.util.*;

public class PatternLabels {
    sealed interface Coin permits Side, Edge, Lost {}
    enum Side implements Coin { HEADS, TAILS { @Override public String toString() { return "tails"; } } }
    enum Lost implements Coin { DRAIN; static { System.out.println("Lost initialized"); } }
    record Edge(int degrees, Object on) implements Coin {}
    record Empty() {}
    record Every(boolean z, byte b, char c, short s, int i, long l, float f, double d, String text, List<?> list) {}
    record Loud(String name) {
        @Override public boolean equals(Object other) { System.out.print(name + "? "); return true; }
        @Override public int hashCode() { System.out.print(name + "# "); return 1; }
        @Override public String toString() { return null; }
    }
    record Pair<A, B>(A first, B second) {}

    @interface Odd { String value(); }
    @Odd("\ud800") static final String UNPAIRED = "\ud800 \0 \udc00\ud83d\ude00";

    static String coin(Coin coin) {
        return switch (coin) {
            case Side.HEADS -> "heads";
            case Side.TAILS -> "tails";
            case Edge(int degrees, String on) when degrees > 45 -> "steep on " + on;
            case Edge(int degrees, Edge(int inner, var on)) -> "stacked " + (degrees + inner);
            case Edge(int degrees, Object on) -> "edge " + on;
            case Lost lost -> "lost";
        };
    }

    static String side(Side side, boolean strict) {
        return switch (side) { case null -> "none"; case Side s when strict -> "strict " + s; case TAILS -> "t"; case Side s -> "other"; };
    }

    static String number(Integer n) {
        return switch (n) { case 1, 2 -> "small"; case Integer i when i > 100 -> "large"; case -1 -> "minus"; default -> "rest"; };
    }

    static String letter(Character c) {
        return switch (c) { case 'a' -> "a"; case Character d when Character.isDigit(d) -> "digit"; default -> "rest"; };
    }

    static String text(String s) {
        return switch (s) { case "Aa" -> "first"; case String t when t.isEmpty() -> "empty"; case "BB" -> "second"; case null, default -> "rest"; };
    }

    static String any(Object o) {
        return switch (o) {
            case int[] a when a.length > 0 -> "ints";
            case CharSequence[] _ -> "texts";
            case Object[] _, int[] _ -> "array";
            case Comparable<?> c when c instanceof Number -> "number";
            case Comparable<?> _ -> "comparable";
            default -> "object";
        };
    }

    public static void main(String[] args) {
        for (Coin c : List.of(Side.HEADS, Side.TAILS, new Edge(50, "ice"), new Edge(5, "ice"), new Edge(1, new Edge(2, null)), new Edge(0, null))) {
            System.out.println(coin(c));
        }
        System.out.println(coin(Lost.DRAIN));
        System.out.println(side(null, true) + side(Side.TAILS, true) + side(Side.TAILS, false) + side(Side.HEADS, false));
        System.out.println(number(2) + number(500) + number(-1) + number(7) + letter('a') + letter('7') + letter('?'));
        System.out.println(text("Aa") + text("BB") + text("") + text(null) + text("C"));
        for (Object o : new Object[] {new int[1], new int[0], new String[0], new int[0][], 1.5, "", new Object(), null}) {
            try { System.out.println(any(o)); } catch (NullPointerException e) { System.out.println("null"); }
        }

        var every = new Every(true, (byte) -1, 'é', (short) -2, 3, -4L, Float.NaN, -0.0, null, List.of(1));
        System.out.println(every + " " + every.hashCode() + " " + new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()));
        System.out.println(every.equals(new Every(true, (byte) -1, 'é', (short) -2, 3, -4L, Float.NaN, -0.0, null, List.of(1))) + " "
                + every.equals(new Every(true, (byte) -1, 'é', (short) -2, 3, -4L, Float.NaN, 0.0, null, List.of(1))) + " " + every.equals(null));
        var loud = new Pair<>(new Loud("a"), new Loud("b"));
        System.out.println(loud.equals(new Pair<>(new Loud("c"), new Loud("d"))) + " " + loud.hashCode() + " " + loud);
        record Local(char[] chars) {}
        System.out.println(new Local(null) + " " + Arrays.toString(UNPAIRED.chars().toArray()));
    }
}
