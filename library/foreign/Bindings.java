package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import jdk.internal.foreign.AbstractMemorySegmentImpl;
import jdk.internal.foreign.MemorySessionImpl;
import jdk.internal.foreign.Utils;
import jdk.internal.foreign.abi.Binding;
import jdk.internal.foreign.abi.CallingSequence;
import jdk.internal.foreign.abi.SharedUtils;
import jdk.internal.foreign.abi.VMStorage;
import rimage.rt.Kinds;
import rimage.rt.Unsupported;

/**
 * Interprets the JDK's binding recipes, which move each argument and result of a C function into or out of a
 * {@link Call}. HotSpot compiles the recipes to a class, which an image cannot do at run time.
 */
final class Bindings {
    /** The deepest operand stack that any recipe needs. */
    private static final int DEPTH = 8;
    private static final int INTEGER = 0;
    private static final int VECTOR = 1;
    private static final int STACK = Native.IS_X86 ? 3 : 2;
    /** Maps the encoding of an x86-64 register to its argument slot in a {@link Call}. */
    private static final int[] X86_ARGUMENTS = {6, 3, 2, -1, -1, -1, 1, 0, 4, 5};

    private final long call;
    /** The operand stack. Each entry is either a segment or the bits of a primitive. */
    private final MemorySegment[] segments = new MemorySegment[DEPTH];
    private final long[] values = new long[DEPTH];
    private int depth;
    private Arena arena;

    /** The arrays that a critical call passes, and the argument words to which their addresses must be added. */
    Object[] arrays;
    long[] words;
    int arrayCount;

    Bindings(long call) {
        this.call = call;
    }

    /** Whether the recipe moves a value that only HotSpot's stubs use, rather than a register or a stack slot. */
    static boolean isPlaceholder(List<Binding> recipe) {
        for (Binding binding : recipe) {
            if (binding instanceof Binding.Move move && move.storage() != null && move.storage().type() > STACK) {
                return true;
            }
        }
        return false;
    }

    static int stackSize(CallingSequence sequence) {
        int size = 0;
        for (int i = 0; i < sequence.argumentBindingsCount(); i++) {
            for (Binding binding : sequence.argumentBindings(i)) {
                if (binding instanceof Binding.Move move && move.storage() != null && move.storage().type() == STACK) {
                    size = Math.max(size, move.storage().indexOrOffset() + Long.BYTES);
                }
            }
        }
        return size;
    }

    /** Returns the arena for the copies and views that last as long as the call. */
    Arena arena() {
        return arena != null ? arena : (arena = Arena.ofConfined());
    }

    void close() {
        if (arena != null) {
            arena.close();
        }
    }

    /**
     * Numbers the first {@code integers} registers for integer arguments and then the vector ones. Else it gives -1.
     */
    static int register(VMStorage storage, int integers) {
        int index = storage.indexOrOffset();
        int integer = storage.type() != INTEGER ? integers : Native.IS_X86 ? X86_ARGUMENTS[index] : index;
        return storage.type() == VECTOR ? integers + index : integer < integers ? integer : -1;
    }

    private long address(VMStorage storage, boolean isResult) {
        int index = storage.indexOrOffset();
        if (storage.type() == INTEGER) {
            return call + Long.BYTES * (!Native.IS_X86 ? index : isResult ? index / 2 : X86_ARGUMENTS[index]);
        }
        return storage.type() == VECTOR
                ? call + Call.FLOATS + Long.BYTES * index : UNSAFE.getLong(call + Call.STACK) + index;
    }

    private void push(MemorySegment segment, long value) {
        segments[depth] = segment;
        values[depth++] = value;
    }

    void store(Object value, Class<?> type, List<Binding> recipe, boolean isResult) {
        boolean isSegment = type == MemorySegment.class;
        push(isSegment ? (MemorySegment) Objects.requireNonNull(value) : null, isSegment ? 0 : Kinds.unbox(value));
        run(recipe, isResult, null);
    }

