package rimage.rt.posix.process;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Optional;
import rimage.rt.posix.Posix;
import rimage.rt.posix.PosixPlatform;

/** The process's user and groups, for JAAS's {@code UnixLoginModule}. */
final class Logins {
    private Logins() {}

    private static long[] supplementaryGroups() {
        long ids = NativeMemory.buffer();
        int count = Posix.groups(NativeMemory.BUFFER_SIZE / Integer.BYTES, ids);
        if (count < 0) {
            return null;
        }
        long[] groups = new long[count];
        for (int i = 0; i < count; i++) {
            groups[i] = Integer.toUnsignedLong(NativeMemory.UNSAFE.getInt(ids + (long) i * Integer.BYTES));
        }
        return groups;
    }

    @Optional
    @TargetClass(className = "com.sun.security.auth.module.UnixSystem")
    static final class Target_UnixSystem {
        @Alias
        private String username;
        @Alias
        private long uid;
        @Alias
        private long gid;
        @Alias
        private long[] groups;

        @Substitute
        private void getUnixInfo() {
            groups = supplementaryGroups();
            uid = Integer.toUnsignedLong(Posix.userId());
            gid = Integer.toUnsignedLong(Posix.groupId());
            username = PosixPlatform.current().accounts.name(false, Posix.userId());
        }
    }
}
