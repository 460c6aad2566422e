import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.*;
import java.util.*;

public class Lang {
    static class Rejected extends Exception {
        final int code;

        Rejected(int c) {
            super("rejected");
            code = c;
        }
    }

    static class Signal extends RuntimeException {
        int value;

        Signal() {
            super(null, null, false, false);
        }
    }

    static int descend(int d, int v) throws Rejected {
        if (d == 0) {
            if (v >= 0) throw new Rejected(v);
            return v;
        }
        return descend(d - 1, v) + 1;
    }

    static int unwind(int d, Signal s) {
        if (d == 0) {
            if (s.value >= 0) throw s;
            return 0;
        }
        return unwind(d - 1, s) + 1;
    }

    public static class Account {
        public int balance;
        public String owner = "x";
        volatile long version;

        public int deposit(int a) {
            return balance += a;
        }

        public static int mix(int a, int b) {
            return a * 31 + b;
        }
    }

    public interface Service {
        int price(int item, String region);
    }

    static final MethodHandle MIX;
    static final VarHandle VERSION;

    static {
        try {
            MIX = MethodHandles.lookup()
                    .findStatic(Account.class, "mix", MethodType.methodType(int.class, int.class, int.class));
            VERSION = MethodHandles.lookup().findVarHandle(Account.class, "version", long.class);
        } catch (ReflectiveOperationException e) {
            throw new Error(e);
        }
    }

    record Key(int id, String region, long stamp) {}

    sealed interface Shape {}

    record Circle(int r) implements Shape {}

    record Rect(int w, int h) implements Shape {}

    record Tri(int b, int h) implements Shape {}

    record Dot() implements Shape {}

    enum Op {
        ADD,
        SUB,
        XOR,
        SHL,
        NEG,
        INC,
        MUL
    }

    static long frames(ByteBuffer b, int n) {
        long s = 0;
        for (int done = 0; done < n; done += 256) {
            b.clear();
            for (int i = 0; i < 256; i++)
                b.putInt(i + done).putShort((short) i).putLong(i * 77L).put((byte) i);
            b.flip();
            while (b.hasRemaining()) s += b.getInt() + b.getShort() + b.getLong() + b.get();
        }
        return s;
    }

