package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import rimage.rt.Kinds;
import rimage.rt.Stack;
import rimage.rt.threads.NativeThreads;

/**
 * A platform thread's JNI state: its local references and its pending exception. A virtual thread uses its carrier's
 * state, since it is pinned while C runs.
 *
 * <p>A reference is an index into an array of Java objects, with the reference's type in the lowest two bits. The
 * collector therefore needs no knowledge of JNI.
 */
final class JniThread {
    /** The values of {@code jobjectRefType}. */
    static final int LOCAL = 1;
    static final int GLOBAL = 2;
    static final int WEAK = 3;

    private static final Slots GLOBALS = new Slots();

    Throwable pending;
    private Object[] locals = new Object[32];
    private int count;
    /** Where the innermost frame's references start. */
    private int base;
    private int[] outerBases = new int[8];
    private int depth;
    /** C may not pop the frames up to this depth, since the runtime pushed them. */
    private int floor;

    private JniThread() {}

    static JniThread current() {
        Target_Thread carrier = (Target_Thread) (Object) NativeThreads.carrier();
        return carrier.jni != null ? carrier.jni : (carrier.jni = new JniThread());
    }

    void pushFrame() {
        if (depth == outerBases.length) {
            outerBases = Arrays.copyOf(outerBases, 2 * depth);
        }
        outerBases[depth++] = base;
        base = count;
    }

    void popFrame() {
        if (depth > floor) {
            while (count > base) {
                locals[--count] = null;
            }
            base = outerBases[--depth];
        }
    }

    /** Pushes the frame for a call of C, and returns the argument for {@link #leave}. */
    int enter() {
        pushFrame();
        int outerFloor = floor;
        floor = depth;
        return outerFloor;
    }

    /** Pops the frame of {@link #enter}, and any frames that C has left open. */
    void leave(int outerFloor) {
        floor--;
        while (depth > floor) {
            popFrame();
        }
        floor = outerFloor;
    }

    /** Like {@link #enter}, but also pins the thread, and makes room for the arguments that registers can hold. */
    int enterCall() {
        if (count + Call.INTEGER_REGISTERS > locals.length) {
            locals = Arrays.copyOf(locals, 2 * locals.length);
        }
        int outerFloor = enter();
        Stack.pin();
        return outerFloor;
    }

    /** Ends a call of {@link #enterCall}, and returns its result or throws its exception. */
    long leaveCall(int outerFloor, long result, char kind) {
        leave(outerFloor);
        Stack.unpin();
        throwPending();
        return Kinds.narrow(kind, result);
    }

    Object leaveCallWithObject(int outerFloor, long reference) {
        Object result = pending == null ? get(reference) : null;
        leaveCall(outerFloor, 0, 'V');
        return result;
    }

    Throwable takePending() {
        Throwable thrown = pending;
        pending = null;
        return thrown;
    }

    void throwPending() {
        if (pending != null) {
            UNSAFE.throwException(takePending());
        }
    }

    long local(Object object) {
        if (object == null) {
            return 0;
        }
        // Reuse a recently deleted slot. Otherwise a loop that always deletes its previous reference would fill the
        // table.
        for (int i = count - 1; i >= base && i >= count - 8; i--) {
            if (locals[i] == null) {
                locals[i] = object;
                return (long) i << 2 | LOCAL;
            }
        }
        if (count == locals.length) {
            locals = Arrays.copyOf(locals, 2 * count);
        }
        locals[count] = object;
        return (long) count++ << 2 | LOCAL;
    }

    static long global(Object object, int type) {
        return object == null ? 0 : (long) GLOBALS.add(type == WEAK ? new WeakReference<>(object) : object) << 2 | type;
    }

    Object get(long reference) {
        return (reference & 3) == LOCAL ? locals[(int) (reference >> 2)] : getGlobal(reference);
    }

    static Object getGlobal(long reference) {
        Object held = reference == 0 ? null : GLOBALS.get((int) (reference >> 2));
        return held != null && (reference & 3) == WEAK ? ((WeakReference<?>) held).get() : held;
    }

    void delete(long reference) {
        if ((reference & 3) == LOCAL) {
            locals[(int) (reference >> 2)] = null;
            while (count > base && locals[count - 1] == null) {
                count--;
            }
        } else if (reference != 0) {
            GLOBALS.remove((int) (reference >> 2));
        }
    }

    Object toJava(long bits, char kind) {
        return kind == 'L' ? get(bits) : Kinds.box(bits, kind);
    }

    long toC(Object value, char kind) {
        return kind == 'L' ? local(value) : kind == 'V' ? 0 : Kinds.unbox(value);
    }

    @TargetClass(Thread.class)
    static final class Target_Thread {
        @Inject
        JniThread jni;
    }
}
