// Checks java.util.logging and System.Logger: defaults, level inheritance, filters, caller inference and configuration.
// stress: 100
import java.io.ByteArrayInputStream;
import java.util.logging.*;

public class Logging {
    static final Logger APP = Logger.getLogger("app"), STORE = Logger.getLogger("app.data.store");

    static class Printer extends Handler {
        final SimpleFormatter formatter = new SimpleFormatter();
        @Override public void publish(LogRecord r) {
            if (!isLoggable(r)) return;
            System.out.println(r.getLevel() + " " + r.getLoggerName() + " " + r.getSourceClassName() + "." + r.getSourceMethodName()
                    + ": " + formatter.formatMessage(r) + (r.getThrown() == null ? "" : " " + r.getThrown()));
        }
        @Override public void flush() {}
        @Override public void close() {}
    }

    static void save() {
        STORE.fine(() -> "lazy message");
        STORE.log(Level.WARNING, "{0} rows in {1}", new Object[] {12, "orders"});
    }

    public static void main(String[] args) throws Exception {
        Logger root = Logger.getLogger("");
        System.out.println(root.getLevel() + " " + root.getHandlers()[0].getClass().getName() + " " + STORE.getParent().getName());
        APP.setUseParentHandlers(false);
        APP.addHandler(new Printer());
        save();
        APP.setLevel(Level.FINE);
        save();
        STORE.setFilter(r -> r.getThrown() != null);
        STORE.severe("filtered out");
        STORE.log(Level.SEVERE, "failed", new IllegalStateException("disk"));
        System.getLogger("app.platform").log(System.Logger.Level.DEBUG, "through {0}", "System.Logger");

        String configuration = "app.level=WARNING\njava.util.logging.SimpleFormatter.format=[%4$s] %3$s - %5$s%n\n";
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(configuration.getBytes()));
        StreamHandler stream = new StreamHandler(System.out, new SimpleFormatter());
        APP.addHandler(stream);
        APP.info("below the level");
        APP.warning("configured");
        stream.flush();
        System.out.println(APP.getLevel() + " " + Level.parse("800"));
    }
}
