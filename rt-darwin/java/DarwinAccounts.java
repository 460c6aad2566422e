package rimage.rt.darwin;

import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.process.Accounts;

/** Users and groups, from the system's directory service. */
final class DarwinAccounts implements Accounts {
    /** The offsets in a {@code passwd}. A {@code group} has the first two. */
    private static final int NAME = 0;
    private static final int ID = 16;
    private static final int HOME = 48;

    private record Account(String name, int id, String home) {}

    @Transition("rt_account")
    private static native int lookUp(boolean isGroup, long name, int id, long out, long bytes);

    @Override
    public String name(boolean isGroup, int id) {
        Account account = find(isGroup, 0, id);
        return account == null ? null : account.name;
    }

    @Override
    public String home(int user) {
        Account account = find(false, 0, user);
        return account == null ? null : account.home;
    }

    @Override
    public int id(boolean isGroup, String name) {
        try (CString text = new CString(name)) {
            Account account = find(isGroup, text.address, 0);
            return account == null ? -1 : account.id;
        }
    }

    private static Account find(boolean isGroup, long name, int id) {
        // A group comes with all its members.
        for (long bytes = 4096; ; bytes *= 4) {
            long out = NativeMemory.allocate(bytes);
            try {
                int result = lookUp(isGroup, name, id, out, bytes);
                if (result == 1) {
                    String home = isGroup ? null : text(out + HOME);
                    return new Account(text(out + NAME), NativeMemory.UNSAFE.getInt(out + ID), home);
                } else if (result != -Errno.ERANGE) {
                    return null;
                }
            } finally {
                Imports.free(out);
            }
        }
    }

    private static String text(long field) {
        long address = NativeMemory.pointer(field, 0);
        return address == 0 ? null : NativeMemory.decode(NativeMemory.bytes(address));
    }
}
