/** The classes that the IR files name. {@code main} uses all of them, so that the analysis rules nothing out. */
public class World {
    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Line() implements Shape { public int area() { return 0; } }

    static class Late { static long value = System.nanoTime(); }

    static Object sink;
    int x, y;
    volatile int flag;
    int[] data;
    Object link;

    static void writeY(World world, int count) {
        for (int i = 0; i < count; i++) world.y = world.y * 31 + (i ^ count) - (i >> 3);
    }

    static int divide(int a, int b) {
        return (a + 1) / b + (a + 2) * (a + 3) * (a + 4);
    }

    /** The IR files give these methods their bodies. */
    static void subject() {}

    static void subject(World world, Object other, long address) {}

    public static void main(String[] args) {
        World world = new World();
        world.x = world.flag = divide(args.length, args.length + 1);
        world.data = new int[args.length];
        writeY(world, args.length);
        sink = args.length > 1 ? new Square(args.length) : new Line();
        world.link = sink.getClass().cast(sink);
        sink = args.length > 2 ? Long.valueOf(args.length) : world.link;
        System.out.println(world.x + world.y + world.flag + world.data.length + ((Shape) sink).area() + Late.value);
    }
}
