package rimage.rt.jfr;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rimage.rt.threads.ThreadFacts;

/** The constant pools of one chunk. Each constant that an event refers to is written once, in the next checkpoint. */
final class Pools {
    private static final Entry.Word COMPILED = new Entry.Word("jdk.types.FrameType", "JIT compiled");
    private static final Entry.Word INLINED = new Entry.Word("jdk.types.FrameType", "Inlined");
    /** A reader keeps constants from chunk to chunk, so an identifier never changes its meaning. */
    private static final Map<String, Long> SYMBOLS = new HashMap<>();

    private final Map<String, Pool> pools = new LinkedHashMap<>();
    /** The values of {@link #pools} as a list, for loops that must not allocate. */
    private final List<Pool> all = new ArrayList<>(16);
    private final int stackDepth;

    private static final class Pool extends Bytes {
        final Set<Long> written = new HashSet<>();
        int count;
        /** The size and count up to the last complete constant. */
        int wholeSize, wholeCount;
    }

    Pools(int stackDepth) {
        this.stackDepth = stackDepth;
    }

    /**
     * Starts a constant and returns its pool, ready for the fields. Returns null if the pool already has the constant.
     */
    private Pool begin(String type, long id) {
        Pool pool = pools.get(type);
        if (pool == null) {
            all.add(pool = new Pool());
            pools.put(type, pool);
        }
        if (!pool.written.add(id)) {
            return null;
        }
        pool.count++;
        pool.number(id);
        return pool;
    }

    /** Adds the constants. If the heap or the stack runs out, it rolls back so that no constant stays half written. */
    void add(List<Object> constants) {
        try {
            for (int i = 0; i < constants.size(); i++) {
                add(constants.get(i));
            }
        } catch (VirtualMachineError noRoom) {
            for (int i = 0; i < all.size(); i++) {
                Pool pool = all.get(i);
                pool.size = pool.wholeSize;
                pool.count = pool.wholeCount;
                // Forget which constants were written, since writing one again does no harm.
                pool.written.clear();
            }
            throw noRoom;
        }
        for (int i = 0; i < all.size(); i++) {
            Pool pool = all.get(i);
            pool.wholeSize = pool.size;
            pool.wholeCount = pool.count;
        }
    }

    private void add(Object constant) {
        switch (constant) {
            case Entry.Trace trace -> trace(trace);
            case Entry.Word word -> word(word);
            case Integer number -> type(number);
            case Thread thread -> thread(thread);
            case Entry.GoneThread gone -> thread(gone.key(), gone.id(), "", 0, 0, gone.isVirtual());
            default -> throw new InternalError(constant.getClass().getName());
        }
    }

    /** Writes the constants that have been added since {@link #clear}. */
    void writeTo(Bytes checkpoint) {
        checkpoint.number(pools.values().stream().filter(pool -> pool.count > 0).count());
        pools.forEach((type, pool) -> {
            if (pool.count > 0) {
                checkpoint.number(BuiltIn.typeId(type));
                checkpoint.number(pool.count);
                checkpoint.raw(pool.bytes, pool.size);
            }
        });
    }

    void clear() {
        for (int i = 0; i < all.size(); i++) {
            Pool pool = all.get(i);
            pool.count = pool.size = pool.wholeCount = pool.wholeSize = 0;
        }
    }

    private long word(Entry.Word word) {
        Pool pool = begin(word.type(), word.id());
        if (pool != null) {
            pool.string(word.text());
        }
        return word.id();
    }

    private long symbol(String text) {
        long id = SYMBOLS.computeIfAbsent(text, unused -> SYMBOLS.size() + 1L);
        Pool pool = begin("jdk.types.Symbol", id);
        if (pool != null) {
            pool.string(text);
        }
        return id;
    }

    private void thread(Thread thread) {
        boolean isVirtual = thread.isVirtual();
        long group = isVirtual ? 0 : group(ThreadFacts.group(thread));
        long id = thread.threadId();
        thread(id, id, thread.getName(), isVirtual ? 0 : ThreadFacts.kernelId(thread), group, isVirtual);
    }

    private void thread(long key, long id, String name, long kernelId, long group, boolean isVirtual) {
        Pool pool = begin("java.lang.Thread", key);
        if (pool != null) {
            pool.string(isVirtual ? null : name);
            pool.number(kernelId);
            pool.string(name);
            pool.number(id);
            pool.number(group);
            pool.bool(isVirtual);
        }
    }

    private long group(ThreadGroup group) {
        if (group == null) {
            return 0;
        }
        long parent = group(group.getParent());
        Pool pool = begin("jdk.types.ThreadGroup", System.identityHashCode(group));
        if (pool != null) {
            pool.number(parent);
            pool.string(group.getName());
        }
        return System.identityHashCode(group);
    }

    private long type(int number) {
        Pool pool = begin("java.lang.Class", number + 1);
        if (pool != null) {
            CodeTables.Type type = CodeTables.type(number);
            int packageEnd = type.name().startsWith("[") ? -1 : type.name().lastIndexOf('/');
            pool.number(loader((type.flags() & CodeTables.OF_APPLICATION) != 0 ? "app" : "bootstrap"));
            pool.number(symbol(type.name()));
            pool.number(packageEnd < 0 ? 0 : inPackage(type.name().substring(0, packageEnd)));
            pool.number(type.flags() & 0xffff);
            pool.bool((type.flags() & CodeTables.HIDDEN) != 0);
        }
        return number + 1;
    }

    private long loader(String name) {
        long id = symbol(name);
        Pool pool = begin("jdk.types.ClassLoader", id);
        if (pool != null) {
            pool.number(0);
            pool.number(id);
        }
        return id;
    }

    /** Adds a package, without its module. */
    private long inPackage(String name) {
        long id = symbol(name);
        Pool pool = begin("jdk.types.Package", id);
        if (pool != null) {
            pool.number(id);
            pool.number(0);
            pool.bool(false);
        }
        return id;
    }

    private long method(int number) {
        Pool pool = begin("jdk.types.Method", number + 1);
        if (pool != null) {
            CodeTables.Method method = CodeTables.method(number);
            pool.number(type(method.owner()));
            pool.number(symbol(method.name()));
            pool.number(symbol(method.descriptor()));
            pool.number(method.modifiers());
            pool.bool(false);
        }
        return number + 1;
    }

    private void trace(Entry.Trace trace) {
        Pool pool = begin("jdk.types.StackTrace", trace.id());
        if (pool == null) {
            return;
        }
        Bytes frames = new Bytes();
        int depth = 0;
        for (int i = 0; i < trace.offsets().length && depth <= stackDepth; i++) {
            int number = CodeTables.frameBefore(trace.offsets()[i]);
            while (number > CodeTables.NO_FRAME && depth++ < stackDepth) {
                CodeTables.Frame frame = CodeTables.frame(number);
                number = frame.caller();
                frames.number(method(frame.method()));
                frames.integer(frame.line() == 0 ? -1 : frame.line());
                // The image keeps no bytecode index.
                frames.integer(-1);
                frames.number(word(number == CodeTables.NO_FRAME ? COMPILED : INLINED));
            }
        }
        pool.bool(depth > stackDepth);
        pool.number(Math.min(depth, stackDepth));
        pool.raw(frames.bytes, frames.size);
    }
}
