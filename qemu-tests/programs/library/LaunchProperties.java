// Checks that system properties are those of the run, and that the program can change them.
// run: -Dgreeting=a=b -Dempty -Dtwice=1 -Dtwice=2 -Duser.language=de -Duser.country=DE -Dfile.encoding=UTF-8
// needs: host
import java.util.Locale;
import java.util.Properties;

public class LaunchProperties {
    static final String AT_START = System.getProperty("greeting", "absent");

    public static void main(String[] args) {
        System.out.println(AT_START + " [" + System.getProperty("empty") + "] " + Integer.getInteger("twice") + " " + args.length);
        for (String key : "greet os.name os.version user.name user.home java.io.tmpdir java.version path.separator".split(" ")) {
            System.out.println(key + " " + System.getProperty(key));
        }
        System.out.printf("%s %,.2f %s%n", Locale.getDefault(), 1234.5, Runtime.version().feature());
        System.out.println(System.setProperty("greeting", "changed") + " " + System.getProperty("greeting") + " "
                + System.clearProperty("twice") + " " + System.getProperties().containsKey("empty"));
        System.setProperties(new Properties());
        System.out.println(System.getProperty("os.name"));
        System.setProperties(null);
        System.out.println(System.getProperty("greeting") + " " + System.getenv("no such variable") + " " + System.getenv().containsKey("PATH"));
    }
}
