package rimage.rt.open;

import rimage.rt.Intrinsics;
import rimage.rt.annotate.DontInline;

/** What the interpreter does seldom. Each method first notes where the frame is, for handlers and stack traces. */
final class SlowPaths {
    private SlowPaths() {}

    @DontInline
    static Object link(Frame frame, int pc, int site) {
        frame.pc = pc;
        return Resolution.link(frame.method.owner, site);
    }

    /** Replaces the instruction by a faster one and returns true, or else accesses the field. */
    @DontInline
    static boolean linkField(Frame frame, int pc, long word) {
        frame.pc = pc;
        LoadedClass user = frame.method.owner;
        Site site = user.sites[(int) Instruction.c(word)];
        LoadedField field = (LoadedField) Resolution.resolve(user, site);
        int register = (int) Instruction.a(word);
        int holder = (int) Instruction.b(word);
        int opcode = field.opcode(site.has(Site.WRITES));
        if (opcode != Opcodes.FIELD) {
            Instruction.set(frame.method.body.code, pc, Instruction.of(opcode, register, holder, field.offset));
            return true;
        } else if (frame.references[holder] == null) {
            throw nullPointer(frame, pc);
        }
        field.access(frame.references[holder], frame, register, site.has(Site.WRITES));
        return false;
    }

    @DontInline
    static NullPointerException nullPointer(Frame frame, int pc) {
        frame.pc = pc;
        return Trace.ofNullCheck(new NullPointerException());
    }

    @DontInline
    static RuntimeException badElement(Frame frame, int pc, Object array, int index) {
        frame.pc = pc;
        return array == null ? nullPointer(frame, pc) : new ArrayIndexOutOfBoundsException(
                "Index " + index + " out of bounds for length " + Intrinsics.arrayLength(array));
    }

    /** Returns the target of the key among the {@code count} cases from {@code first} on, or else the default one. */
    static int lookUp(long[] code, int first, int count, int key) {
        for (int low = first, high = first + count; low < high;) {
            int middle = (low + high) >>> 1;
            int found = (int) (code[middle] >> 32);
            if (found == key) {
                return (int) code[middle];
            }
            low = found < key ? middle + 1 : low;
            high = found < key ? high : middle;
        }
        return (int) code[first + count];
    }
}
