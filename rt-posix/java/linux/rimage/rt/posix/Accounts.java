package rimage.rt.posix;

/** Users and groups, from their files. */
final class Accounts {
    /** The fields of a line. */
    private static final int NAME = 0;
    private static final int ID = 2;
    private static final int HOME = 5;

    private Accounts() {}

    /** Null if there is no such account, as for {@link #home}. */
    static String name(boolean isGroup, int id) {
        return find(isGroup, ID, Integer.toUnsignedString(id), NAME);
    }

    static String home(int user) {
        return find(false, ID, Integer.toUnsignedString(user), HOME);
    }

    /** -1 if there is no such account. */
    static int id(boolean isGroup, String name) {
        String id = find(isGroup, NAME, name, ID);
        return id == null ? -1 : Integer.parseUnsignedInt(id);
    }

    /** The field {@code wanted} of the first line whose field {@code key} is {@code value}, or null. */
    private static String find(boolean isGroup, int key, String value, int wanted) {
        String text = SystemFile.text(isGroup ? "/etc/group" : "/etc/passwd");
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = text.indexOf('\n', start);
            end = end < 0 ? text.length() : end;
            String line = text.substring(start, end);
            if (value.equals(field(line, key))) {
                return field(line, wanted);
            }
        }
        return null;
    }

    private static String field(String line, int index) {
        int start = 0;
        for (int i = 0; i < index; i++) {
            start = line.indexOf(':', start) + 1;
            if (start == 0) {
                return null;
            }
        }
        int end = line.indexOf(':', start);
        return line.substring(start, end < 0 ? line.length() : end);
    }
}
