package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import java.util.ArrayList;
import java.util.List;
import org.graalvm.nativeimage.PinnedObject;
import org.graalvm.word.PointerBase;
import rimage.rt.Builder;
import rimage.rt.annotate.Leaf;
import rimage.rt.annotate.Transition;

/** A pinned object is promoted to the old space, in which the collector moves nothing up to the highest pinned one. */
public final class Pin implements PinnedObject {
    /** Keeps the objects alive. Its monitor also guards the collector's limit. */
    private static final List<Pin> OPEN = new ArrayList<>();

    private final Object object;
    private long address;

    private Pin(Object object) {
        this.object = object;
    }

    @Leaf("rt_address_of")
    private static native long addressOf(Object object);

    /** Moves nothing up to the address from now on. Returns 0, after a collection, if the address is a young one. */
    @Transition("rt_pin_up_to")
    private static native int pinUpTo(long address);

    private static long highestAddress() {
        long highest = 0;
        for (Pin pin : OPEN) {
            highest = Math.max(highest, pin.address);
        }
        return highest;
    }

    public static PinnedObject of(Object object) {
        Builder.refuse("pins an object");
        Pin pin = new Pin(object);
        synchronized (OPEN) {
            OPEN.add(pin);
            // The object may move until the limit covers it.
            do {
                pin.address = addressOf(object);
            } while (pinUpTo(highestAddress()) == 0 || addressOf(object) != pin.address);
        }
        return pin;
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            OPEN.remove(this);
            pinUpTo(highestAddress());
        }
    }

    @Override
    public Object getObject() {
        return object;
    }

    @Override
    public PointerBase addressOfObject() {
        return Word.of(object == null ? 0 : address);
    }

    @Override
    public <T extends PointerBase> T addressOfArrayElement(int index) {
        Class<?> type = object.getClass();
        if (!type.isArray()) {
            throw new IllegalArgumentException("The pinned object is not an array");
        }
        return Word.of(address + UNSAFE.arrayBaseOffset(type) + (long) index * UNSAFE.arrayIndexScale(type));
    }
}
