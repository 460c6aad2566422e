package rimage.rt.posix.io;

import java.nio.charset.StandardCharsets;
import rimage.rt.NativeMemory;
import rimage.rt.abi.Abi;
import rimage.rt.posix.CString;
import rimage.rt.posix.Errno;
import rimage.rt.posix.Posix;

/** Resolves paths, as libc would. */
public final class Paths {
    private static final int MAX_LINKS = 40;

    private Paths() {}

    public static byte[] workingDirectory() {
        long buffer = NativeMemory.buffer();
        if (Posix.workingDirectory(buffer, NativeMemory.BUFFER_SIZE) < 0) {
            throw new Error("Could not determine current working directory.");
        }
        return NativeMemory.bytes(buffer);
    }

    /** A path without links, dots or repeated slashes. After an error, it is the path as far as it was resolved. */
    public record Resolved(int errno, byte[] path) {}

    /**
     * As {@code realpath}. If {@code lenient}, names that do not exist or cannot be searched are kept as they are,
     * as {@code File.getCanonicalPath} does.
     */
    public static Resolved resolve(byte[] path, boolean lenient) {
        // Latin-1 maps every byte to one character and back, whatever the names' encoding.
        String rest = latin1(path);
        String done = rest.startsWith("/") ? "" : latin1(workingDirectory());
        done = done.equals("/") ? "" : done;
        int links = 0;
        while (!rest.isEmpty()) {
            int slash = rest.indexOf('/');
            String name = slash < 0 ? rest : rest.substring(0, slash);
            rest = slash < 0 ? "" : rest.substring(slash + 1);
            if (name.isEmpty() || name.equals(".")) {
                continue;
            }
            if (name.equals("..")) {
                done = done.substring(0, Math.max(done.lastIndexOf('/'), 0));
                continue;
            }

            String next = done + "/" + name;
            long buffer = NativeMemory.buffer();
            int errno;
            try (CString text = new CString(bytes(next))) {
                long length = Posix.readLink(text.address, buffer, NativeMemory.BUFFER_SIZE);
                if (length >= 0 && ++links <= MAX_LINKS) {
                    String target = latin1(NativeMemory.bytes(buffer, (int) length));
                    if (!lenient || Posix.access(text.address, 0) != -Errno.ENOENT) {
                        done = target.startsWith("/") ? "" : done;
                        rest = slash < 0 ? target : target + "/" + rest;
                        continue;
                    }
                    length = -Errno.ENOENT;
                }
                errno = length >= 0 ? Errno.ELOOP : (int) -length;
                if (errno == Errno.EINVAL) {
                    boolean isUsable = slash < 0 || new FileStatus(Abi.AT_FDCWD, text.address, 0).isDirectory();
                    errno = isUsable ? 0 : Errno.ENOTDIR;
                }
            }
            boolean isAbsent = errno == Errno.ENOENT || errno == Errno.ENOTDIR || errno == Errno.EACCES;
            if (errno != 0 && !(lenient && isAbsent)) {
                return new Resolved(errno, bytes(next));
            }
            done = next;
        }
        return new Resolved(0, bytes(done.isEmpty() ? "/" : done));
    }

    private static String latin1(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private static byte[] bytes(String latin1) {
        return latin1.getBytes(StandardCharsets.ISO_8859_1);
    }
}
