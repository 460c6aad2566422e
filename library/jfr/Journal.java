package rimage.rt.jfr;

import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import rimage.rt.Builder;
import rimage.rt.NativeMemory;
import rimage.rt.annotate.Transition;
import rimage.rt.threads.ThreadFacts;

/**
 * Turns the notes that the Rust runtime takes in journal.rs, of allocations and collections, into events. The caller
 * holds the recorder's lock.
 */
final class Journal {
    static final long ID_OFFSET = Builder.fieldOffset(Thread.class, "tid");
    /** The threads that have ended since the journal was last read. */
    static final Queue<Thread> ENDED = new ConcurrentLinkedQueue<>();

    /** The size of a buffer, in 64-bit words. */
    private static final int CAPACITY = 128 << 10;

    /** The kinds of note: an allocation, or a step of a collection. */
    private static final int ALLOCATED = 0;
    private static final int REQUESTED = 1;
    private static final int STOPPING = 2;
    private static final int STOPPED = 3;
    private static final int COPIED_ROOTS = 4;
    private static final int COPIED_ALL = 5;
    private static final int MARKED = 6;
    private static final int CLEARED_REFERENCES = 7;
    private static final int PLANNED = 8;

    /** The indices of a note's words. Word 0 is the note's length. */
    private static final int STEP = 1;
    private static final int TIME = 2;
    private static final int THREAD = 3;
    private static final int USED = 4;
    private static final int SIZE = 5;
    private static final int TYPE = 4;
    private static final int WEIGHT = 5;
    private static final int FRAMES = 6;

    /** The least time between two allocation samples. */
    static volatile long sampleNanos;

    /** The addresses of two buffers. The runtime fills one while the other is read. */
    private static long filling, reading;
    /** Ended threads are remembered for two reads, since a note may be read one round after its thread has ended. */
    private static Map<Long, Thread> ended = Map.of();
    private static Map<Long, Thread> endedEarlier = Map.of();

    /** The number of the collection whose notes are being read. */
    private static int collection = -1;
    private static boolean isRequested, isFull;
    private static Object collector;
    private static long pauseStart, phaseStart, markEnd, maxHeap;

    private Journal() {}

    @Transition("rt_journal_exchange")
    private static native long exchange(long buffer, long capacity, long idOffset, long sampleNanos);

    /** Swaps the buffers and converts the notes. It also starts and stops the journal along with the recording. */
    static void read() {
        if (filling == 0) {
            maxHeap = Runtime.getRuntime().maxMemory();
            reading = NativeMemory.allocate(CAPACITY * Long.BYTES);
            filling = NativeMemory.allocate(CAPACITY * Long.BYTES);
        }
        long notes = filling;
        filling = reading;
        reading = notes;
        long interval = BuiltIn.ObjectAllocationSample.isEnabled() ? sampleNanos : -1;
        long counts = exchange(Recorder.isRecording ? filling : 0, CAPACITY, ID_OFFSET, interval);
        Recorder.lose((counts >> 32) * Long.BYTES);

        endedEarlier = ended;
        ended = new HashMap<>();
        Thread[] alive = (int) counts == 0 ? null : ThreadFacts.all();
        for (Thread thread; (thread = ENDED.poll()) != null; ) {
            ended.put(thread.threadId(), thread);
        }
        for (long note = notes; note < notes + (int) counts * (long) Long.BYTES; note += word(note, 0) * Long.BYTES) {
            long time = word(note, TIME) + Clock.offset();
            if (word(note, STEP) == ALLOCATED) {
                allocation(note, time, thread(word(note, THREAD), alive));
            } else {
                step(note, time, alive);
            }
        }
    }

    private static long word(long note, int index) {
        return NativeMemory.pointer(note, index);
    }

    private static Object thread(long id, Thread[] alive) {
        for (Thread thread : alive) {
            if (thread.threadId() == id) {
                return thread;
            }
        }
        Thread thread = ended.getOrDefault(id, endedEarlier.get(id));
        return thread != null ? thread : new Entry.GoneThread(Math.abs(id), id < 0);
    }

