// Checks that a StackWalker's frames tell overloads apart, that a native method's frame says so, and that frames' names are interned.
import java.lang.StackWalker.Option;
import java.util.Set;

public class FrameSignatures {
    interface NeverMade {}

    static String here() {
        return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(frames -> frames.skip(1).findFirst()
                .map(frame -> frame.getMethodName() + " " + frame.getDescriptor() + " " + frame.getMethodType()).orElseThrow());
    }

    static String pick(int number) { return here(); }

    static String pick(String text, long[] more) { return here(); }

    static void pick(NeverMade[][] never, boolean flag, NeverMade one) { System.out.println(here()); }

    FrameSignatures(double size) { System.out.println(here()); }

    static void refused(Set<Option> options) {
        StackWalker.StackFrame frame = StackWalker.getInstance(options).walk(frames -> frames.findFirst().orElseThrow());
        try {
            System.out.println(frame.getDescriptor());
            System.out.println(frame.getMethodType());
        } catch (UnsupportedOperationException refusal) {
            System.out.println("refused with " + options);
        }
    }

    public static void main(String[] args) {
        System.out.println(pick(1));
        System.out.println(pick("", null));
        pick(null, true, null);
        new FrameSignatures(1);
        refused(Set.of());
        refused(Set.of(Option.DROP_METHOD_INFO));

        StackTraceElement own = new Throwable().getStackTrace()[0];
        System.out.println((own.getClassName() == "FrameSignatures") + " " + (own.getMethodName() == "main"));
        try {
            System.arraycopy(args, 0, args, 1, 5);
        } catch (IndexOutOfBoundsException failure) {
            System.out.println(failure.getStackTrace()[0] + " " + failure.getStackTrace()[0].isNativeMethod());
        }
    }
}
