package rimage.api;

/** Reference processing on demand, for a program that runs with {@code -XX:-AutomaticReferenceHandling}. */
public final class References {
    private References() {}

    /**
     * Enqueues every reference that the collector has cleared so far, and frees what the JDK holds for dead objects,
     * such as the memory of direct buffers. It takes locks on the calling thread, which should hold none.
     *
     * @return whether there was any such reference
     */
    public static boolean handlePending() {
        return rimage.rt.lang.References.handle();
    }
}