    public static void main(String[] args) throws Throwable {
        Harness.add("throw-depth-20", 200, () -> n -> {
            long s = 0;
            for (int i = 0; i < n; i++)
                try {
                    s += descend(20, i);
                } catch (Rejected e) {
                    s += e.code;
                }
            return s;
        });
        Harness.add("throw-stackless-5", 500, () -> {
            Signal sig = new Signal();
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++)
                    try {
                        sig.value = i;
                        s += unwind(5, sig);
                    } catch (Signal e) {
                        s += e.value;
                    }
                return s;
            };
        });
        Harness.add("reflect-invoke", 5000, () -> {
            Method m = Account.class.getMethod("deposit", int.class);
            return n -> {
                Account a = new Account();
                long s = 0;
                for (int i = 0; i < n; i++) s += (Integer) m.invoke(a, i & 63);
                return s;
            };
        });
        Harness.add("reflect-field", 5000, () -> {
            Field f = Account.class.getField("balance"), g = Account.class.getField("owner");
            return n -> {
                Account a = new Account();
                long s = 0;
                for (int i = 0; i < n; i++) {
                    f.setInt(a, i);
                    s += f.getInt(a) + ((String) g.get(a)).length();
                }
                return s;
            };
        });
        Harness.add("handle-static-final", 5000, () -> n -> {
            int s = 0;
            for (int i = 0; i < n; i++) s = (int) MIX.invokeExact(s, i);
            return s;
        });
        Harness.add("handle-variable", 5000, () -> {
            MethodHandle[] h = {
                MethodHandles.lookup()
                        .findVirtual(Account.class, "deposit", MethodType.methodType(int.class, int.class))
            };
            return n -> {
                Account a = new Account();
                long s = 0;
                for (int i = 0; i < n; i++) s += (int) h[0].invokeExact(a, i & 7);
                return s;
            };
        });
        Harness.add("varhandle-cas", 5000, () -> {
            Account a = new Account();
            return n -> {
                VERSION.setRelease(a, 0L);
                for (int i = 0; i < n; i++) {
                    long v = (long) VERSION.getAcquire(a);
                    VERSION.compareAndSet(a, v, v + i);
                }
                return a.version;
            };
        });
        Harness.add("proxy-call", 5000, () -> {
            Service p = (Service) Proxy.newProxyInstance(
                    Lang.class.getClassLoader(),
                    new Class<?>[] {Service.class},
                    (self, m, a) -> (Integer) a[0] * 3
                            + ((String) a[1]).length()
                            + m.getName().length());
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) s += p.price(i, "eu");
                return s;
            };
        });
        Harness.add("bytebuffer-heap", 8192, () -> {
            ByteBuffer b = ByteBuffer.allocate(4096);
            return n -> frames(b, n);
        });
        Harness.add("bytebuffer-direct", 8192, () -> {
            ByteBuffer b = ByteBuffer.allocateDirect(4096);
            return n -> frames(b, n);
        });
        Harness.add("record-hash-equals", 8192, () -> {
            String[] w = Harness.words(16, 1);
            Key[] k = new Key[1024];
            for (int i = 0; i < k.length; i++) k[i] = new Key(i % 8, w[i % 16], i % 32);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    Key a = k[i & 1023];
                    s += a.hashCode() + (a.equals(k[i * 5 & 1023]) ? 1 : 0);
                }
                return s;
            };
        });
        Harness.add("record-tostring", 2000, () -> {
            String[] w = Harness.words(16, 2);
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++) {
                    String t = new Key(i, w[i & 15], i * 100003L).toString();
                    s += t.length() + t.charAt(9);
                }
                return s;
            };
        });
        Harness.add("switch-pattern", 8192, () -> {
            int[] r = Harness.ints(1024, 400, 3);
            Shape[] a = new Shape[1024];
            for (int i = 0; i < 1024; i++)
                a[i] = switch (r[i] & 3) {
                    case 0 -> new Circle(r[i]);
                    case 1 -> new Rect(r[i], i);
                    case 2 -> new Tri(i, r[i]);
                    default -> new Dot();
                };
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++)
                    s += switch (a[i & 1023]) {
                        case Circle(int c) when c > 200 -> c;
                        case Circle c -> 3 * c.r() * c.r();
                        case Rect(int x, int y) -> x * y;
                        case Tri t -> t.b() * t.h() / 2;
                        case Dot d -> 1;
                    };
                return s;
            };
        });
        Harness.add("switch-string", 8192, () -> {
            String[] v = {"GET", "PUT", "POST", "DELETE", "HEAD", "OPTIONS", "PATCH", "BREW"}, a = new String[1024];
            int[] r = Harness.ints(1024, 8, 4);
            for (int i = 0; i < 1024; i++) a[i] = new String(v[r[i]].toCharArray());
            return n -> {
                long s = 0;
                for (int i = 0; i < n; i++)
                    switch (a[i & 1023]) {
                        case "GET" -> s += 1;
                        case "PUT" -> s += i;
                        case "POST" -> s ^= 5;
                        case "DELETE" -> s -= 2;
                        case "HEAD", "OPTIONS" -> s += 7;
                        case "PATCH" -> s *= 3;
                        default -> s--;
                    }
                return s;
            };
        });
        Harness.add("switch-enum", 8192, () -> {
            int[] r = Harness.ints(512, 7, 5);
            Op[] a = new Op[512];
            for (int i = 0; i < 512; i++) a[i] = Op.values()[r[i]];
            return n -> {
                long s = 1;
                for (int i = 0; i < n; i++)
                    s = switch (a[i & 511]) {
                        case ADD -> s + i;
                        case SUB -> s - 3;
                        case XOR -> s ^ i;
                        case SHL -> s << 1;
                        case NEG -> -s;
                        case INC -> s + 1;
                        case MUL -> s * 5;
                    };
                return s;
            };
        });
        Harness.run(args);
    }
}
