// Checks the security providers: makes every service of each, and uses every digest, MAC, cipher and kind of key pair.
// stress: 200000
// needs: linux
// slow: a large image
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.*;
import java.security.cert.X509Certificate;
import java.security.spec.*;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;
import javax.net.ssl.*;
import javax.security.auth.Subject;
import javax.security.auth.callback.*;
import javax.security.auth.login.*;
import javax.security.auth.spi.LoginModule;
import javax.security.auth.x500.X500Principal;
import javax.security.sasl.*;

public class EveryAlgorithm {
    static final Set<String> UNSUPPORTED = Set.of("SunJGSS", "JdkSASL", "JdkLDAP", "SunPCSC", "XMLDSig");
    static final byte[] MESSAGE = "Sphinx of black quartz, judge my vow. Pack my box with five jugs.".substring(0, 64).getBytes();

    interface Action {
        Object run() throws Exception;
    }

    static void show(String label, Action action) {
        try {
            Object result = action.run();
            System.out.println(label + " " + (result instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : result));
        } catch (Exception e) {
            System.out.println(label + " " + e);
        }
    }

    static SecureRandom seeded() throws Exception {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(7);
        return random;
    }

    static void services() {
        for (Provider provider : Security.getProviders()) {
            System.out.println(provider.getName() + " " + provider.getServices().size());
            List<Provider.Service> services = new ArrayList<>(provider.getServices());
            services.sort(Comparator.comparing(service -> service.getType() + "." + service.getAlgorithm()));
            for (Provider.Service service : UNSUPPORTED.contains(provider.getName()) ? List.<Provider.Service>of() : services) {
                if (!service.getType().equals("Configuration")) {
                    show(service.getType() + "." + service.getAlgorithm(), () -> service.newInstance(null).getClass().getName());
                }
            }
        }
    }

    static void symmetric() {
        for (String name : new TreeSet<>(Security.getAlgorithms("MessageDigest"))) {
            show(name, () -> MessageDigest.getInstance(name).digest(MESSAGE));
        }
        for (String name : new TreeSet<>(Security.getAlgorithms("Mac"))) {
            show(name, () -> {
                Mac mac = Mac.getInstance(name);
                mac.init(new SecretKeySpec(MESSAGE, name));
                return mac.doFinal(MESSAGE);
            });
        }
        for (String name : ("AES/ECB/NoPadding AES/CTR/NoPadding AES/CFB8/NoPadding AES/OFB/NoPadding AES/CTS/NoPadding AES/GCM/NoPadding"
                + " AES/KW/NoPadding AES/KWP/NoPadding DES/CBC/PKCS5Padding DESede Blowfish RC2 ARCFOUR ChaCha20-Poly1305").split(" ")) {
            show(name, () -> {
                KeyGenerator keys = KeyGenerator.getInstance(name.split("[/-]")[0]);
                keys.init(seeded());
                SecretKey key = keys.generateKey();
                Cipher cipher = Cipher.getInstance(name);
                cipher.init(Cipher.ENCRYPT_MODE, key, seeded());
                byte[] sealed = cipher.doFinal(MESSAGE);
                Cipher reverse = Cipher.getInstance(name);
                reverse.init(Cipher.DECRYPT_MODE, key, cipher.getParameters());
                return Arrays.hashCode(sealed) + " " + Arrays.equals(reverse.doFinal(sealed), MESSAGE);
            });
        }
        show("HKDF", () -> KDF.getInstance("HKDF-SHA256").deriveData(HKDFParameterSpec.ofExtract().addIKM(MESSAGE).thenExpand(null, 16)));
        show("limit", () -> Cipher.getMaxAllowedKeyLength("AES"));
        for (String name : new TreeSet<>(Security.getAlgorithms("SecureRandom"))) {
            show(name, () -> SecureRandom.getInstance(name).nextLong() != SecureRandom.getInstance(name).nextLong()
                    && SecureRandom.getInstance(name).generateSeed(9).length == 9);
        }
        show("strong", () -> SecureRandom.getInstanceStrong().getAlgorithm() + " " + new SecureRandom().getProvider());
    }

