package rimage.rt.threads;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Inject;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import rimage.rt.Stack;
import rimage.rt.annotate.Hidden;

/** Implements the JDK's continuation on a {@link Stack}. */
@TargetClass(className = "jdk.internal.vm.Continuation")
final class Target_Continuation {
    /** The reasons why a continuation cannot yield, as {@code pinnedReason} decodes them. */
    private static final int CRITICAL_SECTION = 2;
    private static final int NATIVE_FRAME = 3;
    private static final int MONITOR = 4;

    @Alias
    private Runnable target;

    @Alias
    private Target_ContinuationScope scope;

    @Inject
    Stack stack;

    /**
     * Whether this is a virtual thread's continuation that could get no stack. It runs on its carrier's and cannot
     * yield.
     */
    @Inject
    boolean isOnCarrierStack;

    /**
     * Allocates the {@code Stack} object now, since the scheduler would silently drop a thread whose first run failed.
     */
    @Substitute
    Target_Continuation(Target_ContinuationScope scope, Runnable target) {
        this.scope = scope;
        this.target = target;
        this.stack = new ContinuationStack(this);
    }

    @Alias
    static native void enter(Target_Continuation continuation, boolean isContinue);

    @Substitute
    private static void registerNatives() {}

    @Substitute
    @Hidden
    private static void enterSpecial(Target_Continuation continuation, boolean isContinue, boolean isVirtualThread) {
        if (!isVirtualThread) {
            continuation.stack.resume();
        } else if (!continuation.stack.reserve()) {
            continuation.isOnCarrierStack = true;
            enter(continuation, false);
        } else {
            try {
                continuation.stack.resume();
            } catch (OutOfMemoryError failure) {
                // A board had no memory to switch stacks. Report that, since the scheduler drops the thread silently.
                ((Target_VirtualThread) (Object) Threads.current()).report(failure);
                throw failure;
            }
        }
    }

    @Substitute
    @Hidden
    private static int doYield() {
        int reason = isPinned0(null);
        if (reason == 0) {
            Stack.current().park();
        }
        return reason;
    }

    /**
     * Only a virtual thread can yield while it holds monitors. Another kind of {@code Stack} prevents yielding, like a
     * native frame.
     */
    @Substitute
    private static int isPinned0(Target_ContinuationScope scope) {
        Stack stack = Stack.current();
        if (!(stack instanceof ContinuationStack)) {
            return stack == null && !Target_VirtualThread.lacksStack() ? 0 : NATIVE_FRAME;
        } else if (!stack.canPark()) {
            return CRITICAL_SECTION;
        }
        boolean isThread = (Object) Threads.current() instanceof Target_VirtualThread thread
                && thread.cont.stack == stack;
        return !isThread && stack.holdsMonitor() ? MONITOR : 0;
    }

    @Substitute
    static void pin() {
        Stack.pin();
    }

    @Substitute
    static void unpin() {
        Stack.unpin();
    }

    /** The original walks a copy of the frames in the heap, which an image never makes. */
    @Substitute
    StackTraceElement[] getStackTrace() {
        return stack.frames();
    }
}

@TargetClass(className = "jdk.internal.vm.ContinuationSupport")
final class Target_ContinuationSupport {
    @Substitute
    private static boolean isSupported0() {
        return true;
    }
}

@TargetClass(className = "jdk.internal.vm.ContinuationScope")
final class Target_ContinuationScope {}

final class ContinuationStack extends Stack {
    private final Target_Continuation continuation;

    ContinuationStack(Target_Continuation continuation) {
        this.continuation = continuation;
    }

    @Override
    protected void body() {
        Target_Continuation.enter(continuation, false);
    }

    /** The JDK keeps a list of virtual threads, so a collection would not free their stacks. */
    @Override
    protected boolean isOftenAbandoned() {
        return false;
    }
}
