// Checks the default security providers: digests, HMAC, AES modes, key derivation, signatures and SecureRandom.
// stress: 500
import java.security.*;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;

public class Crypto {
    static final HexFormat HEX = HexFormat.of();

    static void digest(MessageDigest digest) throws CloneNotSupportedException {
        for (int length = 0; length < 150; length += 7) digest.update("x".repeat(length).getBytes());
        MessageDigest fork = (MessageDigest) digest.clone();
        System.out.println(digest.getAlgorithm() + " " + HEX.formatHex(digest.digest()) + " " + fork.digest(new byte[1])[0]);
    }

    public static void main(String[] args) throws Exception {
        digest(MessageDigest.getInstance("MD5"));
        digest(MessageDigest.getInstance("SHA-1"));
        digest(MessageDigest.getInstance("SHA-256"));
        digest(MessageDigest.getInstance("SHA-512"));
        digest(MessageDigest.getInstance("SHA3-256"));

        byte[] message = "The quick onyx goblin jumps over the lazy dwarf".getBytes();
        PBEKeySpec phrase = new PBEKeySpec("sample phrase".toCharArray(), "salt".getBytes(), 200, 256);
        byte[] secret = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(phrase).getEncoded();
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret, "HmacSHA256"));
        System.out.println(HEX.formatHex(mac.doFinal(message)));

        SecretKey key = new SecretKeySpec(secret, "AES");
        Cipher cbc = Cipher.getInstance("AES/CBC/PKCS5Padding"), gcm = Cipher.getInstance("AES/GCM/NoPadding");
        cbc.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(new byte[16]));
        System.out.println(HEX.formatHex(cbc.doFinal(message)));
        GCMParameterSpec nonce = new GCMParameterSpec(128, new byte[12]);
        gcm.init(Cipher.ENCRYPT_MODE, key, nonce);
        byte[] sealed = gcm.doFinal(message);
        gcm.init(Cipher.DECRYPT_MODE, key, nonce);
        System.out.println(HEX.formatHex(sealed) + " " + new String(gcm.doFinal(sealed)));
        sealed[0] ^= 1;
        try { gcm.doFinal(sealed); } catch (AEADBadTagException e) { System.out.println("bad tag"); }

        KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(pair.getPrivate());
        signature.update(message);
        byte[] signed = signature.sign();
        signature.initVerify(pair.getPublic());
        signature.update(message);
        System.out.println(signed.length + " " + signature.verify(signed));

        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(99);
        System.out.println(seeded.nextLong() + " " + (new SecureRandom().nextLong() != new SecureRandom().nextLong())
                + " " + UUID.randomUUID().version());
        try { MessageDigest.getInstance("NO-SUCH"); } catch (NoSuchAlgorithmException e) { System.out.println(e.getMessage()); }
    }
}
