package rimage.rt.foreign;

import rimage.rt.Kinds;
import rimage.rt.annotate.Reset;
import rimage.rt.reflect.Invoker;

/** A method with {@code @CEntryPoint}. The compiler makes the instances. */
public final class EntryPoint implements Upcall.Callee {
    /** The class's name, a dot, the method's name and its descriptor. */
    public final String key;
    private final String kinds;
    private final Invoker method;
    /** Turns an exception into a result. If it is null, an exception ends the process. */
    private final Invoker handler;
    @Reset
    private long address;

    private EntryPoint(String key, Invoker method, Invoker handler) {
        this.key = key;
        this.kinds = Kinds.ofMethod(key.substring(key.indexOf('(')));
        this.method = method;
        this.handler = handler;
    }

    public synchronized long address() {
        if (address == 0) {
            address = Upcall.makeStub(this);
        }
        return address;
    }

    @Override
    public void run(long call) throws Throwable {
        Cursor cursor = Cursor.of(call);
        Object[] arguments = new Object[kinds.length() - 1];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = Word.toJava(cursor.next(kinds.charAt(i)), kinds.charAt(i));
        }
        Object result;
        try {
            result = method.invoke(null, arguments);
        } catch (Throwable thrown) {
            if (handler == null) {
                throw thrown;
            }
            result = handler.invoke(null, new Object[] {thrown});
        }
        Call.answer(call, Word.toC(result, kinds.charAt(arguments.length)));
    }
}
