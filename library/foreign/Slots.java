package rimage.rt.foreign;

import java.util.Arrays;

/** A table of objects indexed by small numbers, which are reused. Reading takes no lock. */
public final class Slots {
    private volatile Object[] objects = new Object[16];
    private int[] free = new int[16];
    private int freeCount;
    private int count;

    public Slots() {}

    public synchronized int add(Object object) {
        if (freeCount == 0 && count == objects.length) {
            free = new int[2 * count];
            objects = Arrays.copyOf(objects, 2 * count);
        }
        int index = freeCount > 0 ? free[--freeCount] : count++;
        Object[] all = objects;
        all[index] = object;
        objects = all;
        return index;
    }

    /** Returns the object with this number, or null if the number is not in use. */
    public Object get(int index) {
        Object[] all = objects;
        return index >= 0 && index < all.length ? all[index] : null;
    }

    public synchronized void remove(int index) {
        if (get(index) != null) {
            objects[index] = null;
            free[freeCount++] = index;
        }
    }
}
