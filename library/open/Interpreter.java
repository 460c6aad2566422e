package rimage.rt.open;

import static rimage.rt.NativeMemory.UNSAFE;
import static rimage.rt.open.Instruction.get;
import static rimage.rt.open.Instruction.set;

import java.lang.reflect.Modifier;
import rimage.rt.ArrayAccess;
import rimage.rt.Intrinsics;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.annotate.Leaf;
import rimage.rt.threads.Monitors;

/**
 * Runs translated code. Each interpreted call is a call of {@link #run}, so exceptions, the collector and continuations
 * need not know of the interpreter. The code has been verified, so only the JVM's own checks are made.
 */
final class Interpreter implements Opcodes {
    /** A handler of a {@code StackOverflowError} needs this many bytes of stack to link its instructions. */
    private static final int HANDLER_ROOM = 8 << 10;
    /** So few interpreted frames are no runaway recursion. */
    private static final int SHALLOW = 32;

    private Interpreter() {}

    @Leaf("rt_open_stack_room")
    private static native long stackRoom();

    @ForceInline
    static void call(LoadedMethod method, Body body, Frame caller, long[] code, int at) {
        Frame frame = caller.next(body.registers);
        long word = get(code, at);
        for (long i = 0, count = Instruction.b(word); i < count; i++) {
            long operand = get(code, at + 1 + i);
            if (operand < 0) {
                set(frame.references, i, get(caller.references, ~operand));
            } else {
                set(frame.numbers, i, get(caller.numbers, operand));
            }
        }
        frame.chain.depth = frame.depth;
        try {
            if (body.isPlain) {
                run(method, body, frame, 0, Instruction.a(word));
            } else if (method.has(Modifier.SYNCHRONIZED)) {
                runSynchronized(method, body, frame, Instruction.a(word));
            } else {
                runWithHandlers(method, body, frame, Instruction.a(word));
            }
        } finally {
            frame.leave(body.referenceRegisters);
        }
    }

    @DontInline
    private static void runSynchronized(LoadedMethod method, Body body, Frame frame, long result) {
        synchronized (method.isStatic() ? method.owner.type : frame.references[0]) {
            runWithHandlers(method, body, frame, result);
        }
    }

    @DontInline
    private static void runWithHandlers(LoadedMethod method, Body body, Frame frame, long result) {
        if (frame.depth > SHALLOW && stackRoom() < HANDLER_ROOM) {
            throw new StackOverflowError();
        }
        for (int pc = 0;;) {
            frame.pc = -1;
            try {
                run(method, body, frame, pc, result);
                return;
            } catch (Throwable thrown) {
                frame.method = null;
                if (frame.pc < 0 || (pc = body.handler(method.owner, frame.pc, thrown)) < 0) {
                    throw thrown;
                }
                frame.references[body.exceptionRegister] = thrown;
            }
        }
    }

