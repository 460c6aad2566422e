import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;
import javax.xml.parsers.*;
import org.w3c.dom.*;

/** Kernels whose names start with mt- use several threads, so only their wall time counts. */
public class Sys {
    static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);

    static final class Counter {
        long n;

        synchronized void add(int v) {
            n += v;
        }
    }

    static final class Order implements Serializable {
        private static final long serialVersionUID = 1;
        int id;
        String item;
        double price;
        ArrayList<String> tags = new ArrayList<>();
    }

    static void daemon(Callable<?> c) {
        Thread t = new Thread(new FutureTask<>(c));
        t.setDaemon(true);
        t.start();
    }

    static Path folder() throws IOException {
        Path d = Files.createTempDirectory("wide");
        Harness.closing(() -> {
            try (Stream<Path> s = Files.walk(d)) {
                for (Path p : s.sorted(Comparator.reverseOrder()).toList()) Files.delete(p);
            }
        });
        return d;
    }

    public static void main(String[] args) throws Throwable {
        Thread second = new Thread(() -> {});
        second.start();
        second.join(); // As in any program that takes locks for a reason.
        Harness.add("concurrenthashmap", 8192, () -> {
            String[] w = Harness.words(2048, 1);
            return n -> {
                ConcurrentHashMap<String, Integer> m = new ConcurrentHashMap<>();
                long s = 0;
                for (int i = 0; i < n; i++) {
                    m.merge(w[i * 7 & 2047], 1, Integer::sum);
                    s += m.getOrDefault(w[i & 2047], 0);
                }
                return s;
            };
        });
        Harness.add("threadlocal", 10000, () -> n -> {
            LOCAL.get()[0] = 0;
            for (int i = 0; i < n; i++) LOCAL.get()[0] += i;
            return LOCAL.get()[0];
        });
        Harness.add("synchronized", 10000, () -> {
            Counter[] c = {new Counter(), new Counter(), new Counter(), new Counter()};
            return n -> {
                c[1].n = 0;
                for (int i = 0; i < n; i++) c[i & 3].add(i);
                return c[1].n;
            };
        });
        Harness.add("reentrantlock", 10000, () -> {
            ReentrantLock l = new ReentrantLock();
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    l.lock();
                    try {
                        s += i;
                    } finally {
                        l.unlock();
                    }
                }
                return s;
            };
        });
        Harness.add("mt-array-queue", 20000, () -> n -> {
            BlockingQueue<Integer> q = new ArrayBlockingQueue<>(1024);
            long s = 0;
            daemon(() -> {
                for (int i = 0; i < n; i++) q.put(i);
                return null;
            });
            for (int i = 0; i < n; i++) s += q.take();
            return s;
        });
        Harness.add("completablefuture-chain", 2000, () -> n -> {
            long s = 0;
            for (int i = 0; i < n; i++) {
                CompletableFuture<Integer> f = new CompletableFuture<>();
                CompletableFuture<Integer> g = f.thenApply(v -> v + 1)
                        .thenCompose(v -> CompletableFuture.completedFuture(v * 2))
                        .exceptionally(e -> -1);
                f.complete(i);
                s += g.join();
            }
            return s;
        });
        Harness.add("mt-virtual-create", 2000, () -> n -> {
            Thread[] t = new Thread[n];
            long[] out = new long[n];
            for (int i = 0; i < n; i++) {
                int k = i;
                t[i] = Thread.startVirtualThread(() -> out[k] = k * 3L);
            }
            for (Thread x : t) x.join();
            return Arrays.stream(out).sum();
        });
        Harness.add("mt-virtual-yield", 16000, () -> n -> {
            Thread[] t = new Thread[16];
            long[] out = new long[16];
            for (int i = 0; i < 16; i++) {
                int k = i;
                t[i] = Thread.startVirtualThread(() -> {
                    long s = 0;
                    for (int j = 0; j < n / 16; j++) {
                        s += j;
                        Thread.yield();
                    }
                    out[k] = s;
                });
            }
            for (Thread x : t) x.join();
            return Arrays.stream(out).sum();
        });
        Harness.add("mt-platform-start", 20, () -> n -> {
            long[] s = {0};
            for (int i = 0; i < n; i++) {
                int k = i;
                Thread t = new Thread(() -> s[0] += k);
                t.start();
                t.join();
            }
            return s[0];
        });
        Harness.add(
                "mt-parallel-stream",
                200000,
                () -> n -> IntStream.range(0, n)
                        .parallel()
                        .filter(i -> i % 3 != 0)
                        .mapToLong(i -> (long) i * i % 1009)
                        .sum());
        Harness.add("nanotime", 5000, () -> n -> {
            long s = 0, last = System.nanoTime();
            for (int i = 0; i < n; i++) {
                long t = System.nanoTime();
                if (t >= last) s++;
                last = t;
            }
            return s;
        });
        Harness.add("file-lines-2k", 1, () -> {
            Path f = folder().resolve("lines");
            String[] w = Harness.words(2000, 2);
            Files.createFile(f);
            return n -> {
                try (BufferedWriter o = Files.newBufferedWriter(f, StandardOpenOption.WRITE)) {
                    for (int i = 0; i < 2000; i++) {
                        o.write(w[i]);
                        o.write(" is the word that comes before ");
                        o.write(w[(i + 1) % 2000]);
                        o.newLine();
                    }
                }
                long s = 0;
                try (BufferedReader r = Files.newBufferedReader(f)) {
                    for (String l; (l = r.readLine()) != null; ) s += l.length();
                }
                return s;
            };
        });
        Harness.add("files-walk-200", 1, () -> {
            Path d = folder();
            for (int i = 0; i < 200; i++)
                Files.writeString(
                        Files.createDirectories(d.resolve("d" + i % 20)).resolve("f" + i + ".txt"), "x");
            return n -> {
                try (Stream<Path> s = Files.walk(d)) {
                    return s.filter(p -> p.toString().endsWith(".txt")).count();
                }
            };
        });
        Harness.add("mt-socket-pingpong", 100, () -> {
            ServerSocket server = Harness.closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            Socket c = Harness.closing(new Socket(server.getInetAddress(), server.getLocalPort())),
                    peer = Harness.closing(server.accept());
            c.setTcpNoDelay(true);
            peer.setTcpNoDelay(true);
            daemon(() -> {
                byte[] b = new byte[64];
                for (int k; (k = peer.getInputStream().read(b)) > 0; )
                    peer.getOutputStream().write(b, 0, k);
                return null;
            });
            InputStream in = c.getInputStream();
            OutputStream out = c.getOutputStream();
            byte[] b = new byte[64];
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    b[0] = (byte) i;
                    out.write(b);
                    in.readNBytes(b, 0, 64);
                    s += b[0];
                }
                return s;
            };
        });
        Harness.add("serialize-50-objects", 5, () -> {
            String[] w = Harness.words(100, 3);
            ArrayList<Order> l = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                Order o = new Order();
                o.id = i;
                o.item = w[i];
                o.price = i * 1.5;
                o.tags.add(w[50 + i]);
                l.add(o);
            }
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    ByteArrayOutputStream b = new ByteArrayOutputStream();
                    try (ObjectOutputStream o = new ObjectOutputStream(b)) {
                        o.writeObject(l);
                    }
                    for (Object o :
                            (List<?>) new ObjectInputStream(new ByteArrayInputStream(b.toByteArray())).readObject())
                        s += ((Order) o).id + ((Order) o).item.length();
                    s += b.size();
                }
                return s;
            };
        });
        Harness.add("xml-dom-200", 2, () -> {
            String[] w = Harness.words(400, 4);
            StringBuilder x = new StringBuilder("<shop>");
            for (int i = 0; i < 200; i++)
                x.append("<item id='")
                        .append(i)
                        .append("'><name>")
                        .append(w[i])
                        .append("</name><note>a &amp; ")
                        .append(w[200 + i])
                        .append("</note></item>");
            byte[] d = x.append("</shop>").toString().getBytes("UTF-8");
            DocumentBuilder p = DocumentBuilderFactory.newInstance().newDocumentBuilder();
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++)
                    for (Node e = p.parse(new ByteArrayInputStream(d))
                                    .getDocumentElement()
                                    .getFirstChild();
                            e != null;
                            e = e.getNextSibling())
                        s += ((Element) e).getAttribute("id").length()
                                + e.getTextContent().length();
                return s;
            };
        });
        Harness.run(args);
    }
}