    private static void allocation(long note, long time, Object thread) {
        Entry entry = BuiltIn.ObjectAllocationSample.at(time);
        if (entry == null || thread instanceof Thread known && ThreadEvents.isExcluded(known)) {
            return;
        }
        int[] offsets = new int[(int) word(note, 0) - FRAMES];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = (int) word(note, FRAMES + i);
        }
        entry.thread(thread);
        entry.stack(BuiltIn.ObjectAllocationSample.type.getStackTraceEnabled() ? offsets : null);
        entry.type((int) word(note, TYPE));
        entry.number(word(note, WEIGHT));
        Recorder.store(entry);
    }

    private static void step(long note, long time, Thread[] alive) {
        switch ((int) word(note, STEP)) {
            case REQUESTED -> isRequested = true;
            case STOPPING -> {
                collection++;
                collector = thread(word(note, THREAD), alive);
                isFull = false;
                pauseStart = time;
                summary(note, time, "Before GC");
            }
            case STOPPED -> stopped(time, alive.length);
            case COPIED_ROOTS -> endPhase(time, "Copy roots");
            case COPIED_ALL -> endPhase(time, "Copy reachable objects");
            case MARKED -> phase(BuiltIn.GCPhasePauseLevel2, phaseStart, markEnd = time, "Trace objects");
            case CLEARED_REFERENCES -> {
                isFull = true;
                phase(BuiltIn.GCPhasePauseLevel2, markEnd, time, "Clear references");
                endPhase(time, "Mark");
            }
            case PLANNED -> endPhase(time, "Plan");
            default -> {
                endPhase(time, isFull ? "Compact" : "Clear references");
                summary(note, time, "After GC");
                collected(time);
                isRequested = false;
            }
        }
    }

    private static void endPhase(long time, String name) {
        phase(BuiltIn.GCPhasePauseLevel1, phaseStart, time, name);
        phaseStart = time;
    }

    private static void phase(BuiltIn level, long start, long end, String name) {
        Entry entry = level.during(start, end, collector);
        if (entry != null) {
            entry.number(collection);
            entry.string(name);
            Recorder.store(entry);
        }
    }

    /** Writes a heap summary, in which addresses are offsets from the start of the heap. */
    private static void summary(long note, long time, String when) {
        Entry entry = BuiltIn.GCHeapSummary.at(time);
        if (entry != null) {
            long size = word(note, SIZE);
            long reserved = Math.max(maxHeap, size);
            entry.number(collection);
            entry.word(new Entry.Word("jdk.types.GCWhen", when));
            for (long figure : new long[] {0, size, size, reserved, reserved, word(note, USED)}) {
                entry.number(figure);
            }
            Recorder.store(entry);
        }
    }

    /** Writes the start of a safepoint. Each collection has one safepoint, and safepoints are numbered from one. */
    private static void stopped(long time, int threads) {
        phaseStart = time;
        Entry entry = BuiltIn.SafepointBegin.during(pauseStart, time, collector);
        if (entry != null) {
            entry.number(collection + 1);
            entry.number(threads);
            entry.number(0);
            Recorder.store(entry);
        }
    }

    private static void collected(long time) {
        String name = isFull ? "Full" : "Young";
        phase(BuiltIn.GCPhasePause, pauseStart, time, name);
        Entry entry = BuiltIn.GarbageCollection.during(pauseStart, time, collector);
        if (entry != null) {
            entry.number(collection);
            entry.word(new Entry.Word("jdk.types.GCName", name));
            entry.word(new Entry.Word("jdk.types.GCCause", isRequested ? "System.gc()" : "Allocation Failure"));
            entry.number(time - pauseStart);
            entry.number(time - pauseStart);
            Recorder.store(entry);
        }
        if ((entry = BuiltIn.ExecuteVMOperation.during(pauseStart, time, collector)) != null) {
            entry.word(new Entry.Word("jdk.types.VMOperationType", isFull ? "FullCollection" : "YoungCollection"));
            entry.bool(true);
            entry.bool(true);
            entry.thread(collector);
            entry.number(collection + 1);
            Recorder.store(entry);
        }
        if ((entry = BuiltIn.SafepointEnd.during(time, time, collector)) != null) {
            entry.number(collection + 1);
            Recorder.store(entry);
        }
    }
}