    /** Runs from {@code next} until the method returns to the register {@code result} of the previous frame. */
    @DontInline
    private static void run(LoadedMethod method, Body body, Frame frame, long next, long result) {
        long[] code = body.code;
        long[] numbers = frame.numbers;
        Object[] references = frame.references;
        if (code == null || numbers == null || references == null) {
            // This test spares each instruction its own.
            throw new InternalError();
        }
        frame.method = method;
        for (;;) {
            long pc = next++;
            long word = get(code, pc);
            long a = Instruction.a(word);
            long b = Instruction.b(word);
            long c = Instruction.c(word);
            switch ((int) word & 0xff) {
                case MOVE -> set(numbers, a, get(numbers, b));
                case MOVE_REF -> set(references, a, get(references, b));
                case CONST -> set(numbers, a, c);
                case CONST_WIDE -> set(numbers, a, get(code, next++));
                case NULL -> set(references, a, null);
                case LINKED -> set(references, a, linked(body, frame, pc, c));

                case IADD -> set(numbers, a, (int) get(numbers, b) + (int) get(numbers, c));
                case ISUB -> set(numbers, a, (int) get(numbers, b) - (int) get(numbers, c));
                case IMUL -> set(numbers, a, (int) get(numbers, b) * (int) get(numbers, c));
                case IDIV -> set(numbers, a, (int) get(numbers, b) / (int) divisor(frame, pc, get(numbers, c)));
                case IREM -> set(numbers, a, (int) get(numbers, b) % (int) divisor(frame, pc, get(numbers, c)));
                case IAND -> set(numbers, a, (int) get(numbers, b) & (int) get(numbers, c));
                case IOR -> set(numbers, a, (int) get(numbers, b) | (int) get(numbers, c));
                case IXOR -> set(numbers, a, (int) get(numbers, b) ^ (int) get(numbers, c));
                case ISHL -> set(numbers, a, (int) get(numbers, b) << (int) get(numbers, c));
                case ISHR -> set(numbers, a, (int) get(numbers, b) >> (int) get(numbers, c));
                case IUSHR -> set(numbers, a, (int) get(numbers, b) >>> (int) get(numbers, c));
                case IADD_K -> set(numbers, a, (int) get(numbers, b) + (int) c);
                case ISUB_K -> set(numbers, a, (int) get(numbers, b) - (int) c);
                case IMUL_K -> set(numbers, a, (int) get(numbers, b) * (int) c);
                case IDIV_K -> set(numbers, a, (int) get(numbers, b) / (int) c);
                case IREM_K -> set(numbers, a, (int) get(numbers, b) % (int) c);
                case IAND_K -> set(numbers, a, (int) get(numbers, b) & (int) c);
                case IOR_K -> set(numbers, a, (int) get(numbers, b) | (int) c);
                case IXOR_K -> set(numbers, a, (int) get(numbers, b) ^ (int) c);
                case ISHL_K -> set(numbers, a, (int) get(numbers, b) << (int) c);
                case ISHR_K -> set(numbers, a, (int) get(numbers, b) >> (int) c);
                case IUSHR_K -> set(numbers, a, (int) get(numbers, b) >>> (int) c);
                case LADD -> set(numbers, a, get(numbers, b) + get(numbers, c));
                case LSUB -> set(numbers, a, get(numbers, b) - get(numbers, c));
                case LMUL -> set(numbers, a, get(numbers, b) * get(numbers, c));
                case LDIV -> set(numbers, a, get(numbers, b) / divisor(frame, pc, get(numbers, c)));
                case LREM -> set(numbers, a, get(numbers, b) % divisor(frame, pc, get(numbers, c)));
                case LAND -> set(numbers, a, get(numbers, b) & get(numbers, c));
                case LOR -> set(numbers, a, get(numbers, b) | get(numbers, c));
                case LXOR -> set(numbers, a, get(numbers, b) ^ get(numbers, c));
                case LSHL -> set(numbers, a, get(numbers, b) << get(numbers, c));
                case LSHR -> set(numbers, a, get(numbers, b) >> get(numbers, c));
                case LUSHR -> set(numbers, a, get(numbers, b) >>> get(numbers, c));
                case LADD_K -> set(numbers, a, get(numbers, b) + c);
                case LSUB_K -> set(numbers, a, get(numbers, b) - c);
                case LMUL_K -> set(numbers, a, get(numbers, b) * c);
                case LDIV_K -> set(numbers, a, get(numbers, b) / c);
                case LREM_K -> set(numbers, a, get(numbers, b) % c);
                case LAND_K -> set(numbers, a, get(numbers, b) & c);
                case LOR_K -> set(numbers, a, get(numbers, b) | c);
                case LXOR_K -> set(numbers, a, get(numbers, b) ^ c);
                case LSHL_K -> set(numbers, a, get(numbers, b) << c);
                case LSHR_K -> set(numbers, a, get(numbers, b) >> c);
                case LUSHR_K -> set(numbers, a, get(numbers, b) >>> c);
                case FADD -> setFloat(numbers, a, getFloat(numbers, b) + getFloat(numbers, c));
                case FSUB -> setFloat(numbers, a, getFloat(numbers, b) - getFloat(numbers, c));
                case FMUL -> setFloat(numbers, a, getFloat(numbers, b) * getFloat(numbers, c));
                case FDIV -> setFloat(numbers, a, getFloat(numbers, b) / getFloat(numbers, c));
                case FREM -> setFloat(numbers, a, getFloat(numbers, b) % getFloat(numbers, c));
                case DADD -> setDouble(numbers, a, getDouble(numbers, b) + getDouble(numbers, c));
                case DSUB -> setDouble(numbers, a, getDouble(numbers, b) - getDouble(numbers, c));
                case DMUL -> setDouble(numbers, a, getDouble(numbers, b) * getDouble(numbers, c));
                case DDIV -> setDouble(numbers, a, getDouble(numbers, b) / getDouble(numbers, c));
                case DREM -> setDouble(numbers, a, getDouble(numbers, b) % getDouble(numbers, c));

                case INEG -> set(numbers, a, -(int) get(numbers, b));
                case LNEG -> set(numbers, a, -get(numbers, b));
                case FNEG -> setFloat(numbers, a, -getFloat(numbers, b));
                case DNEG -> setDouble(numbers, a, -getDouble(numbers, b));
                case L2I -> set(numbers, a, (int) get(numbers, b));
                case L2F -> setFloat(numbers, a, get(numbers, b));
                case L2D -> setDouble(numbers, a, get(numbers, b));
                case F2I -> set(numbers, a, (int) getFloat(numbers, b));
                case F2L -> set(numbers, a, (long) getFloat(numbers, b));
                case F2D -> setDouble(numbers, a, getFloat(numbers, b));
                case D2I -> set(numbers, a, (int) getDouble(numbers, b));
                case D2L -> set(numbers, a, (long) getDouble(numbers, b));
                case D2F -> setFloat(numbers, a, (float) getDouble(numbers, b));
                case I2B -> set(numbers, a, (byte) get(numbers, b));
                case I2C -> set(numbers, a, (char) get(numbers, b));
                case I2S -> set(numbers, a, (short) get(numbers, b));
                case LCMP -> set(numbers, a, Long.compare(get(numbers, b), get(numbers, c)));
                case FCMPL -> set(numbers, a, compare(getFloat(numbers, b), getFloat(numbers, c), -1));
                case FCMPG -> set(numbers, a, compare(getFloat(numbers, b), getFloat(numbers, c), 1));
                case DCMPL -> set(numbers, a, compare(getDouble(numbers, b), getDouble(numbers, c), -1));
                case DCMPG -> set(numbers, a, compare(getDouble(numbers, b), getDouble(numbers, c), 1));

                case IF_EQ -> {
                    if (get(numbers, a) == get(numbers, b)) {
                        next = c;
                    }
                }
                case IF_NE -> {
                    if (get(numbers, a) != get(numbers, b)) {
                        next = c;
                    }
                }
                case IF_LT -> {
                    if (get(numbers, a) < get(numbers, b)) {
                        next = c;
                    }
                }
                case IF_GE -> {
                    if (get(numbers, a) >= get(numbers, b)) {
                        next = c;
                    }
                }
                case IF_GT -> {
                    if (get(numbers, a) > get(numbers, b)) {
                        next = c;
                    }
                }
                case IF_LE -> {
                    if (get(numbers, a) <= get(numbers, b)) {
                        next = c;
                    }
                }
                case IF_EQ_K -> {
                    if (get(numbers, a) == (short) b) {
                        next = c;
                    }
                }
                case IF_NE_K -> {
                    if (get(numbers, a) != (short) b) {
                        next = c;
                    }
                }
                case IF_LT_K -> {
                    if (get(numbers, a) < (short) b) {
                        next = c;
                    }
                }
                case IF_GE_K -> {
                    if (get(numbers, a) >= (short) b) {
                        next = c;
                    }
                }
                case IF_GT_K -> {
                    if (get(numbers, a) > (short) b) {
                        next = c;
                    }
                }
                case IF_LE_K -> {
                    if (get(numbers, a) <= (short) b) {
                        next = c;
                    }
                }
                case IF_SAME -> {
                    if (get(references, a) == get(references, b)) {
                        next = c;
                    }
                }
                case IF_NOT_SAME -> {
                    if (get(references, a) != get(references, b)) {
                        next = c;
                    }
                }
                case IF_NULL -> {
                    if (get(references, a) == null) {
                        next = c;
                    }
                }
                case IF_NOT_NULL -> {
                    if (get(references, a) != null) {
                        next = c;
                    }
                }
                case GOTO -> next = c;
                case TABLE_SWITCH -> {
                    long index = get(numbers, a) - (get(code, pc + 1) >> 32);
                    next = (int) get(code, pc + 1 + (index >= 0 && index < c ? index : c));
                }
                case LOOKUP_SWITCH -> next = SlowPaths.lookUp(code, (int) pc + 1, (int) c, (int) get(numbers, a));

                case RETURN -> {
                    set(frame.previous.numbers, result, get(numbers, a));
                    return;
                }
                case RETURN_REF -> {
                    set(frame.previous.references, result, get(references, a));
                    return;
                }
                case RETURN_VOID -> {
                    return;
                }
                case THROW -> UNSAFE.throwException((Throwable) operand(frame, pc, references, a));
                case MONITOR_ENTER -> Monitors.enter(operand(frame, pc, references, a));
                case MONITOR_EXIT -> Monitors.exit(operand(frame, pc, references, a));

                case ARRAY_LENGTH -> set(numbers, a, Intrinsics.arrayLength(object(frame, pc, references, b)));
                case LOAD_BYTE -> {
                    Object array = get(references, b);
                    set(numbers, a, UNSAFE.getByte(array, element(frame, pc, array, get(numbers, c), 0)));
                }
                case LOAD_CHAR -> {
                    Object array = get(references, b);
                    set(numbers, a, UNSAFE.getChar(array, element(frame, pc, array, get(numbers, c), 1)));
                }
                case LOAD_SHORT -> {
                    Object array = get(references, b);
                    set(numbers, a, UNSAFE.getShort(array, element(frame, pc, array, get(numbers, c), 1)));
                }
                case LOAD_INT -> {
                    Object array = get(references, b);
                    set(numbers, a, UNSAFE.getInt(array, element(frame, pc, array, get(numbers, c), 2)));
                }
                case LOAD_LONG -> {
                    Object array = get(references, b);
                    set(numbers, a, UNSAFE.getLong(array, element(frame, pc, array, get(numbers, c), 3)));
                }
                case LOAD_REF -> {
                    Object array = get(references, b);
                    set(references, a, UNSAFE.getReference(array, element(frame, pc, array, get(numbers, c), 2)));
                }
                case STORE_BYTE -> {
                    Object array = get(references, b);
                    long value = get(numbers, a) & (array instanceof boolean[] ? 1 : -1);
                    UNSAFE.putByte(array, element(frame, pc, array, get(numbers, c), 0), (byte) value);
                }
                case STORE_SHORT -> {
                    Object array = get(references, b);
                    long offset = element(frame, pc, array, get(numbers, c), 1);
                    UNSAFE.putShort(array, offset, (short) get(numbers, a));
                }
                case STORE_INT -> {
                    Object array = get(references, b);
                    long offset = element(frame, pc, array, get(numbers, c), 2);
                    UNSAFE.putInt(array, offset, (int) get(numbers, a));
                }
                case STORE_LONG -> {
                    Object array = get(references, b);
                    long offset = element(frame, pc, array, get(numbers, c), 3);
                    UNSAFE.putLong(array, offset, get(numbers, a));
                }
                case STORE_REF -> {
                    Object array = get(references, b);
                    long offset = element(frame, pc, array, get(numbers, c), 2);
                    if (array.getClass() != Object[].class) {
                        frame.pc = (int) pc;
                        TypeTests.checkStore(array, get(references, a));
                    }
                    UNSAFE.putReference(array, offset, get(references, a));
                }

                case FIELD -> {
                    if (SlowPaths.linkField(frame, (int) pc, word)) {
                        next = pc;
                    }
                }
                case GET_BYTE -> set(numbers, a, UNSAFE.getByte(object(frame, pc, references, b), c));
                case GET_CHAR -> set(numbers, a, UNSAFE.getChar(object(frame, pc, references, b), c));
                case GET_SHORT -> set(numbers, a, UNSAFE.getShort(object(frame, pc, references, b), c));
                case GET_INT -> set(numbers, a, UNSAFE.getInt(object(frame, pc, references, b), c));
                case GET_LONG -> set(numbers, a, UNSAFE.getLong(object(frame, pc, references, b), c));
                case GET_REF -> set(references, a, UNSAFE.getReference(object(frame, pc, references, b), c));
                case PUT_BOOLEAN -> UNSAFE.putByte(object(frame, pc, references, b), c, (byte) (get(numbers, a) & 1));
                case PUT_BYTE -> UNSAFE.putByte(object(frame, pc, references, b), c, (byte) get(numbers, a));
                case PUT_SHORT -> UNSAFE.putShort(object(frame, pc, references, b), c, (short) get(numbers, a));
                case PUT_INT -> UNSAFE.putInt(object(frame, pc, references, b), c, (int) get(numbers, a));
                case PUT_LONG -> UNSAFE.putLong(object(frame, pc, references, b), c, get(numbers, a));
                case PUT_REF -> UNSAFE.putReference(object(frame, pc, references, b), c, get(references, a));

                case CALL, CALL_ON -> {
                    frame.pc = (int) pc;
                    Routine routine = (Routine) linked(body, frame, pc, c);
                    if (((int) word & 0xff) == CALL_ON) {
                        object(frame, pc, references, ~get(code, pc + 1));
                    }
                    routine.invoke(frame, code, (int) pc);
                    next += b;
                }
                case NEW -> {
                    frame.pc = (int) pc;
                    set(references, a, Intrinsics.newInstance((Class<?>) linked(body, frame, pc, c)));
                }
                case NEW_ARRAY -> {
                    frame.pc = (int) pc;
                    Class<?> type = (Class<?>) linked(body, frame, pc, c);
                    set(references, a, ArrayAccess.allocate(type, (int) get(numbers, b)));
                }
                case CHECK_CAST -> {
                    Object object = get(references, b);
                    if (object != null && object.getClass() != get(body.links, c)) {
                        frame.pc = (int) pc;
                        TypeTests.checkCast(object, (Class<?>) linked(body, frame, pc, c));
                    }
                }
                case INSTANCE_OF -> {
                    Object object = get(references, b);
                    boolean is = object != null && TypeTests.isInstance(object, (Class<?>) linked(body, frame, pc, c));
                    set(numbers, a, is ? 1 : 0);
                }
                default -> throw new InternalError();
            }
        }
    }

