package rimage.rt.jfr;

import java.util.concurrent.locks.LockSupport;
import rimage.rt.NativeMemory;
import rimage.rt.platform.Platform;
import rimage.rt.threads.ThreadFacts;
import rimage.rt.threads.Threads;

/** The recorder's thread. It samples the threads that run compiled code, and drains the recorder. */
final class Sampler implements Runnable {
    private static final long DRAIN_NANOS = 20_000_000;
    private static final Entry.Word RUNNABLE = new Entry.Word("jdk.types.ThreadState", "STATE_RUNNABLE");

    /** The fields of {@code Sample} in sampler.rs, as indices of 64-bit words. */
    private static final int THREAD = 0;
    private static final int ID_OFFSET = 1;
    private static final int METHODS_END = 2;
    private static final int JAVA_ID = 3;
    private static final int COUNT = 4;
    private static final int FRAMES = 5;

    /** The sampling period, or zero while sampling is off. */
    static volatile long periodNanos;
    static volatile Thread thread;

    private Sampler() {}

    static void start() {
        Threads.startService("JFR Sampler", new Sampler());
    }

    static void wake() {
        LockSupport.unpark(thread);
    }

    @Override
    public void run() {
        thread = Thread.currentThread();
        long lastSample = 0;
        while (true) {
            long period = periodNanos;
            if (!Recorder.isRecording) {
                LockSupport.park();
                continue;
            }
            LockSupport.parkNanos(period == 0
                    ? DRAIN_NANOS : Math.min(lastSample + period - Clock.ticks(), DRAIN_NANOS));
            Thread.interrupted();
            try {
                if (period != 0 && Clock.ticks() - lastSample >= period) {
                    lastSample = Clock.ticks();
                    sampleAll();
                }
                Recorder.catchUp();
            } catch (OutOfMemoryError full) {
                // The program may recover, and the recording with it.
                Recorder.lose(1);
            }
        }
    }

    private static void sampleAll() {
        for (Thread other : ThreadFacts.all()) {
            if (other != thread && other.getState() == Thread.State.RUNNABLE && !ThreadEvents.isExcluded(other)) {
                sample(other);
            }
        }
    }

    private static void sample(Thread other) {
        long handle = ThreadFacts.handle(other);
        int kernelId = ThreadFacts.kernelId(other);
        if (handle == 0 || kernelId == 0) {
            return;
        }
        long sample = NativeMemory.buffer();
        NativeMemory.UNSAFE.putLong(null, sample + THREAD * Long.BYTES, handle);
        NativeMemory.UNSAFE.putLong(null, sample + ID_OFFSET * Long.BYTES, Journal.ID_OFFSET);
        NativeMemory.UNSAFE.putLong(null, sample + METHODS_END * Long.BYTES, CodeTables.methodsEnd());
        Platform.sample(sample, kernelId);

        int[] offsets = new int[(int) NativeMemory.pointer(sample, COUNT)];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = NativeMemory.UNSAFE.getInt(null, sample + FRAMES * Long.BYTES + (long) i * Integer.BYTES);
        }
        long id = NativeMemory.pointer(sample, JAVA_ID);
        if (offsets.length == 0 || CodeTables.frameBefore(offsets[0]) == CodeTables.PROLOGUE
                || !hasVisibleFrame(offsets)) {
            return;
        }
        Entry entry = BuiltIn.ExecutionSample.at(Clock.ticks());
        if (entry != null) {
            entry.thread(id == other.threadId() ? other : new Entry.GoneThread(Math.abs(id), id < 0));
            entry.stack(offsets);
            entry.word(RUNNABLE);
            Recorder.push(entry);
        }
    }

    private static boolean hasVisibleFrame(int[] offsets) {
        for (int offset : offsets) {
            if (CodeTables.frameBefore(offset) > CodeTables.NO_FRAME) {
                return true;
            }
        }
        return false;
    }
}
