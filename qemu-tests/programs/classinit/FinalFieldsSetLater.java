// Checks that a final instance field which reflection, a handle or Unsafe sets has its new value, also in an object made at build time.
// javac: -XDignore.symbol.file
// java: --sun-misc-unsafe-memory-access=allow
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class FinalFieldsSetLater {
    static class Config {
        final int limit;
        final String name;
        final long size;
        final boolean isOn;
        final int untouched;

        Config(int limit, String name) {
            this.limit = untouched = limit;
            this.name = name;
            size = limit;
            isOn = limit < 0;
        }
    }

    enum Level {
        LOW(1);

        final int weight;

        Level(int weight) {
            this.weight = weight;
        }
    }

    static final Config CONFIG = new Config(5, null);

    interface Limit { int SEEN = CONFIG.limit; }
    interface Weight { int SEEN = Level.LOW.weight; }
    interface Untouched { int SEEN = CONFIG.untouched; }

    static Field opened(Field field) {
        field.setAccessible(true);
        return field;
    }

    static String describe() {
        return CONFIG.limit + " " + (CONFIG.name == null ? "none" : CONFIG.name) + " " + CONFIG.size + (CONFIG.isOn ? " on" : " off");
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Throwable {
        System.out.println(describe());
        opened(Config.class.getDeclaredField("limit")).setInt(CONFIG, 7);
        opened(Config.class.getDeclaredField("name")).set(CONFIG, "named");
        MethodHandles.lookup().unreflectSetter(opened(Config.class.getDeclaredField("size"))).invoke(CONFIG, 9L);
        Unsafe unsafe = (Unsafe) opened(Unsafe.class.getDeclaredField("theUnsafe")).get(null);
        unsafe.putBoolean(CONFIG, unsafe.objectFieldOffset(Config.class.getDeclaredField("isOn")), true);
        opened(Level.class.getDeclaredField("weight")).setInt(Level.LOW, 3);
        System.out.println(describe() + " " + Level.LOW.weight);
        System.out.println(Limit.SEEN + " " + Weight.SEEN + " " + Untouched.SEEN);
    }
}
