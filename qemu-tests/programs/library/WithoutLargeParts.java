// Checks what stands in for large parts of the JDK: digests without providers, names without locale data, big products.
// stress: 5000
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.util.*;

public class WithoutLargeParts {
    public static void main(String[] args) throws Exception {
        for (String name : "MD2 md5 SHA SHA1 sha-224 SHA256 SHA-384 SHA-512/224 SHA3-512 SHAKE128-256 OID.1.3.14.3.2.26 SHA-3 ".split(" ", -1)) {
            try {
                MessageDigest digest = MessageDigest.getInstance(name);
                digest.update(new byte[200]);
                System.out.print(HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest()) + " " + digest.getDigestLength() + " " + digest);
            } catch (NoSuchAlgorithmException e) {
                System.out.println(e);
            }
        }
        System.out.println(UUID.nameUUIDFromBytes(new byte[3]));

        System.out.print(new DecimalFormat("0.0") + "" + NumberFormat.getInstance(Locale.CANADA_FRENCH) + NumberFormat.getInstance(Locale.ROOT));
        for (String id : "UTC Europe/Dublin America/Sao_Paulo Australia/Lord_Howe PST GMT+05:45 Etc/GMT-3".split(" ")) {
            TimeZone.setDefault(TimeZone.getTimeZone(id));
            System.out.println(new Date(1_578_000_000_000L) + " " + new Date(1_594_000_000_000L));
        }
        TimeZone.setDefault(new SimpleTimeZone(-5_400_000, "Own"));
        System.out.println(new Date(0));

        Random random = new Random(3);
        for (int round = 0; round < 40; round++) {
            BigInteger a = new BigInteger(7_000 + random.nextInt(60_000), random).shiftLeft(round % 3 * 9_000);
            BigInteger b = round % 5 == 0 ? BigInteger.ONE.shiftLeft(32 * 300 + round).subtract(BigInteger.ONE) : new BigInteger(8_000 + round * 999, random);
            System.out.println(a.negate().multiply(b).hashCode() + " " + b.multiply(b).hashCode() + " " + a.negate().pow(2).hashCode()
                    + " " + a.negate().parallelMultiply(b.negate()).hashCode());
        }
    }
}
