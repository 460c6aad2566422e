package rimage.rt;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.ref.Reference;
import java.nio.charset.Charset;
import jdk.internal.misc.VM;
import rimage.rt.lang.Target_System;
import rimage.rt.loaders.Modules;
import rimage.rt.text.Charsets;
import rimage.rt.threads.Threads;

/** Starts the JDK. The builder runs this initializer before any other, and the image begins where it ends. */
final class Boot {
    /** The level of {@code VM.initLevel} at which a JVM calls {@code main}. */
    private static final int BOOTED = 4;

    static {
        // The builder makes instances of these classes without running any code, so nothing else would initialize them.
        Builder.initialize(String.class);
        Builder.initialize(Class.class);
        Builder.initialize(Module.class);

        Target_System.setJavaLangAccess();
        Threads.boot(ClassLoader.getSystemClassLoader());
        Builder.initialize(Reference.class);
        Builder.initialize(java.lang.reflect.AccessibleObject.class);
        Builder.initialize(Throw.class);

        Modules.boot();
        Charsets.include(Charset.defaultCharset().name());
        Charsets.include(System.getProperty("stdin.encoding"));
        Target_System.lineSeparator = System.getProperty("line.separator");
        System.setIn(Target_System.initialIn = new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        System.setOut(standardStream(FileDescriptor.out, "stdout.encoding"));
        System.setErr(Target_System.initialErr = standardStream(FileDescriptor.err, "stderr.encoding"));
        VM.initLevel(BOOTED);
    }

    private Boot() {}

    private static PrintStream standardStream(FileDescriptor descriptor, String encodingKey) {
        Charsets.include(System.getProperty(encodingKey));
        return Target_System.newPrintStream(new FileOutputStream(descriptor), System.getProperty(encodingKey));
    }
}
