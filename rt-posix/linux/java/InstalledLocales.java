package rimage.rt.linux;

import rimage.rt.NativeMemory;
import rimage.rt.Words;
import rimage.rt.posix.CString;
import rimage.rt.posix.Posix;
import rimage.rt.posix.process.Environment;

/** Whether glibc's {@code setlocale} would find a locale. A JVM falls back to {@code en_US} where it does not. */
final class InstalledLocales {
    private static final String FOLDER = "/usr/lib/locale";
    /** Where the header of {@code locale-archive} has the offset of the table of names, and then its length. */
    private static final int NAMES_OFFSET = 20;

    private InstalledLocales() {}

    /** A system without glibc's folder has no list of locales, and takes any name, as musl does. */
    static boolean has(String locale, String category) {
        String plain = Words.at(locale, '@', 0);
        String name = Words.at(plain, '.', 0);
        String modifier = locale.substring(plain.length());
        String normal = name + normalCodeSet(plain.substring(name.length())) + modifier;
        if (locale.equals("C") || locale.equals("POSIX") || normal.equals("C.utf8") || !exists(FOLDER)) {
            return true;
        }
        String path = Environment.variable("LOCPATH");
        for (String folder : Words.of(path + ":" + FOLDER, ':')) {
            for (String variant : new String[] {locale, normal, plain, Words.at(normal, '@', 0)}) {
                if (exists(folder + "/" + variant + "/" + category)) {
                    return true;
                }
            }
        }
        return path.isEmpty() && archivedNames().contains("\0" + normal + "\0");
    }

    /** Normalizes a code set as glibc does, so that {@code .UTF-8} becomes {@code .utf8}. */
    private static String normalCodeSet(String codeSet) {
        StringBuilder normal = new StringBuilder();
        for (int i = 0; i < codeSet.length(); i++) {
            char letter = codeSet.charAt(i);
            if (letter != '-' && letter != '_') {
                normal.append(letter >= 'A' ? (char) (letter | 0x20) : letter);
            }
        }
        return normal.toString();
    }

    private static boolean exists(String file) {
        try (CString path = new CString(file)) {
            return Posix.access(path.address, 0) == 0;
        }
    }

    /** Returns the names in {@code locale-archive}, each with a zero before and after it. */
    private static String archivedNames() {
        int archive = Posix.open(FOLDER + "/locale-archive", Posix.O_RDONLY, 0);
        if (archive < 0) {
            return "";
        }
        long buffer = NativeMemory.buffer();
        long length = 0;
        if (Posix.readAt(archive, buffer, Long.BYTES, NAMES_OFFSET) == Long.BYTES) {
            long table = NativeMemory.pointer(buffer, 0);
            long size = Math.min(table >>> 32, NativeMemory.BUFFER_SIZE);
            length = Posix.readAt(archive, buffer, size, table & 0xffffffffL);
        }
        Posix.close(archive);
        return "\0".concat(NativeMemory.decode(NativeMemory.bytes(buffer, (int) Math.max(length, 0))));
    }
}