    static KeyPair pair(String algorithm) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        if (algorithm.contains("RSA")) generator.initialize(1024, seeded());
        KeyPair pair = generator.generateKeyPair();
        KeyFactory factory = KeyFactory.getInstance(algorithm);
        return new KeyPair(factory.generatePublic(new X509EncodedKeySpec(pair.getPublic().getEncoded())),
                factory.generatePrivate(new PKCS8EncodedKeySpec(pair.getPrivate().getEncoded())));
    }

    static void asymmetric() {
        for (String names : "RSA:SHA256withRSA DSA:SHA256withDSA EC:SHA3-384withECDSA Ed448:Ed448 EdDSA:EdDSA ML-DSA-44:ML-DSA".split(" ")) {
            show(names, () -> {
                KeyPair pair = pair(names.split(":")[0]);
                Signature signature = Signature.getInstance(names.split(":")[1]);
                signature.initSign(pair.getPrivate());
                signature.update(MESSAGE);
                byte[] signed = signature.sign();
                signature.initVerify(pair.getPublic());
                signature.update(MESSAGE);
                return signature.verify(signed) + " " + signature.getProvider();
            });
        }
        for (String names : "EC:ECDH X25519:XDH X448:X448 DH:DH".split(" ")) {
            show(names, () -> {
                KeyPair[] pairs = {pair(names.split(":")[0]), pair(names.split(":")[0])};
                Set<BigInteger> secrets = new HashSet<>();
                for (int i = 0; i < 2; i++) {
                    KeyAgreement agreement = KeyAgreement.getInstance(names.split(":")[1]);
                    agreement.init(pairs[i].getPrivate());
                    agreement.doPhase(pairs[1 - i].getPublic(), true);
                    secrets.add(new BigInteger(agreement.generateSecret()));
                }
                return secrets.size();
            });
        }
        show("ML-KEM", () -> {
            KeyPair pair = pair("ML-KEM");
            KEM.Encapsulated sent = KEM.getInstance("ML-KEM").newEncapsulator(pair.getPublic()).encapsulate();
            return sent.key().equals(KEM.getInstance("ML-KEM").newDecapsulator(pair.getPrivate()).decapsulate(sent.encapsulation()));
        });
        show("OAEP", () -> {
            Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
            cipher.init(Cipher.ENCRYPT_MODE, pair("RSA").getPublic(), seeded());
            return cipher.doFinal(MESSAGE);
        });
    }

    static void stores() throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init((KeyStore) null);
        X509Certificate[] authorities = ((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers();
        Arrays.sort(authorities, Comparator.comparing(certificate -> new BigInteger(certificate.getSignature())));
        System.out.println(authorities.length + " " + Arrays.stream(authorities).mapToInt(each -> each.toString().lines().toList().size()).sum());
        show("authority", () -> authorities[0].getSubjectX500Principal() + " " + authorities[0].getNotAfter() + " " + authorities[0].getBasicConstraints());
        show("TLS", () -> Arrays.toString(SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites()));
        for (String type : new String[] {"PKCS12", "JKS", "JCEKS"}) {
            show(type, () -> {
                char[] phrase = "sample".toCharArray();
                KeyStore store = KeyStore.getInstance(type), copy = KeyStore.getInstance(type);
                store.load(null, null);
                store.setCertificateEntry("trusted", authorities[0]);
                if (type.equals("PKCS12")) store.setKeyEntry("secret", new SecretKeySpec(MESSAGE, 0, 16, "AES"), phrase, null);
                if (type.equals("JCEKS")) store.setKeyEntry("secret", new SecretKeySpec(MESSAGE, 0, 16, "AES"), phrase, null);
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                store.store(bytes, phrase);
                copy.load(new ByteArrayInputStream(bytes.toByteArray()), phrase);
                return copy.getCertificate("trusted").equals(authorities[0]) + " " + (copy.getKey("secret", phrase) != null);
            });
        }
    }

    public static class Length extends MessageDigestSpi {
        byte count;

        @Override protected void engineUpdate(byte input) { count++; }
        @Override protected void engineUpdate(byte[] input, int offset, int length) { count += (byte) length; }
        @Override protected byte[] engineDigest() { return new byte[] {count}; }
        @Override protected void engineReset() { count = 0; }
    }

    public static class Doorman implements LoginModule {
        Subject subject;

        @Override public void initialize(Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) { this.subject = subject; }
        @Override public boolean login() { return true; }
        @Override public boolean commit() { return subject.getPrincipals().add(new X500Principal("CN=guest")); }
        @Override public boolean abort() { return true; }
        @Override public boolean logout() { return true; }
    }

    @SuppressWarnings("removal")
    static void authentication() {
        show("own provider", () -> {
            Provider own = new Provider("Own", "1", "") {};
            own.put("MessageDigest.LENGTH", "EveryAlgorithm$Length");
            return Security.insertProviderAt(own, 1) + " " + MessageDigest.getInstance("length").digest(MESSAGE)[0];
        });
        show("login", () -> {
            LoginContext context = new LoginContext("door", null, null, new Configuration() {
                @Override public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
                    return new AppConfigurationEntry[] {
                        new AppConfigurationEntry("EveryAlgorithm$Doorman", AppConfigurationEntry.LoginModuleControlFlag.REQUIRED, Map.of())};
                }
            });
            context.login();
            return Subject.callAs(context.getSubject(), () -> Subject.current().getPrincipals());
        });
        show("SASL", () -> Sasl.createSaslClient(new String[] {"CRAM-MD5"}, null, "imap", "localhost", null, callbacks -> {
            ((NameCallback) callbacks[0]).setName("guest");
            ((PasswordCallback) callbacks[1]).setPassword("sample".toCharArray());
        }).evaluateChallenge(MESSAGE));
        show("privileged", () -> AccessController.doPrivileged((PrivilegedAction<String>) () -> "ran", AccessController.getContext()));
        show("wrapped", () -> AccessController.doPrivileged((PrivilegedExceptionAction<String>) () -> { throw new KeyException("inner"); }));
        show("checked", () -> { AccessController.checkPermission(new AllPermission()); return "allowed"; });
        show("manager", () -> { System.setSecurityManager(new SecurityManager()); return "set"; });
    }

    public static void main(String[] args) throws Exception {
        services();
        symmetric();
        asymmetric();
        stores();
        authentication();
    }
}