    /** A null allocator means {@link #arena}. */
    Object load(Class<?> type, List<Binding> recipe, boolean isResult, SegmentAllocator allocator) {
        run(recipe, isResult, allocator);
        depth--;
        return type == MemorySegment.class ? segments[depth] : Kinds.box(values[depth], Kinds.of(type));
    }

    private void run(List<Binding> recipe, boolean isResult, SegmentAllocator allocator) {
        // A heap segment is stored in two steps, base and then offset. Only the first step names the storage.
        VMStorage ofArray = null;
        for (int i = 0; i < recipe.size(); i++) {
            Binding binding = recipe.get(i);
            if (binding instanceof Binding.VMStore store && store.type() == Object.class) {
                ofArray = store.storage();
                noteArray(((AbstractMemorySegmentImpl) segments[--depth]).unsafeGetBase(), address(ofArray, isResult));
            } else if (binding instanceof Binding.VMStore store) {
                VMStorage storage = store.storage() == null ? ofArray : store.storage();
                int size = storage.type() == STACK ? storage.segmentMaskOrSize() : Long.BYTES;
                Kinds.write(address(storage, isResult), size, values[--depth]);
            } else if (binding instanceof Binding.VMLoad load) {
                push(null, Kinds.read(address(load.storage(), isResult), Kinds.of(load.type())));
            } else if (binding instanceof Binding.Allocate allocate) {
                push((allocator == null ? arena() : allocator).allocate(allocate.size(), allocate.alignment()), 0);
            } else if (binding instanceof Binding.Dup) {
                push(segments[depth - 1], values[depth - 1]);
            } else if (binding instanceof Binding.BufferStore store) {
                depth -= 2;
                for (int at = 0; at < store.byteWidth(); at++) {
                    segments[depth].set(ValueLayout.JAVA_BYTE, store.offset() + at,
                            (byte) (values[depth + 1] >> Byte.SIZE * at));
                }
            } else {
                replaceTop(binding, depth - 1, allocator);
            }
        }
    }

    private void replaceTop(Binding binding, int top, SegmentAllocator allocator) {
        if (binding instanceof Binding.BufferLoad load) {
            long bits = 0;
            for (int at = 0; at < load.byteWidth(); at++) {
                bits |= (segments[top].get(ValueLayout.JAVA_BYTE, load.offset() + at) & 0xffL) << Byte.SIZE * at;
            }
            values[top] = Kinds.narrow(Kinds.of(load.type()), bits);
        } else if (binding instanceof Binding.Copy copy) {
            MemorySegment original = segments[top];
            segments[top] = (allocator == null ? arena() : allocator).allocate(copy.size(), copy.alignment());
            MemorySegment.copy(original, 0, segments[top], 0, copy.size());
        } else if (binding instanceof Binding.BoxAddress box) {
            segments[top] = box.needsScope()
                    ? Utils.longToAddress(values[top], box.size(), box.align(),
                            MemorySessionImpl.toMemorySession(arena()))
                    : Utils.longToAddress(values[top], box.size(), box.align());
        } else if (binding instanceof Binding.SegmentOffset offset) {
            if (!offset.allowHeap()) {
                SharedUtils.checkNative(segments[top]);
            }
            values[top] = ((AbstractMemorySegmentImpl) segments[top]).unsafeGetOffset();
        } else if (binding instanceof Binding.ShiftLeft shift) {
            values[top] <<= Byte.SIZE * shift.shiftAmount();
        } else if (binding instanceof Binding.ShiftRight shift) {
            values[top] >>>= Byte.SIZE * shift.shiftAmount();
        } else if (binding instanceof Binding.Cast cast) {
            values[top] = Kinds.narrow(Kinds.of(cast.toType()), values[top]);
        } else if (!(binding instanceof Binding.SegmentBase)) {
            throw Unsupported.feature("A binding of the type " + binding.getClass().getName());
        }
    }

    private void noteArray(Object array, long word) {
        if (array != null) {
            arrays = arrays == null ? new Object[1] : Arrays.copyOf(arrays, arrayCount + 1);
            words = words == null ? new long[1] : Arrays.copyOf(words, arrayCount + 1);
            arrays[arrayCount] = array;
            words[arrayCount++] = word;
        }
    }
}
