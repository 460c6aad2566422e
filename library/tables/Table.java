package rimage.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The folder into which a program of this package writes its tables. These programs are not part of any image. They run
 * on the JDK, patched into {@code java.base}, and {@code Builder.jdkTable} returns what they wrote.
 */
record Table(Path folder) {
    Table(String[] arguments) {
        this(Path.of(arguments[0]));
    }

    void write(String name, byte[] bytes) throws IOException {
        Files.write(folder.resolve(name), bytes);
    }

    void write(String name, CharSequence text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }
}
