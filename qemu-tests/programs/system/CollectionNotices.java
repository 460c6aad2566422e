// Checks that the collectors' beans tell a listener of a collection, with the usage of each pool before and after it.
// stress: 20000
// slow: open types make the image large
// needs: system
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class CollectionNotices {
    public static void main(String[] args) throws Exception {
        CompletableFuture<GarbageCollectionNotificationInfo> heard = new CompletableFuture<>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
                var notice = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (notice.getGcCause().equals("System.gc()")) {
                    heard.complete(notice);
                }
            }, null, null);
        }
        System.gc();
        GcInfo info = heard.get().getGcInfo();
        List<String> pools = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP).map(MemoryPoolMXBean::getName).toList();
        System.out.println(heard.get().getGcAction() + " " + (info.getId() > 0) + " " + (info.getDuration() >= 0));
        System.out.println(info.getMemoryUsageBeforeGc().keySet().containsAll(pools));
        System.out.println(pools.stream().filter(name -> name.endsWith("Eden Space"))
                .map(name -> info.getMemoryUsageAfterGc().get(name).getUsed()).toList());
        System.out.println(info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime());
    }
}
