// Checks that a NullPointerException names a local variable if the class file does, by the scope that it is in.
// javac: -g
public class NullMessagesWithNames {
    int[] größen;

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException failure) {
            System.out.println(failure.getMessage().replace("ö", "oe").replace("ß", "ss"));
        }
    }

    void scopes(int which, String text) {
        if (which == 0) {
            String first = text;
            first.length();
        } else if (which == 1) {
            String second = text;
            second.length();
        } else if (which == 2) {
            String[] texts = new String[3];
            texts[which].length();
        }
        größen[which]++;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 4; i++) {
            int which = i;
            show(() -> new NullMessagesWithNames().scopes(which, null));
        }
    }
}
