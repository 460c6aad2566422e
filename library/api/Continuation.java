package rimage.api;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import rimage.rt.Stack;
import rimage.rt.annotate.Hidden;

/**
 * Code with a stack of its own, which can suspend itself and resume later, on the same thread or on another. It needs
 * no scheduler and no second thread. A suspended continuation that becomes unreachable is collected without running its
 * {@code finally} blocks.
 */
public final class Continuation {
    private static final int IDLE = 0;
    private static final int RUNNING = 1;
    private static final int DONE = 2;

    private final Body body;
    private final AtomicInteger state = new AtomicInteger(IDLE);

    /** Nothing runs before the first {@link #resume}. */
    public Continuation(Runnable task) {
        body = new Body(Objects.requireNonNull(task));
    }

    private static final class Body extends Stack {
        private final Runnable task;

        Body(Runnable task) {
            this.task = task;
        }

        @Override
        @Hidden
        protected void body() {
            task.run();
        }
    }

    /**
     * Runs the task on the calling thread until it suspends itself or ends. What the task throws is thrown here.
     *
     * @return true if the task has suspended itself, and false if it has ended
     * @throws IllegalStateException if it is running or has ended
     */
    public boolean resume() {
        int found = state.compareAndExchange(IDLE, RUNNING);
        if (found != IDLE) {
            throw new IllegalStateException(found == DONE
                    ? "the continuation has ended" : "the continuation is running");
        }
        try {
            body.resume();
            return !body.isDone();
        } finally {
            state.set(body.isDone() ? DONE : IDLE);
        }
    }

    /**
     * Makes {@link #resume} of the innermost running continuation return, and itself returns at the next one.
     *
     * @throws IllegalStateException outside a continuation, or if the task is within a {@code synchronized} block, a
     *     class initializer or the binding of a scoped value. Those belong to the thread.
     */
    public static void suspend() {
        if (!(Stack.current() instanceof Body body)) {
            throw new IllegalStateException("no continuation is running");
        } else if (!body.canPark()) {
            throw new IllegalStateException("cannot suspend while initializing a class");
        } else if (body.holdsMonitor()) {
            throw new IllegalStateException("cannot suspend while holding a monitor");
        } else if (body.bindsScopedValue()) {
            throw new IllegalStateException("cannot suspend while binding a scoped value");
        }
        body.park();
    }

    /** Whether the task has returned or thrown. */
    public boolean isDone() {
        return state.get() == DONE;
    }

    /** Returns the task's current frames. There are none before the task starts or after it ends. */
    public StackTraceElement[] getStackTrace() {
        return body.frames();
    }
}
