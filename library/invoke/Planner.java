package rimage.rt.invoke;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import rimage.rt.Kinds;
import rimage.rt.invoke.Handles.Target_Accessor;
import rimage.rt.invoke.Handles.Target_DirectMethodHandle;
import rimage.rt.invoke.Handles.Target_LambdaForm;
import rimage.rt.invoke.Handles.Target_MethodHandle;
import rimage.rt.invoke.Handles.Target_Name;
import rimage.rt.invoke.Handles.Target_Special;
import rimage.rt.invoke.Handles.Target_StaticAccessor;
import rimage.rt.reflect.Member;
import rimage.rt.reflect.TypedInvoker;

/**
 * Makes a {@link Plan} by abstract interpretation of a handle's {@code LambdaForm}. The values that are bound to a
 * handle are known, so an adapter that only rearranges arguments leaves no step.
 */
final class Planner {
    /** After so many forms, further handles run their own plans. Shared parts could otherwise multiply. */
    private static final int MAX_FORMS = 48;
    private static final int KNOWN = -1;

    /** A slot, or else a known value. With {@code otherwise}, the slot is a condition that chooses between handles. */
    private static final class Value {
        final int slot;
        final Object known;
        final MethodHandle otherwise;

        Value(int slot, Object known, MethodHandle otherwise) {
            this.slot = slot;
            this.known = known;
            this.otherwise = otherwise;
        }

        static Value in(int slot) {
            return new Value(slot, null, null);
        }

        static Value of(Object known) {
            return new Value(KNOWN, known, null);
        }
    }

    private Step first, last;
    private int slots, forms;

    private Planner() {}

    static Plan plan(MethodHandle handle) {
        Planner planner = new Planner();
        Value[] arguments = new Value[handle.type().parameterCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = Value.in(planner.slots++);
        }
        int result = planner.slotOf(planner.call(handle, arguments), handle.type().returnType());
        if (planner.first == null) {
            planner.add(new Steps.Move(result, result));
        }
        return new Plan(invokerOf(Handles.undelegated(handle)), planner.finish(), planner.slots, arguments.length,
                result);
    }

    private static TypedInvoker invokerOf(Object handle) {
        return handle instanceof Target_DirectMethodHandle direct && direct.member.member != null
                ? direct.member.member.typedInvoker(handle instanceof Target_Special) : null;
    }

    private void add(Step step) {
        if (first == null) {
            first = step;
        } else {
            last.next = step;
        }
        last = step;
    }

    /** Ends the list of steps, which is not empty, and starts another. */
    private Step finish() {
        Step all = first;
        last.next = Step.END;
        first = null;
        return all;
    }

    private int slotOf(Value value, Class<?> type) {
        if (value.slot != KNOWN) {
            return value.slot;
        } else if (type != void.class) {
            boolean isNumber = type.isPrimitive();
            add(new Steps.Load(isNumber ? null : value.known, isNumber ? Kinds.unbox(value.known) : 0, slots));
        }
        return slots++;
    }

    private int[] slotsOf(Value[] values, MethodType type) {
        int[] all = new int[values.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = slotOf(values[i], type.parameterType(i));
        }
        return all;
    }

    private Value call(MethodHandle outer, Value[] arguments) {
        MethodHandle handle = Handles.undelegated(outer);
        if ((Object) handle instanceof Species.Getter getter && arguments[0].slot == KNOWN) {
            return Value.of(getter.apply(new Object[] {arguments[0].known}));
        } else if ((Object) handle instanceof Target_DirectMethodHandle direct) {
            Member member = direct.member.member;
            if (member == null) {
                return invokeBasic(handle.type(), arguments);
            } else if (member.kind == Member.FIELD) {
                return access(handle, direct.member, arguments);
            } else if (direct.member.name.equals("selectAlternative") && member.owner.getClassLoader() == null
                    && arguments[1].slot == KNOWN && arguments[2].slot == KNOWN) {
                int condition = slotOf(arguments[0], boolean.class);
                return new Value(condition, arguments[1].known, (MethodHandle) arguments[2].known);
            }
        } else if (!((Object) handle instanceof Handles.Primitive)) {
            return interpret(handle, arguments);
        }
        int[] operands = slotsOf(arguments, handle.type());
        add(leaf(handle, operands, slots));
        return Value.in(slots++);
    }

    private static Step leaf(MethodHandle handle, int[] operands, int result) {
        TypedInvoker invoker = invokerOf(handle);
        if (invoker != null && operands.length <= TypedInvoker.MAX_OPERANDS && result <= 1 << Byte.SIZE) {
            long packed = 0;
            for (int i = 0; i < operands.length; i++) {
                packed |= (long) operands[i] << Byte.SIZE * i;
            }
            return new Steps.Call(invoker, packed, result);
        }
        Step boxed = new Steps.Boxed(handle, operands, result);
        return (Object) handle instanceof Handles.Primitive primitive ? primitive.step(operands, result, boxed) : boxed;
    }

    private Value interpret(MethodHandle handle, Value[] arguments) {
        forms++;
        Target_LambdaForm form = Target_MethodHandle.of(handle).form;
        Value[] values = new Value[form.names.length];
        values[0] = Value.of(handle);
        System.arraycopy(arguments, 0, values, 1, arguments.length);
        for (int i = form.arity; i < values.length; i++) {
            Object[] named = form.names[i].arguments;
            Value[] operands = new Value[named.length];
            for (int j = 0; j < named.length; j++) {
                operands[j] = named[j] instanceof Target_Name name ? values[name.index] : Value.of(named[j]);
            }
            values[i] = call(form.names[i].function.resolvedHandle(), operands);
        }
        return form.result < 0 ? Value.of(null) : values[form.result];
    }

    /** The first argument is the handle to call. */
    private Value invokeBasic(MethodType type, Value[] arguments) {
        Value callee = arguments[0];
        if (callee.otherwise != null) {
            int result = slots++;
            Step firstBefore = first;
            Step lastBefore = last;
            first = null;
            Step then = side(type, callee.known, arguments, result);
            Step otherwise = side(type, callee.otherwise, arguments, result);
            first = firstBefore;
            last = lastBefore;
            add(new Steps.Branch(callee.slot, then, otherwise));
            return Value.in(result);
        } else if (callee.known != null && forms < MAX_FORMS) {
            return call((MethodHandle) callee.known, Arrays.copyOfRange(arguments, 1, arguments.length));
        }
        add(new Steps.Dynamic(slotsOf(arguments, type), slots));
        return Value.in(slots++);
    }

    private Step side(MethodType type, Object callee, Value[] arguments, int result) {
        Value[] all = arguments.clone();
        all[0] = Value.of(callee);
        add(new Steps.Move(slotOf(invokeBasic(type, all), type.returnType()), result));
        return finish();
    }

    private Value access(MethodHandle handle, MemberNames.Target_MemberName field, Value[] arguments) {
        int[] operands = slotsOf(arguments, handle.type());
        Class<?> owner = null;
        int holder;
        long offset;
        if ((Object) handle instanceof Target_StaticAccessor accessor) {
            owner = field.clazz;
            holder = slotOf(Value.of(accessor.staticBase), Object.class);
            offset = accessor.staticOffset;
        } else {
            holder = operands[0];
            offset = ((Target_Accessor) (Object) handle).fieldOffset;
        }
        int value = field.isGetter() ? slots++ : operands[operands.length - 1];
        add(new Steps.FieldAccess(owner, offset, Kinds.of(field.getFieldType()), field.isGetter(),
                Modifier.isVolatile(field.flags), holder, value));
        return Value.in(value);
    }
}
