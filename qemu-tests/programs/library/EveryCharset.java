// Finds every charset of the JDK by each of its names, and converts all of the basic plane with it.
// stress: 0
// needs: host
import java.nio.charset.Charset;
import java.nio.charset.IllegalCharsetNameException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;

public class EveryCharset {
    public static void main(String[] args) {
        StringBuilder plane = new StringBuilder();
        byte[] bytes = new byte[1 << 15];
        for (int i = 0; i < 1 << 16; i++) {
            plane.append((char) i);
            bytes[i / 2] = (byte) (i * i / 7);
        }
        for (Charset charset : Charset.availableCharsets().values()) {
            long found = charset.aliases().stream().filter(name -> Charset.forName(name.toUpperCase(Locale.ROOT)).equals(charset)).count();
            int encoded = charset.canEncode() ? Arrays.hashCode(plane.toString().getBytes(charset)) : 0;
            System.out.println(charset + " " + found + " " + encoded + " " + new String(bytes, charset).hashCode());
        }
        System.out.println((Charset.forName("utf16") == StandardCharsets.UTF_16) + " " + Charset.isSupported("utf-9"));
        for (String name : new String[] {"", "utf\r8", "a b", "-x"}) {
            try {
                System.out.println(Charset.isSupported(name));
            } catch (IllegalCharsetNameException e) {
                System.out.println("illegal " + e.getCharsetName().length());
            }
        }
    }
}
