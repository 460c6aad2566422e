// Checks the messages of NullPointerExceptions in the JDK's code. Not every JDK is built with the names of its variables.
// needs: host
import java.util.ArrayList;
import java.util.List;

public class NullMessagesInLibrary {
    static List<String> missing;

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException failure) {
            System.out.println(failure);
        }
    }

    public static void main(String[] args) {
        show(() -> "text".contains(null));
        show(() -> new ArrayList<>(missing));
    }
}
