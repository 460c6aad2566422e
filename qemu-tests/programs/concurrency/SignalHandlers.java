// Checks handlers of signals, and that the default one for SIGTERM runs the hooks, which may be virtual threads.
// needs: host
import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class SignalHandlers {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"NOPE", "SIGINT", "KILL", "QUIT"}) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
        SynchronousQueue<String> heard = new SynchronousQueue<>();
        SignalHandler tell = signal -> {
            try {
                heard.put(signal + " " + signal.getNumber() + " on " + Thread.currentThread().getName());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        Signal user = new Signal("USR1"), term = new Signal("TERM");
        System.out.println(Signal.handle(user, tell) == SignalHandler.SIG_DFL);
        SignalHandler original = Signal.handle(term, tell);
        Runtime.getRuntime().addShutdownHook(Thread.ofVirtual().unstarted(() -> System.out.println("hook")));
        for (Signal signal : new Signal[] {user, term, user}) {
            Signal.raise(signal);
            System.out.println(heard.take());
        }
        System.out.println(Signal.handle(term, original) == tell);
        Signal.raise(term);
        Thread.sleep(60_000);
    }
}
