// Checks that every platform bean can be had without an MBean server.
// needs: system
import java.lang.management.ManagementFactory;
import java.lang.management.PlatformLoggingMXBean;
import java.util.logging.Logger;

public class PlatformBeans {
    public static void main(String[] args) {
        Logger logger = Logger.getLogger("shop");
        ManagementFactory.getPlatformMXBean(PlatformLoggingMXBean.class).setLoggerLevel("shop", "FINE");
        System.out.println(logger.getLevel());
        ManagementFactory.getPlatformManagementInterfaces().stream()
                .filter(type -> type.getPackageName().equals("java.lang.management"))
                .map(type -> type.getSimpleName() + " " + !ManagementFactory.getPlatformMXBeans(type).isEmpty())
                .filter(line -> !line.startsWith("Compilation"))
                .sorted().forEach(System.out::println);
    }
}
