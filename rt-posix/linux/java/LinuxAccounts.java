package rimage.rt.linux;

import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.CString;
import rimage.rt.posix.SystemFile;
import rimage.rt.posix.process.Accounts;

/**
 * Finds users and groups in their files, and then in the other sources that {@code nsswitch.conf} names, such as LDAP.
 */
final class LinuxAccounts implements Accounts {
    /** The fields of a line. */
    private static final int NAME = 0;
    private static final int ID = 2;
    private static final int HOME = 5;

    /**
     * The last key that the other sources were asked for, and their answer. This one entry is an effective cache,
     * because the files of a folder mostly have one owner.
     */
    private static volatile String[] lastUser, lastGroup;

    @Override
    public String name(boolean isGroup, int id) {
        return find(isGroup, ID, Integer.toUnsignedString(id), NAME);
    }

    @Override
    public String home(int user) {
        return find(false, ID, Integer.toUnsignedString(user), HOME);
    }

    @Override
    public int id(boolean isGroup, String name) {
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
        String line = Builder.isBuilding() ? "" : askOtherSources(isGroup, value);
        return value.equals(field(line, key)) ? field(line, wanted) : null;
    }

    /** Returns a line in the file's format, or some other text if there is no such account. */
    private static String askOtherSources(boolean isGroup, String key) {
        String[] last = isGroup ? lastGroup : lastUser;
        if (last != null && last[0].equals(key)) {
            return last[1];
        }
        long buffer = NativeMemory.buffer();
        CString name = new CString(key);
        int length = getent(isGroup, name.address, buffer, NativeMemory.BUFFER_SIZE);
        name.close();
        last = new String[] {key, NativeMemory.decode(NativeMemory.bytes(buffer, length))};
        if (isGroup) {
            lastGroup = last;
        } else {
            lastUser = last;
        }
        return last[1];
    }

    @Transition("rt_getent")
    private static native int getent(boolean isGroup, long key, long buffer, long bytes);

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
