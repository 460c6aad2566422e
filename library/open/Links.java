package rimage.rt.open;

import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;

/**
 * Calls through the interpreter for compiled code. A link stands for a method that was not compiled, or for a virtual
 * call whose target was not. The compiler's stubs take a frame, pass each argument, and call.
 */
final class Links {
    private Links() {}

    private static final class Link extends Routine {
        final Routine target;
        final long[] template;

        Link(Routine target, long[] template) {
            this.target = target;
            this.template = template;
        }

        @Override
        void invoke(Frame caller, long[] code, int at) {
            target.invoke(caller, code, at);
        }
    }

    /** Nothing may use the interpreter between this and the call. */
    static Frame frameFor(int arguments) {
        Frame.Chain chain = Frame.Chain.current();
        return chain.frames[chain.depth].next(arguments + 1);
    }

    @DontInline
    static Object callRef(Frame frame, int number) {
        frame.chain.depth = frame.depth;
        int registers = frame.numbers.length;
        try {
            Link link = (Link) Image.linkTargets[number];
            link = link != null ? link : resolve(number);
            registers = link.template.length;
            link.target.invoke(frame, link.template, 0);
            return Instruction.get(frame.references, 0);
        } finally {
            frame.leave(registers);
        }
    }

    @DontInline
    private static Link resolve(int number) {
        int detail = Image.links[2 * number + 1];
        LoadedMethod method = LoadedClass.of((Class<?>) Image.objects[Image.links[2 * number]]).methods[detail >> 1];
        Link link = new Link((detail & 1) != 0 ? method.dispatched() : method.direct, method.template());
        Image.linkTargets[number] = link;
        return link;
    }

    /** Calls {@code target}, which takes the arguments of {@code method}. A primitive is in its own type's wrapper. */
    static Object callBoxed(Routine target, LoadedMethod method, Object receiver, Object[] arguments) {
        char[] letters = method.letters();
        long[] template = method.template();
        int count = letters.length - 1;
        Frame frame = frameFor(count);
        frame.chain.depth = frame.depth;
        try {
            for (int i = 0, first = method.isStatic() ? 0 : 1; i < count; i++) {
                frame.unbox(i, letters[i], i < first ? receiver : arguments[i - first]);
            }
            target.invoke(frame, template, 0);
            return frame.boxed(0, letters[count]);
        } finally {
            frame.leave(count + 1);
        }
    }

    @ForceInline
    static void call(Frame frame, int link) {
        callRef(frame, link);
    }

    @ForceInline
    static void passRef(Frame frame, int index, Object value) {
        Instruction.set(frame.references, index, value);
    }

    @ForceInline
    static void passInt(Frame frame, int index, int value) {
        Instruction.set(frame.numbers, index, value);
    }

    @ForceInline
    static int callInt(Frame frame, int link) {
        callRef(frame, link);
        return (int) Instruction.get(frame.numbers, 0);
    }

    @ForceInline
    static void passLong(Frame frame, int index, long value) {
        Instruction.set(frame.numbers, index, value);
    }

    @ForceInline
    static long callLong(Frame frame, int link) {
        callRef(frame, link);
        return Instruction.get(frame.numbers, 0);
    }

    @ForceInline
    static void passFloat(Frame frame, int index, float value) {
        Instruction.set(frame.numbers, index, Float.floatToRawIntBits(value));
    }

    @ForceInline
    static float callFloat(Frame frame, int link) {
        callRef(frame, link);
        return Float.intBitsToFloat((int) Instruction.get(frame.numbers, 0));
    }

    @ForceInline
    static void passDouble(Frame frame, int index, double value) {
        Instruction.set(frame.numbers, index, Double.doubleToRawLongBits(value));
    }

    @ForceInline
    static double callDouble(Frame frame, int link) {
        callRef(frame, link);
        return Double.longBitsToDouble(Instruction.get(frame.numbers, 0));
    }
}
