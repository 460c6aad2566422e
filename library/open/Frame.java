package rimage.rt.open;

import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.ArrayList;
import java.util.Arrays;
import rimage.rt.Kinds;
import rimage.rt.Stack;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.NoStackCheck;
import rimage.rt.annotate.OpenWorldOnly;
import rimage.rt.threads.Threads;

/** The registers of an interpreted method, or the arguments of a call from compiled code. Frames are reused. */
final class Frame {
    private static final int FIRST_SIZE = 8;

    final Chain chain;
    final int depth;
    final Frame previous;
    private Frame next;

    long[] numbers = new long[FIRST_SIZE];
    /** All null while the frame is not in use. */
    Object[] references = new Object[FIRST_SIZE];
    /** Null unless the frame is in {@link Interpreter#run}. */
    LoadedMethod method;
    /** The instruction that is calling or throwing. */
    int pc;

    /** The frames of one thread or continuation. The first is never used. */
    static final class Chain {
        Frame[] frames = {new Frame(this, null)};
        /** The depth of the innermost frame in use. */
        int depth;
        /** The loaders and the names of the classes whose supertypes are being loaded, in pairs. */
        final ArrayList<Object> defining = new ArrayList<>();

        /** Returns null if no interpreted code has run on this stack. */
        static Chain existing() {
            Stack stack = Stack.current();
            return stack != null ? ((Target_Stack) (Object) stack).interpreted
                    : ((Target_Thread) (Object) Threads.carrier()).interpreted;
        }

        static Chain current() {
            Chain chain = existing();
            return chain != null ? chain : start();
        }

        @DontInline
        private static Chain start() {
            Chain chain = new Chain();
            Stack stack = Stack.current();
            return stack != null ? (((Target_Stack) (Object) stack).interpreted = chain)
                    : (((Target_Thread) (Object) Threads.carrier()).interpreted = chain);
        }
    }

    private Frame(Chain chain, Frame previous) {
        this.chain = chain;
        this.previous = previous;
        depth = previous == null ? 0 : previous.depth + 1;
    }

    /** Returns the frame above this one, with at least so many registers. */
    @ForceInline
    Frame next(int registers) {
        Frame above = next;
        return above != null && above.numbers.length >= registers ? above : grow(registers);
    }

    @DontInline
    private Frame grow(int registers) {
        if (next == null) {
            Frame[] frames = chain.frames;
            chain.frames = frames = depth + 1 < frames.length ? frames : Arrays.copyOf(frames, 2 * frames.length);
            next = frames[depth + 1] = new Frame(chain, this);
        }
        if (next.numbers.length < registers) {
            next.references = new Object[registers];
            next.numbers = new long[registers];
        }
        return next;
    }

    /** Ends the use of the frame, whose first registers may hold references. */
    @ForceInline
    @NoStackCheck
    void leave(int registers) {
        chain.depth = depth - 1;
        method = null;
        Object[] all = references;
        for (long i = 0; i < registers; i++) {
            Instruction.set(all, i, null);
        }
    }

    /** Returns a register's value in the wrapper of the type with this letter. */
    Object boxed(int register, char letter) {
        return letter == 'L' ? references[register] : Kinds.box(numbers[register] & (letter == 'Z' ? 1 : -1), letter);
    }

    void unbox(int register, char letter, Object value) {
        if (letter == 'L') {
            references[register] = value;
        } else if (letter != 'V') {
            numbers[register] = Kinds.unbox(value);
        }
    }

    /** Boxes an argument of the call at {@code code[at]}. */
    Object argument(long[] code, int at, int index, char letter) {
        int operand = (int) code[at + 1 + index];
        return boxed(operand < 0 ? ~operand : operand, letter);
    }

    void result(long[] code, int at, char letter, Object value) {
        unbox((int) Instruction.a(code[at]), letter, value);
    }

    @OpenWorldOnly
    @TargetClass(Thread.class)
    static final class Target_Thread {
        @Inject
        Chain interpreted;
    }

    @OpenWorldOnly
    @TargetClass(Stack.class)
    static final class Target_Stack {
        @Inject
        Chain interpreted;
    }
}
