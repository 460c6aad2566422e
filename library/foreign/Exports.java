package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import java.util.ArrayList;
import java.util.List;
import rimage.rt.threads.NativeThreads;

/**
 * The entry points of a shared library. The compiler makes the library's main thread call {@link #add} for each entry
 * point, and then {@link #serve}.
 */
final class Exports extends CallsIn.Handler {
    private static final List<EntryPoint> ALL = new ArrayList<>();

    private Exports() {}

    static void add(EntryPoint entryPoint) {
        ALL.add(entryPoint);
    }

    static void serve() {
        Call.noteHost();
        CallsIn.exports = new Exports();
        NativeThreads.beginAcceptingCalls();
        while (true) {
            UNSAFE.park(false, 0);
            Thread.interrupted();
        }
    }

    @Override
    void handle(long call, int number) throws Throwable {
        if (number == CallsIn.TEAR_DOWN) {
            Thread.interrupted();
            NativeThreads.endStartedThreads();
            return;
        }
        ALL.get(number - CallsIn.FIRST_EXPORT).run(call);
    }
}
