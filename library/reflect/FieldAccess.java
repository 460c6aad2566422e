package rimage.rt.reflect;

import java.lang.reflect.Modifier;
import jdk.internal.reflect.FieldAccessor;

/** Implements the getters and setters of {@code Field}, with HotSpot's error messages. */
record FieldAccess(Member member, boolean isReadOnly) implements FieldAccessor {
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
        return Values.read(base(holder), member.offset(), member.type);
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
        Values.write(base, member.offset(), member.type, Values.widen(value, member.type));
    }

    @Override
    public boolean getBoolean(Object holder) {
        return (Boolean) getAs(holder, boolean.class);
    }

    @Override
    public void setBoolean(Object holder, boolean value) throws IllegalAccessException {
        setFrom(holder, value, boolean.class);
    }

    @Override
    public byte getByte(Object holder) {
        return (Byte) getAs(holder, byte.class);
    }

    @Override
    public void setByte(Object holder, byte value) throws IllegalAccessException {
        setFrom(holder, value, byte.class);
    }

    @Override
    public char getChar(Object holder) {
        return (Character) getAs(holder, char.class);
    }

    @Override
    public void setChar(Object holder, char value) throws IllegalAccessException {
        setFrom(holder, value, char.class);
    }

    @Override
    public short getShort(Object holder) {
        return (Short) getAs(holder, short.class);
    }

    @Override
    public void setShort(Object holder, short value) throws IllegalAccessException {
        setFrom(holder, value, short.class);
    }

    @Override
    public int getInt(Object holder) {
        return (Integer) getAs(holder, int.class);
    }

    @Override
    public void setInt(Object holder, int value) throws IllegalAccessException {
        setFrom(holder, value, int.class);
    }

    @Override
    public long getLong(Object holder) {
        return (Long) getAs(holder, long.class);
    }

    @Override
    public void setLong(Object holder, long value) throws IllegalAccessException {
        setFrom(holder, value, long.class);
    }

    @Override
    public float getFloat(Object holder) {
        return (Float) getAs(holder, float.class);
    }

    @Override
    public void setFloat(Object holder, float value) throws IllegalAccessException {
        setFrom(holder, value, float.class);
    }

    @Override
    public double getDouble(Object holder) {
        return (Double) getAs(holder, double.class);
    }

    @Override
    public void setDouble(Object holder, double value) throws IllegalAccessException {
        setFrom(holder, value, double.class);
    }
}
