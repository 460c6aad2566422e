// Checks switches with primitive patterns and constants, a preview feature of Java 25.
// javac: --enable-preview --release 25
// java: --enable-preview
public class PrimitivePatterns {
    record Box(int value) {}

    static String ofInt(int n) {
        return switch (n) { case 0 -> "zero"; case byte b -> "byte"; case char c -> "char"; case float f -> "float"; case long l -> "long"; };
    }

    static String ofLong(long n) {
        return switch (n) { case 1L -> "one"; case short s -> "short"; case int i -> "int"; case double d -> "double"; default -> "long"; };
    }

    static String ofDouble(Double n) {
        return switch (n) { case -0.0 -> "minus zero"; case Double.NaN -> "nan"; case double d when d > 9 -> "large"; default -> "other"; };
    }

    static String ofFloat(float n) {
        return switch (n) { case 0.5f -> "half"; case byte b -> "byte"; case long l -> "long"; case float f -> "float"; };
    }

    static String ofObject(Object o) {
        return switch (o) { case Box(byte b) -> "small box"; case Box(int i) -> "box"; case int i -> "int"; case boolean b -> "flag"; default -> "other"; };
    }

    public static void main(String[] args) {
        for (int n : new int[] {0, -5, 40_000, 1 << 20, (1 << 24) + 1}) System.out.println(ofInt(n));
        for (long n : new long[] {1, -2, 1 << 20, 1L << 40, (1L << 60) + 1}) System.out.println(ofLong(n));
        for (double n : new double[] {-0.0, 0.0, Double.NaN, 10}) System.out.println(ofDouble(n));
        for (float n : new float[] {0.5f, 3, 1e10f, -0f, 1.5f}) System.out.println(ofFloat(n));
        for (Object o : new Object[] {new Box(1), new Box(1000), 1, 1L, true}) System.out.println(ofObject(o));
        System.out.println(switch (args.length == 0) { case true -> "yes"; case false -> "no"; });
    }
}
