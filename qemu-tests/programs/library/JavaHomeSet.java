// Checks that code which builds a path from java.home, to look for an optional file, gets as far as not finding it.
// needs: system
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

public class JavaHomeSet {
    public static void main(String[] args) {
        String home = System.getProperty("java.home");
        System.out.println("set: " + (home != null));
        System.out.println("optional settings: " + Files.exists(Path.of(home, "conf", "no-such-library.properties")));
        System.out.println("as a file: " + new File(new File(home), "no-such-folder").exists());
    }
}
