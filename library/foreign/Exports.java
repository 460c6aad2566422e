package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import java.util.ArrayList;
import java.util.List;
import rimage.rt.reflect.Invoker;
import rimage.rt.threads.NativeThreads;

/**
 * The entry points of a shared library. The compiler makes the library's main thread call {@link #add} for each entry
 * point, and then {@link #serve}.
 */
final class Exports extends CallsIn.Handler {
    private static final List<Export> ALL = new ArrayList<>();

    private record Export(Invoker invoker, String kinds) {}

    private Exports() {}

    static void add(Invoker invoker, String descriptor) {
        ALL.add(new Export(invoker, Kinds.ofMethod(descriptor)));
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
        Export export = ALL.get(number - CallsIn.FIRST_EXPORT);
        Cursor cursor = Cursor.of(call);
        Object[] arguments = new Object[export.kinds.length() - 1];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = Word.toJava(cursor.next(export.kinds.charAt(i)), export.kinds.charAt(i));
        }
        Call.answer(call, Word.toC(export.invoker.invoke(null, arguments), export.kinds.charAt(arguments.length)));
    }
}
