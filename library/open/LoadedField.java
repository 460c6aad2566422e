package rimage.rt.open;

import static rimage.rt.NativeMemory.UNSAFE;

import java.lang.reflect.Modifier;
import rimage.rt.ArrayAccess;
import rimage.rt.Unsupported;

/** A field. A static one lies in a cell, which is an array of one element. */
public final class LoadedField extends LoadedMember {
    final char letter;
    /** The offset in an instance, or in the cell. */
    public int offset;
    volatile Object cell;
    boolean isVolatile;
    /** The getter and the setter that a substitution puts in the field's place. Either may be null. */
    LoadedMethod[] accessors;

    /** The {@code ConstantValue}. */
    private final long number;
    private final String text;

    LoadedField(LoadedClass owner, Reply reply) {
        super(owner, reply.word(), reply.text(), reply.text());
        number = reply.number();
        text = reply.text();
        letter = Descriptors.letter(descriptor);
        isVolatile = has(Modifier.VOLATILE);
        offset = isStatic() ? ArrayAccess.baseOffset(Descriptors.size(letter)) : 0;
    }

    public Object cell() {
        if (cell == null) {
            Object fresh = letter == 'L' ? new Object[] {text == null ? null : text.intern()}
                    : Descriptors.size(letter) == 8 ? new long[] {number}
                    : new int[] {letter == 'Z' ? (int) number & 1 : (int) number};
            synchronized (this) {
                cell = cell == null ? fresh : cell;
            }
        }
        return cell;
    }

    /** The instruction that accesses the field, or {@code FIELD} if only {@link #access} can. */
    int opcode(boolean writes) {
        int size = Integer.numberOfTrailingZeros(Descriptors.size(letter));
        return isVolatile || accessors != null ? Opcodes.FIELD
                : letter == 'L' ? (writes ? Opcodes.PUT_REF : Opcodes.GET_REF)
                : writes ? (letter == 'Z' ? Opcodes.PUT_BOOLEAN : Opcodes.PUT_BYTE + size)
                : letter == 'C' ? Opcodes.GET_CHAR : size == 0 ? Opcodes.GET_BYTE : Opcodes.GET_CHAR + size;
    }

    /** Moves a value between a register and the field of {@code holder}, as for a volatile field. */
    void access(Object holder, Frame frame, int register, boolean writes) {
        if (accessors != null) {
            callAccessor(accessors[writes ? 1 : 0], holder, frame, register, writes);
        } else if (writes) {
            long value = frame.numbers[register];
            switch (letter) {
                case 'L' -> UNSAFE.putReferenceVolatile(holder, offset, frame.references[register]);
                case 'Z', 'B' -> UNSAFE.putByteVolatile(holder, offset, (byte) (letter == 'Z' ? value & 1 : value));
                case 'C', 'S' -> UNSAFE.putShortVolatile(holder, offset, (short) value);
                case 'I', 'F' -> UNSAFE.putIntVolatile(holder, offset, (int) value);
                default -> UNSAFE.putLongVolatile(holder, offset, value);
            }
        } else if (letter == 'L') {
            frame.references[register] = UNSAFE.getReferenceVolatile(holder, offset);
        } else {
            frame.numbers[register] = switch (letter) {
                case 'Z', 'B' -> UNSAFE.getByteVolatile(holder, offset);
                case 'C' -> UNSAFE.getCharVolatile(holder, offset);
                case 'S' -> UNSAFE.getShortVolatile(holder, offset);
                case 'I', 'F' -> UNSAFE.getIntVolatile(holder, offset);
                default -> UNSAFE.getLongVolatile(holder, offset);
            };
        }
    }

    private void callAccessor(LoadedMethod accessor, Object holder, Frame frame, int register, boolean writes) {
        if (accessor == null) {
            throw Unsupported.feature(owner.type.getName() + "." + name);
        }
        Object[] arguments = new Object[(isStatic() ? 0 : 1) + (writes ? 1 : 0)];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = writes && i == arguments.length - 1 ? frame.boxed(register, letter) : holder;
        }
        Object result = Links.callBoxed(accessor.direct, accessor, null, arguments);
        frame.unbox(register, writes ? 'V' : letter, result);
    }
}
