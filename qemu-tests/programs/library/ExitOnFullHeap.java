// Checks that -XX:+ExitOnOutOfMemoryError ends the process with code 3, so that a supervisor restarts it.
// run: -Xmx32m -XX:+ExitOnOutOfMemoryError
public class ExitOnFullHeap {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("no hook may run")));
        System.out.println("starting");
        try {
            System.out.println(new long[64 << 20].length + args.length);
        } catch (OutOfMemoryError swallowed) {
            System.out.println("limping on");
        }
    }
}
