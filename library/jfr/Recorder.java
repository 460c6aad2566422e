package rimage.rt.jfr;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import jdk.jfr.internal.JVM;
import jdk.jfr.internal.Options;

/**
 * Carries events to the current chunk, or keeps the newest of them in memory while there is no chunk.
 *
 * <p>A thread pushes its event on a lock-free list, since it may be inside the code of monitors or of the scheduler.
 * The list is drained under {@link #LOCK}: by the {@link Sampler}, at a flush, and by a thread whose own events have
 * filled it. If the list is full, an event that the runtime writes is dropped and counted as lost.
 */
final class Recorder {
    static final Object LOCK = new Object();
    static volatile boolean isRecording;

    private static final AtomicReference<Entry> NEWEST = new AtomicReference<>();
    /** The heap bytes that the list takes, and the bytes of events lost since the last report. */
    private static final AtomicLong WAITING = new AtomicLong();
    private static final AtomicLong LOST = new AtomicLong();

    /** The events kept in memory. {@link #LOCK} guards this field and those after it. */
    private static final ArrayDeque<Entry> KEPT = new ArrayDeque<>();
    private static long keptWeight;
    private static long totalLost;
    private static Chunk chunk;
    private static Chunk.Metadata metadata = new Chunk.Metadata(0, null);
    private static long chunkStart;
    /** The earliest time at which an event in memory may have been made. */
    private static long keptSince;
    private static boolean isFinal;
    static volatile boolean isChunkFull;
    /** The limit in bytes for the waiting list, and also for the events kept in memory. */
    private static volatile long memorySize;
    private static long maxChunkSize;

    private Recorder() {}

    /** Queues an event for a caller that must not block. The event is lost if the list is full. */
    static void push(Entry entry) {
        if (WAITING.get() > memorySize) {
            lose(entry.size);
        } else {
            enlist(entry);
        }
    }

    private static void enlist(Entry entry) {
        if (entry.size > Bytes.LARGEST_EVENT - 4) {
            lose(entry.size);
            return;
        }
        WAITING.addAndGet(entry.weight());
        do {
            entry.next = NEWEST.get();
        } while (!NEWEST.compareAndSet(entry.next, entry));
    }

    /**
     * Queues an event for a caller that may block and write files. It drains the list early, to leave room for
     * {@link #push}.
     */
    static void commit(Entry entry) {
        if (WAITING.get() > memorySize / 16) {
            catchUp();
        }
        enlist(entry);
    }

    static void lose(long bytes) {
        LOST.addAndGet(bytes);
    }

    /** Drains the list, and has the JDK start another chunk if this one is full. */
    static void catchUp() {
        boolean wasFull = isChunkFull;
        synchronized (LOCK) {
            drain();
        }
        if (isChunkFull && !wasFull) {
            synchronized (JVM.CHUNK_ROTATION_MONITOR) {
                JVM.CHUNK_ROTATION_MONITOR.notifyAll();
            }
        }
    }

    private static void drain() {
        Journal.read();
        Entry oldest = null;
        long weight = 0;
        for (Entry entry = NEWEST.getAndSet(null), older; entry != null; entry = older) {
            older = entry.next;
            entry.next = oldest;
            oldest = entry;
            weight += entry.weight();
        }
        WAITING.addAndGet(-weight);
        for (Entry entry = oldest, newer; entry != null; entry = newer) {
            newer = entry.next;
            entry.next = null;
            store(entry);
        }
        long lost = chunk == null ? 0 : LOST.getAndSet(0);
        Entry report = lost == 0 ? null : BuiltIn.DataLoss.at(Clock.ticks());
        if (report != null) {
            report.number(lost);
            report.number(totalLost += lost);
            store(report);
        }
        isChunkFull = chunk != null && chunk.size() > maxChunkSize;
    }

    /** Writes an event to the chunk or keeps it in memory. The caller holds the lock. */
    static void store(Entry entry) {
        try {
            storeOrThrow(entry);
        } catch (VirtualMachineError noRoom) {
            lose(entry.size);
        }
    }

    private static void storeOrThrow(Entry entry) {
        if (chunk != null) {
            try {
                chunk.add(entry);
            } catch (IOException failure) {
                abandon(failure);
            }
        } else if (isRecording) {
            KEPT.add(entry);
            for (keptWeight += entry.weight(); keptWeight > memorySize && KEPT.size() > 1; ) {
                keptWeight -= KEPT.peek().weight();
                lose(KEPT.remove().size);
            }
        }
    }

    /** Gives up a chunk that cannot be written. Events go to memory until the JDK starts another chunk. */
    private static void abandon(IOException failure) {
        System.err.println("[warning][jfr] Could not write a chunk of the recording: " + failure.getMessage());
        lose(chunk == null ? 0 : chunk.size());
        chunk = null;
    }

    static void describe(byte[] types) {
        synchronized (LOCK) {
            metadata = new Chunk.Metadata(metadata.id() + 1, types);
        }
    }

    /** Ends the current chunk. Unless the path is null, it starts a new chunk with the events that are in memory. */
    static void rotate(String path) {
        int stackDepth = Options.getStackDepth();
        long memory = Options.getMemorySize();
        long largestChunk = Options.getMaxChunkSize();
        synchronized (LOCK) {
            memorySize = memory;
            maxChunkSize = largestChunk;
            boolean wasInMemory = isRecording && chunk == null;
            chunkStart = finishChunk();
            keptSince = wasInMemory ? keptSince : chunkStart;
            try {
                chunk = path == null ? null : new Chunk(path, keptSince, stackDepth);
            } catch (IOException failure) {
                abandon(failure);
            }
            while (chunk != null && !KEPT.isEmpty()) {
                keptWeight -= KEPT.peek().weight();
                store(KEPT.remove());
            }
            drain();
        }
    }

    /** Ends the current chunk, and returns the time at which it ended. */
    private static long finishChunk() {
        drain();
        long now = Clock.ticks();
        try {
            if (chunk != null) {
                chunk.finish(metadata, now, isFinal);
            }
        } catch (IOException failure) {
            abandon(failure);
        }
        chunk = null;
        isFinal = isChunkFull = false;
        return now;
    }

    static void flush() {
        synchronized (LOCK) {
            drain();
            try {
                if (chunk != null) {
                    chunk.flush(metadata, Clock.ticks());
                }
            } catch (IOException failure) {
                abandon(failure);
            }
        }
    }

    static void markFinal() {
        synchronized (LOCK) {
            isFinal = true;
        }
    }

    static long chunkStartNanos() {
        synchronized (LOCK) {
            return Clock.epochNanos(chunkStart);
        }
    }

    static void begin() {
        synchronized (LOCK) {
            isRecording = true;
            Journal.read();
        }
        Sampler.wake();
    }

    static void end() {
        synchronized (LOCK) {
            finishChunk();
            isRecording = false;
            drain();
            KEPT.clear();
            keptWeight = 0;
            LOST.set(0);
        }
    }
}
