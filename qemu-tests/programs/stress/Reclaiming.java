// Checks that a program with one thread gets back direct memory, descriptors, interned strings and weak entries.
// needs: linux
// run: -Xmx16m
// stress: 10000
import java.io.*;
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;

public class Reclaiming {
    static Object sink;

    static int openFiles() {
        return new File("/proc/self/fd").list().length;
    }

    public static void main(String[] args) throws Exception {
        long bytes = 0;
        for (int i = 0; i < 200; i++) bytes += ByteBuffer.allocateDirect(1 << 20).put(i, (byte) 1).capacity();
        System.out.println("direct " + bytes);

        int before = openFiles();
        for (int i = 0; i < 100; i++) sink = new FileInputStream("/dev/null");
        System.out.println("opened " + (openFiles() > before));
        for (int i = 0; i < 500 && openFiles() > before + 10; i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("closed " + (openFiles() <= before + 10));

        String kept = ("kept " + args.length).intern();
        String padding = "x".repeat(500);
        for (int i = 0; i < 100_000; i++) sink = (padding + i).intern();
        System.out.println("interned " + (kept == ("kept " + args.length).intern()));

        Map<Object, byte[]> cache = new WeakHashMap<>();
        for (int i = 0; i < 100_000; i++) cache.put(new long[300], new byte[100]);
        System.out.println("weak entries " + (cache.size() < 100_000));

        // Neither may the compiler keep the referent, nor dissolve the reference.
        WeakReference<Object> weak = new WeakReference<>(new Object());
        while (weak.get() != null) sink = new byte[1000];
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> phantom = new PhantomReference<>(new Object(), queue);
        while (!phantom.refersTo(null)) sink = new byte[1000];
        System.out.println("queued " + (queue.remove() == phantom) + " " + queue.remove(5));
    }
}
