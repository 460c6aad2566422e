// Checks BigInteger across its multiplication and division algorithms, and BigDecimal scale and rounding.
// stress: 200
import java.math.*;
import java.util.Random;

public class BigNumbers {
    public static void main(String[] args) {
        Random random = new Random(7);
        for (int bits : new int[] {31, 64, 500, 3000, 9000, 40000}) {
            BigInteger a = new BigInteger(bits, random).setBit(bits - 1), b = new BigInteger(bits / 2 + 9, random).setBit(0).negate();
            BigInteger[] qr = a.multiply(a).divideAndRemainder(b);
            System.out.println(bits + " " + a.multiply(b).hashCode() + " " + qr[0].bitLength() + " " + qr[1].longValue()
                    + " " + qr[0].multiply(b).add(qr[1]).equals(a.pow(2)) + " " + new BigInteger(a.toString()).equals(a)
                    + " " + b.shiftRight(37).xor(a.shiftLeft(5)).bitCount() + " " + a.doubleValue());
        }
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 1000; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        System.out.println(factorial.toString().chars().map(c -> c - '0').sum() + " " + factorial.getLowestSetBit()
                + " " + factorial.sqrt().intValue());

        BigInteger prime = BigInteger.TWO.pow(521).subtract(BigInteger.ONE), base = BigInteger.valueOf(65537);
        System.out.println(prime.isProbablePrime(40) + " " + BigInteger.TEN.pow(40).nextProbablePrime());
        System.out.println(base.modPow(factorial.shiftRight(8000), prime).toString(36));
        System.out.println(base.modInverse(prime).multiply(base).mod(prime) + " " + new BigInteger(new byte[] {-128, 0, 1}));

        for (RoundingMode mode : RoundingMode.values()) {
            StringBuilder row = new StringBuilder(mode.name());
            for (String text : new String[] {"2.5", "-2.5", "3.5", "-0.01", "7.0"}) {
                try {
                    row.append(' ').append(new BigDecimal(text).setScale(0, mode));
                } catch (ArithmeticException e) {
                    row.append(" inexact");
                }
            }
            System.out.println(row);
        }
        System.out.println(BigDecimal.TWO.sqrt(new MathContext(60)));
        System.out.println(BigDecimal.ONE.divide(BigDecimal.valueOf(7), MathContext.DECIMAL128) + " " + new BigDecimal(0.1));
        BigDecimal scaled = new BigDecimal("1200.00");
        System.out.println(scaled.stripTrailingZeros() + " " + scaled.equals(new BigDecimal("1200"))
                + " " + scaled.movePointLeft(12).toEngineeringString());
        System.out.println(BigDecimal.valueOf(Long.MAX_VALUE, 2).add(new BigDecimal("0.01")).pow(2));
        try { BigDecimal.ONE.divide(BigDecimal.valueOf(3)); } catch (ArithmeticException e) { System.out.println(e.getMessage()); }
    }
}
