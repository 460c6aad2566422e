package rimage.hosted;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The reachability handlers of features. They are called in the order of registration, once for each element that they
 * wait for.
 */
final class Handlers {
    /** Each poll calls one handler for the elements that have become reachable since its last run. */
    private final List<Runnable> polls = new ArrayList<>();
    private int polled;

    <T> void add(Supplier<? extends Collection<T>> due, Consumer<T> handler) {
        Set<T> done = new HashSet<>();
        polls.add(() -> due.get().stream().filter(done::add).toList().forEach(handler));
    }

    void addOnce(BooleanSupplier isDue, Runnable handler) {
        add(() -> isDue.getAsBoolean() ? List.of(handler) : List.<Runnable>of(), Runnable::run);
    }

    <T> void addForInstances(Class<T> type, Consumer<T> handler) {
        int[] seen = {0};
        polls.add(() -> {
            for (Object instance : Reachable.instances(type, seen[0])) {
                seen[0]++;
                handler.accept(type.cast(instance));
            }
        });
    }

    void callDue() {
        for (polled = 0; polled < polls.size(); polled++) {
            polls.get(polled).run();
        }
    }

    boolean haveNew() {
        return polled < polls.size();
    }
}
