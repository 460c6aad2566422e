// Checks what the JDK finds by a name in its settings: log handlers, formatters, filters, bundles and JDBC drivers.
// stress: 5000
// slow: a large image
import java.io.*;
import java.nio.file.*;
import java.sql.*;
import java.text.MessageFormat;
import java.time.Instant;
import java.util.*;
import java.util.logging.*;
import java.util.logging.Formatter;

public class LogsAndDrivers {
    static final String CONFIGURATION = """
        handlers = java.util.logging.FileHandler, LogsAndDrivers$Echo
        java.util.logging.FileHandler.pattern = app%g.log
        java.util.logging.FileHandler.encoding = ISO-8859-15
        java.util.logging.FileHandler.filter = LogsAndDrivers$NoSecrets
        held.handlers = java.util.logging.MemoryHandler
        held.useParentHandlers = false
        java.util.logging.MemoryHandler.target = java.util.logging.FileHandler
        java.util.logging.FileHandler.formatter = LogsAndDrivers$Brief
        .level = CONFIG
        """;

    public static class Echo extends Handler {
        @Override public void publish(LogRecord record) { System.out.print(new Brief().format(record)); }
        @Override public void flush() {}
        @Override public void close() {}
    }

    public static class Brief extends Formatter {
        @Override public String format(LogRecord record) { return record.getLevel().getLocalizedName() + " " + formatMessage(record) + "\n"; }
    }

    public static class NoSecrets implements Filter {
        @Override public boolean isLoggable(LogRecord record) { return !record.getMessage().contains("secret"); }
    }

    public static class Texts extends ListResourceBundle {
        @Override protected Object[][] getContents() { return new Object[][] {{"paid", "paid {0,number,#.00} €"}, {"bye", "bye"}}; }
    }

    public static class Texts_fr extends ListResourceBundle {
        @Override protected Object[][] getContents() { return new Object[][] {{"paid", "payé {0,choice,1#un|1<{0,number}} €"}}; }
    }

    public static class Refusing implements Driver {
        static {
            try {
                DriverManager.registerDriver(new Refusing());
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override public Connection connect(String url, Properties info) throws SQLException {
            if (!acceptsURL(url)) return null;
            throw new SQLTransientConnectionException("closed to " + info.get("user"), "08004");
        }
        @Override public boolean acceptsURL(String url) { return url.startsWith("jdbc:refusing:"); }
        @Override public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return new DriverPropertyInfo[0]; }
        @Override public int getMajorVersion() { return 1; }
        @Override public int getMinorVersion() { return 0; }
        @Override public boolean jdbcCompliant() { return false; }
        @Override public Logger getParentLogger() { return null; }
    }

    static void logs() throws IOException {
        System.setProperty("java.util.logging.config.file", Files.writeString(Path.of("logging.properties"), CONFIGURATION).toString());
        Logger logger = Logger.getLogger("shop", "LogsAndDrivers$Texts");
        logger.log(Level.CONFIG, "paid", 2.5);
        logger.warning("a secret");
        logger.fine("too fine");
        Logger held = Logger.getLogger("held");
        held.info("waits");
        held.severe("pushes");
        Locale.setDefault(Locale.JAPAN);
        logger.severe("bye");
        Locale.setDefault(Locale.US);
        LogManager.getLogManager().reset();
        try (var files = Files.list(Path.of("."))) {
            for (Path file : files.sorted().filter(each -> each.toString().contains("app")).toList()) {
                System.out.println(file + " " + new String(Files.readAllBytes(file), "ISO-8859-15"));
            }
        }
        LogRecord record = new LogRecord(Level.INFO, "a < b");
        record.setInstant(Instant.ofEpochSecond(1_700_000_000, 5));
        record.setSequenceNumber(1);
        record.setLongThreadID(1);
        System.out.print(new XMLFormatter().format(record) + new SimpleFormatter().format(record));

        ResourceBundle french = ResourceBundle.getBundle("LogsAndDrivers$Texts", Locale.CANADA_FRENCH);
        System.out.println(french.getLocale() + " " + MessageFormat.format(french.getString("paid"), 1234) + " " + french.getString("bye"));
        try {
            ResourceBundle.getBundle("absent.Texts");
        } catch (MissingResourceException e) {
            System.out.println(e.getMessage());
        }
    }

    static void drivers() {
        System.setProperty("jdbc.drivers", "LogsAndDrivers$Refusing");
        for (String url : new String[] {"jdbc:refusing:shop", "jdbc:other:"}) {
            try {
                DriverManager.getConnection(url, "guest", "");
            } catch (SQLException e) {
                System.out.println(e + " " + e.getSQLState() + " " + DriverManager.drivers().count());
            }
        }
        System.out.println(Timestamp.valueOf("2020-02-29 23:59:58.125").toLocalDateTime() + " " + java.sql.Date.valueOf("1500-02-28")
                + " " + Time.valueOf("01:02:03") + " " + JDBCType.valueOf(Types.DECIMAL));
    }

    public static void main(String[] args) throws IOException {
        logs();
        drivers();
    }
}
