package rimage.rt.lang;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.Builder;
import rimage.rt.annotate.ForceInline;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.Trace;

/**
 * Substitutes the stack traces of {@code Throwable}. A backtrace is an {@code int[]} of code offsets, which is decoded
 * only on request.
 */
@TargetClass(Throwable.class)
public final class Target_Throwable {
    @Alias
    static StackTraceElement[] UNASSIGNED_STACK;

    @Alias
    public String detailMessage;

    @Alias
    public Object backtrace;

    @Alias
    StackTraceElement[] stackTrace;

    @ForceInline
    public static Target_Throwable of(Throwable throwable) {
        return (Target_Throwable) (Object) throwable;
    }

    /** An exception that is made at build time has no frames in the image. */
    @Substitute
    private Target_Throwable fillInStackTrace(int unused) {
        Builder.requireLibrary("makes an exception, whose stack trace belongs to the run");
        if (!Builder.isBuilding()) {
            backtrace = OpenWorld.isOn() ? Backtraces.captureWithInterpreted() : Backtraces.capture();
        }
        return this;
    }

    @Substitute
    private StackTraceElement[] getOurStackTrace() {
        if (stackTrace == UNASSIGNED_STACK || stackTrace == null) {
            if (backtrace == null) {
                return Builder.isBuilding() && stackTrace != null
                        ? Backtraces.buildTimeStack(Builder.framesOfAllocation(this)) : UNASSIGNED_STACK;
            }
            stackTrace = OpenWorld.isOn() && backtrace instanceof Trace trace
                    ? Backtraces.decode(trace.offsets, trace, getClass())
                    : Backtraces.decode((int[]) backtrace, null, getClass());
        }
        return stackTrace;
    }
}

@TargetClass(NullPointerException.class)
final class Target_NullPointerException {
    @Substitute
    private String getExtendedNPEMessage() {
        Object backtrace = ((Target_Throwable) (Object) this).backtrace;
        return backtrace == null ? null : OpenWorld.isOn() && backtrace instanceof Trace trace ? trace.nullMessage()
                : Backtraces.nullMessage((int[]) backtrace);
    }
}
