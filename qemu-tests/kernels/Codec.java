import java.io.*;
import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

public class Codec {
    static SecureRandom seeded() throws Exception {
        SecureRandom r = SecureRandom.getInstance("SHA1PRNG");
        r.setSeed(42);
        return r;
    }

    static Harness.Round digest(MessageDigest md) {
        byte[] d = Harness.bytes(4096, 1);
        return n -> {
            long s = 0;
            for (int i = 0; i < n; i++) {
                d[0] = (byte) i;
                s = s * 31 + md.digest(d)[3];
            }
            return s;
        };
    }

    static Harness.Round check(Checksum c) {
        byte[] d = Harness.bytes(4096, 2);
        return n -> {
            c.reset();
            for (int i = 0; i < n; i++) c.update(d, 0, d.length);
            return c.getValue();
        };
    }

    public static void main(String[] args) throws Throwable {
        Harness.add("base64-4k", 100, () -> {
            byte[] d = Harness.bytes(4096, 3);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    byte[] e = Base64.getEncoder().encode(d);
                    s += e[i] + Base64.getDecoder().decode(e)[i];
                }
                return s;
            };
        });
        Harness.add("adler32-4k", 200, () -> check(new Adler32()));
        Harness.add("crc32c-4k", 200, () -> check(new CRC32C()));
        Harness.add("md5-4k", 50, () -> digest(MessageDigest.getInstance("MD5")));
        Harness.add("sha1-4k", 50, () -> digest(MessageDigest.getInstance("SHA-1")));
        Harness.add("sha512-4k", 50, () -> digest(MessageDigest.getInstance("SHA-512")));
        Harness.add("sha3-256-4k", 50, () -> digest(MessageDigest.getInstance("SHA3-256")));
        Harness.add("chacha20-16k", 20, () -> {
            Cipher c = Cipher.getInstance("ChaCha20");
            SecretKeySpec k = new SecretKeySpec(Harness.bytes(32, 4), "ChaCha20");
            byte[] d = Harness.bytes(16384, 5), o = new byte[16384];
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    byte[] nonce = new byte[12];
                    nonce[0] = (byte) i;
                    c.init(Cipher.ENCRYPT_MODE, k, new ChaCha20ParameterSpec(nonce, 1));
                    c.doFinal(d, 0, d.length, o);
                    s = s * 31 + o[9999];
                }
                return s;
            };
        });
        Harness.add("rsa2048-sign", 2, () -> {
            KeyPairGenerator g = KeyPairGenerator.getInstance("RSA");
            g.initialize(2048, seeded());
            PrivateKey k = g.generateKeyPair().getPrivate();
            Signature sig = Signature.getInstance("SHA256withRSA");
            byte[] m = Harness.bytes(200, 6);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    sig.initSign(k);
                    sig.update(m);
                    s += Arrays.hashCode(sig.sign());
                }
                return s;
            };
        });
        Harness.add("ecdsa-p256-verify", 2, () -> {
            KeyPairGenerator g = KeyPairGenerator.getInstance("EC");
            g.initialize(new ECGenParameterSpec("secp256r1"), seeded());
            KeyPair k = g.generateKeyPair();
            Signature sig = Signature.getInstance("SHA256withECDSA");
            byte[] m = Harness.bytes(200, 7);
            sig.initSign(k.getPrivate(), seeded());
            sig.update(m);
            byte[] made = sig.sign();
            return n -> {
                long s = Arrays.hashCode(made);
                for (int i = 0; i < n; i++) {
                    sig.initVerify(k.getPublic());
                    sig.update(m);
                    s += sig.verify(made) ? 1 : 0;
                }
                return s;
            };
        });
        Harness.add("x25519-agree", 5, () -> {
            KeyPairGenerator g = KeyPairGenerator.getInstance("X25519");
            g.initialize(NamedParameterSpec.X25519, seeded());
            KeyPair a = g.generateKeyPair(), b = g.generateKeyPair();
            KeyAgreement ka = KeyAgreement.getInstance("X25519");
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    ka.init(a.getPrivate());
                    ka.doPhase(b.getPublic(), true);
                    s += Arrays.hashCode(ka.generateSecret());
                }
                return s;
            };
        });
        Harness.add("gzip-roundtrip-64k", 1, () -> {
            String[] w = Harness.words(500, 8);
            StringBuilder b = new StringBuilder();
            for (int i : Harness.ints(8800, 500, 9)) b.append(w[i]).append(' ');
            byte[] d = b.toString().getBytes("UTF-8");
            return n -> {
                ByteArrayOutputStream o = new ByteArrayOutputStream();
                try (GZIPOutputStream z = new GZIPOutputStream(o)) {
                    z.write(d);
                }
                try (GZIPInputStream z = new GZIPInputStream(new ByteArrayInputStream(o.toByteArray()))) {
                    return Arrays.hashCode(z.readAllBytes());
                }
            };
        });
        Harness.run(args);
    }
}
