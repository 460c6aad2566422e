package rimage.rt.reflect;

import java.lang.reflect.Modifier;
import jdk.internal.reflect.FieldAccessor;
import rimage.rt.Kinds;
import rimage.rt.annotate.ForceInline;

/** Implements the getters and setters of {@code Field}, with HotSpot's error messages. */
record FieldAccess(Member member, char kind, boolean isReadOnly) implements FieldAccessor {
    private Object base(Object holder) {
        if (member.isStatic()) {
            Object cell = member.cell();
            Classes.initialize(member.owner);
            return cell;
        }
        if (!member.owner.isAssignableFrom(holder.getClass())) {
            throw new IllegalArgumentException(message("get", " on " + holder.getClass().getName()));
        }
        return holder;
    }

    private String message(String verb, String rest) {
        String modifiers = (member.isStatic() ? " static" : "") + (Modifier.isFinal(member.modifiers) ? " final" : "");
        return "Can not " + verb + modifiers + " " + member.type.getName() + " field " + qualifiedName() + rest;
    }

    private String qualifiedName() {
        return member.owner.getName() + "." + member.name;
    }

    @Override
    public Object get(Object holder) {
        return kind == 'L' ? Values.readReference(base(holder), member.offset())
                : Kinds.box(Values.readBits(kind, base(holder), member.offset()), kind);
    }

    @ForceInline
    private long getBits(Object holder, char wanted, Class<?> type) {
        return kind == wanted
                ? Values.readBits(wanted, base(holder), member.offset()) : Kinds.unbox(getAs(holder, type));
    }

    /** Returns false if the value needs a conversion, or is refused. */
    @ForceInline
    private boolean setBits(Object holder, char given, long bits) {
        if (kind == given && !isReadOnly) {
            Values.writeBits(given, member.isVolatile(), base(holder), member.offset(), bits);
        }
        return kind == given && !isReadOnly;
    }

    private Object getAs(Object holder, Class<?> type) {
        Object value = get(holder);
        if (!member.type.isPrimitive() || !Values.fits(value, type)) {
            throw new IllegalArgumentException("Attempt to get " + member.type.getName() + " field \"" + qualifiedName()
                    + "\" with illegal data type conversion to " + type.getName());
        }
        return Values.widen(value, type);
    }

    @Override
    public void set(Object holder, Object value) throws IllegalAccessException {
        setFrom(holder, value, null);
    }

    /** {@code primitive} is the type that the value had before it was boxed, if any. */
    private void setFrom(Object holder, Object value, Class<?> primitive) throws IllegalAccessException {
        Object base = base(holder);
        if (isReadOnly || !Values.fits(value, member.type) || primitive != null && !member.type.isPrimitive()) {
            String shown = primitive != null ? "(" + primitive.getName() + ")" + value
                    : value == null ? "null value" : value.getClass().getName();
            if (isReadOnly) {
                throw new IllegalAccessException(message("set", " to " + shown));
            }
            throw new IllegalArgumentException(message("set", " to " + shown));
        }
        Values.write(member.isVolatile(), base, member.offset(), member.type, Values.widen(value, member.type));
    }

    @Override
    public boolean getBoolean(Object holder) {
        return getBits(holder, 'Z', boolean.class) != 0;
    }

    @Override
    public void setBoolean(Object holder, boolean value) throws IllegalAccessException {
        if (!setBits(holder, 'Z', value ? 1 : 0)) {
            setFrom(holder, value, boolean.class);
        }
    }

    @Override
    public byte getByte(Object holder) {
        return (byte) getBits(holder, 'B', byte.class);
    }

    @Override
    public void setByte(Object holder, byte value) throws IllegalAccessException {
        if (!setBits(holder, 'B', value)) {
            setFrom(holder, value, byte.class);
        }
    }

    @Override
    public char getChar(Object holder) {
        return (char) getBits(holder, 'C', char.class);
    }

    @Override
    public void setChar(Object holder, char value) throws IllegalAccessException {
        if (!setBits(holder, 'C', value)) {
            setFrom(holder, value, char.class);
        }
    }

    @Override
    public short getShort(Object holder) {
        return (short) getBits(holder, 'S', short.class);
    }

    @Override
    public void setShort(Object holder, short value) throws IllegalAccessException {
        if (!setBits(holder, 'S', value)) {
            setFrom(holder, value, short.class);
        }
    }

    @Override
    public int getInt(Object holder) {
        return (int) getBits(holder, 'I', int.class);
    }

    @Override
    public void setInt(Object holder, int value) throws IllegalAccessException {
        if (!setBits(holder, 'I', value)) {
            setFrom(holder, value, int.class);
        }
    }

    @Override
    public long getLong(Object holder) {
        return getBits(holder, 'J', long.class);
    }

    @Override
    public void setLong(Object holder, long value) throws IllegalAccessException {
        if (!setBits(holder, 'J', value)) {
            setFrom(holder, value, long.class);
        }
    }

    @Override
    public float getFloat(Object holder) {
        return Float.intBitsToFloat((int) getBits(holder, 'F', float.class));
    }

    @Override
    public void setFloat(Object holder, float value) throws IllegalAccessException {
        if (!setBits(holder, 'F', Float.floatToRawIntBits(value))) {
            setFrom(holder, value, float.class);
        }
    }

    @Override
    public double getDouble(Object holder) {
        return Double.longBitsToDouble(getBits(holder, 'D', double.class));
    }

    @Override
    public void setDouble(Object holder, double value) throws IllegalAccessException {
        if (!setBits(holder, 'D', Double.doubleToRawLongBits(value))) {
            setFrom(holder, value, double.class);
        }
    }
}