    @ForceInline
    private static Object linked(Body body, Frame frame, long pc, long site) {
        Object link = get(body.links, site);
        return link != null ? link : SlowPaths.link(frame, (int) pc, (int) site);
    }

    /** Returns the object in a register, which must not be null. */
    @ForceInline
    private static Object object(Frame frame, long pc, Object[] references, long register) {
        Object object = get(references, register);
        if (object == null) {
            throw SlowPaths.nullPointer(frame, (int) pc);
        }
        return object;
    }

    /** Like {@link #object}, for an instruction that goes on to call or to throw. */
    @ForceInline
    private static Object operand(Frame frame, long pc, Object[] references, long register) {
        frame.pc = (int) pc;
        return object(frame, pc, references, register);
    }

    /** Returns the offset of an array's element, whose size is {@code 1 << shift}. */
    @ForceInline
    private static long element(Frame frame, long pc, Object array, long index, int shift) {
        if (array == null || index < 0 || index >= Intrinsics.arrayLength(array)) {
            throw SlowPaths.badElement(frame, (int) pc, array, (int) index);
        }
        return (shift == 3 ? 16 : 12) + (index << shift);
    }

    @ForceInline
    private static long divisor(Frame frame, long pc, long value) {
        frame.pc = (int) pc;
        return value;
    }

    @ForceInline
    private static int compare(double left, double right, int unordered) {
        return left < right ? -1 : left > right ? 1 : left == right ? 0 : unordered;
    }

    @ForceInline
    private static float getFloat(long[] numbers, long register) {
        return Float.intBitsToFloat((int) get(numbers, register));
    }

    @ForceInline
    private static void setFloat(long[] numbers, long register, float value) {
        set(numbers, register, Float.floatToRawIntBits(value));
    }

    @ForceInline
    private static double getDouble(long[] numbers, long register) {
        return UNSAFE.getDouble(numbers, 16 + (register << 3));
    }

    @ForceInline
    private static void setDouble(long[] numbers, long register, double value) {
        UNSAFE.putDouble(numbers, 16 + (register << 3), value);
    }
}
