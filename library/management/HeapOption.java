package rimage.rt.management;

import org.graalvm.nativeimage.RuntimeOptions;
import rimage.rt.Unsupported;
import rimage.rt.annotate.Transition;

/** The options behind GraalVM's {@link RuntimeOptions}, under its names. */
public enum HeapOption implements RuntimeOptions.Descriptor {
    MaxHeapSize("The most bytes that the heap may take. A program can only lower it."),
    MinHeapSize("The bytes that the old space reaches before a full collection."),
    PrintGC("Print a line for each collection.");

    private final String help;

    HeapOption(String help) {
        this.help = help;
    }

    @Transition("rt_lower_heap_limit")
    private static native void lowerLimit(long bytes);

    public Object get() {
        long[] figures = Heap.figures();
        return this == PrintGC ? (Object) (figures[Heap.PRINTS] != 0)
                : (Object) figures[this == MaxHeapSize ? Heap.MAX : Heap.INITIAL];
    }

    public void set(Object value) {
        if (this == PrintGC) {
            Heap.printCollections((Boolean) value);
        } else if (this == MaxHeapSize && (Long) value > 0 && (Long) value <= (Long) get()) {
            lowerLimit((Long) value);
        } else {
            throw Unsupported.feature("Setting " + this + " to " + value + " while the program runs");
        }
    }

    @Override
    public String help() {
        return help;
    }

    @Override
    public boolean deprecated() {
        return false;
    }

    @Override
    public String deprecatedMessage() {
        return "";
    }

    @Override
    public Class<?> valueType() {
        return this == PrintGC ? Boolean.class : Long.class;
    }

    /** A size of zero stands for the runtime's own choice. */
    @Override
    public Object defaultValue() {
        return this == PrintGC ? (Object) false : (Object) 0L;
    }

    @Override
    public Object convertValue(String value) {
        if (this != PrintGC) {
            int length = value.length();
            int unit = length == 0 ? 0 : 1 + "kmgt".indexOf(Character.toLowerCase(value.charAt(length - 1)));
            return Math.multiplyExact(Long.parseLong(value, 0, length - Math.min(unit, 1), 10), 1L << 10 * unit);
        } else if (value.equals("true") || value.equals("false")) {
            return Boolean.valueOf(value);
        }
        throw new IllegalArgumentException("PrintGC is true or false, and not " + value);
    }
}
