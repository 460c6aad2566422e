package rimage.rt.foreign;

import java.util.IdentityHashMap;
import java.util.Map;
import rimage.rt.Kinds;
import rimage.rt.reflect.NativeMember;

/** JNI's functions for methods and fields. A {@code jmethodID} or {@code jfieldID} is one more than an index. */
final class JniMembers {
    /**
     * The first function of each family. Each call has three forms: variadic, with a {@code va_list}, and with an
     * array.
     */
    private static final int NEW_OBJECT = 28;
    private static final int GET_METHOD_ID = 33;
    private static final int CALL = 34;
    private static final int CALL_NONVIRTUAL = 64;
    private static final int GET_FIELD_ID = 94;
    private static final int FIELDS = 95;
    private static final int GET_STATIC_METHOD_ID = 113;
    private static final int CALL_STATIC = 114;
    private static final int GET_STATIC_FIELD_ID = 144;
    private static final int STATIC_FIELDS = 145;
    private static final int END = 163;
    /**
     * The order of a family's functions. The field families lack {@code V}, and list the getters and then the setters.
     */
    private static final String KINDS = "LZBCSIJFDV";
    private static final int FIELD_KINDS = 9;

    private static final Slots KNOWN = new Slots();
    private static final Map<Object, Integer> INDICES = new IdentityHashMap<>();

    /** A member that has an ID. For a method, {@code kinds} are those of its parameters and result. */
    private record Known(NativeMember member, String kinds) {}

    private JniMembers() {}

    static boolean covers(int number) {
        return number >= 7 && number <= 9 || number == 12 || number >= NEW_OBJECT && number < NEW_OBJECT + 3
                || number >= GET_METHOD_ID && number < END;
    }

    private static synchronized long identify(NativeMember member) {
        Integer index = INDICES.get(member.identity());
        if (index == null) {
            index = KNOWN.add(
                    new Known(member, member.descriptor.startsWith("(") ? Kinds.ofMethod(member.descriptor) : null));
            INDICES.put(member.identity(), index);
        }
        return index + 1;
    }

    private static Known known(long id) {
        return (Known) KNOWN.get((int) id - 1);
    }

    private static NativeMember find(Class<?> owner, String name, String descriptor, boolean isMethod,
            boolean isStatic) {
        NativeMember found = isMethod == descriptor.startsWith("(")
                ? NativeMember.find(owner, name, descriptor, isStatic) : null;
        if (found == null) {
            String what = owner.getName() + "." + name;
            throw isMethod ? new NoSuchMethodError(what + descriptor) : new NoSuchFieldError(what + " " + descriptor);
        }
        return found;
    }

    static Throwable newThrowable(Class<?> type, String message) throws Throwable {
        NativeMember constructor = find(type, "<init>", message == null ? "()V" : "(Ljava/lang/String;)V", true, false);
        return (Throwable) constructor.construct(type, message == null ? new Object[0] : new Object[] {message});
    }

    static long run(JniThread thread, long call, int number) throws Throwable {
        Object subject = thread.get(Jni.argument(call, 1));
        long second = Jni.argument(call, 2);
        switch (number) {
            case 7, 8: // FromReflectedMethod, FromReflectedField
                return identify(NativeMember.of(subject));
            case 9, 12: // ToReflectedMethod, ToReflectedField
                return thread.local(known(second).member.reflected());
            case GET_METHOD_ID, GET_STATIC_METHOD_ID, GET_FIELD_ID, GET_STATIC_FIELD_ID:
                return identify(
                        find((Class<?>) subject, Texts.readModified(second), Texts.readModified(Jni.argument(call, 3)),
                        number == GET_METHOD_ID || number == GET_STATIC_METHOD_ID, number >= GET_STATIC_METHOD_ID));
            default:
        }
        if (number < STATIC_FIELDS && (number < FIELDS || number >= CALL_STATIC)) {
            return invoke(thread, subject, call, number);
        }
        int index = number - (number < STATIC_FIELDS ? FIELDS : STATIC_FIELDS);
        char kind = KINDS.charAt(index % FIELD_KINDS);
        if (index < FIELD_KINDS) {
            return thread.toC(known(second).member.get(subject), kind);
        }
        known(second).member.set(subject, thread.toJava(after(call, 3).next(kind), kind));
        return 0;
    }

    private static Cursor after(long call, int pointers) {
        Cursor cursor = Cursor.of(call);
        for (int i = 0; i < pointers; i++) {
            cursor.next('L');
        }
        return cursor;
    }

    private static long invoke(JniThread thread, Object subject, long call, int number) throws Throwable {
        int family = number >= CALL_STATIC ? CALL_STATIC : number >= CALL_NONVIRTUAL ? CALL_NONVIRTUAL
                : number >= CALL ? CALL : NEW_OBJECT;
        int named = family == CALL_NONVIRTUAL ? 4 : 3;
        Known method = known(Jni.argument(call, named - 1));
        Cursor cursor = switch ((number - family) % 3) {
            case 0 -> after(call, named).variadic();
            case 1 -> Cursor.ofList(Jni.argument(call, named));
            default -> Cursor.ofArray(Jni.argument(call, named));
        };
        Object[] arguments = new Object[method.kinds.length() - 1];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = thread.toJava(cursor.next(method.kinds.charAt(i)), method.kinds.charAt(i));
        }
        if (family == NEW_OBJECT) {
            return thread.local(method.member.construct((Class<?>) subject, arguments));
        }
        Object result = family == CALL_NONVIRTUAL
                ? method.member.invokeSpecial(subject, arguments) : method.member.invoke(subject, arguments);
        return KINDS.charAt((number - family) / 3) == 'V'
                ? 0 : thread.toC(result, method.kinds.charAt(arguments.length));
    }
}
