package rimage.rt.invoke;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Objects;
import rimage.rt.annotate.Unfolded;
import rimage.rt.reflect.Classes;
import rimage.rt.reflect.TypedInvoker;
import rimage.rt.reflect.Values;

/** The kinds of {@link Step}. An {@code int} in them is the number of a slot. */
final class Steps {
    private Steps() {}

    static final class Load extends Step {
        final Object reference;
        private final long number;
        final int to;

        Load(Object reference, long number, int to) {
            this.reference = reference;
            this.number = number;
            this.to = to;
        }

        @Override
        @Unfolded
        protected void run(Object[] references, long[] numbers) {
            references[to] = reference;
            numbers[to] = number;
        }
    }

    static final class Move extends Step {
        private final int from, to;

        Move(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        @Unfolded
        protected void run(Object[] references, long[] numbers) {
            references[to] = references[from];
            numbers[to] = numbers[from];
        }
    }

    static final class Call extends Step {
        private final TypedInvoker invoker;
        private final long operands;
        private final int result;

        Call(TypedInvoker invoker, long operands, int result) {
            this.invoker = invoker;
            this.operands = operands;
            this.result = result;
        }

        @Override
        @Unfolded
        protected void run(Object[] references, long[] numbers) throws Throwable {
            invoker.step(references, numbers, operands, result);
        }
    }

    static final class Branch extends Step {
        private final int condition;
        private final Step then, otherwise;

        Branch(int condition, Step then, Step otherwise) {
            this.condition = condition;
            this.then = then;
            this.otherwise = otherwise;
        }

        @Override
        @Unfolded
        protected void run(Object[] references, long[] numbers) throws Throwable {
            if ((numbers[condition] & 1) != 0) {
                then.runAll(references, numbers);
            } else {
                otherwise.runAll(references, numbers);
            }
        }
    }

    /** Reads or writes a field of the object in a slot, which for a static field is its cell. */
    static final class FieldAccess extends Step {
        /** Null unless the field is static. */
        private final Class<?> owner;
        private final long offset;
        private final char kind;
        private final boolean isGetter, isVolatile;
        private final int holder, value;

        FieldAccess(Class<?> owner, long offset, char kind, boolean isGetter, boolean isVolatile, int holder,
                int value) {
            this.owner = owner;
            this.offset = offset;
            this.kind = kind;
            this.isGetter = isGetter;
            this.isVolatile = isVolatile;
            this.holder = holder;
            this.value = value;
        }

        @Override
        @Unfolded
        protected void run(Object[] references, long[] numbers) {
            if (owner != null) {
                Classes.initialize(owner);
            }
            Object base = Objects.requireNonNull(references[holder]);
            if (isGetter && kind == 'L') {
                references[value] = Values.readReference(base, offset);
            } else if (isGetter) {
                numbers[value] = Values.readBits(kind, base, offset);
            } else if (kind == 'L') {
                Values.writeReference(isVolatile, base, offset, references[value]);
            } else {
                Values.writeBits(kind, isVolatile, base, offset, numbers[value]);
            }
        }
    }

    /** Invokes the handle in the first operand on a frame of its own. */
    static final class Dynamic extends Step {
        private final int[] operands;
        private final int result;

        Dynamic(int[] operands, int result) {
            this.operands = operands;
            this.result = result;
        }

        @Override
        protected void run(Object[] references, long[] numbers) throws Throwable {
            Plan plan = Handles.basic((MethodHandle) references[operands[0]]);
            Object[] innerReferences = new Object[plan.size];
            long[] innerNumbers = new long[plan.size];
            for (int i = 1; i < operands.length; i++) {
                innerReferences[i - 1] = references[operands[i]];
                innerNumbers[i - 1] = numbers[operands[i]];
            }
            plan.first.runAll(innerReferences, innerNumbers);
            references[result] = innerReferences[plan.result];
            numbers[result] = innerNumbers[plan.result];
        }
    }

    /** Invokes a handle that takes only boxes. */
    static final class Boxed extends Step {
        private final MethodHandle handle;
        private final int[] operands;
        private final int result;

        Boxed(MethodHandle handle, int[] operands, int result) {
            this.handle = handle;
            this.operands = operands;
            this.result = result;
        }

        @Override
        protected void run(Object[] references, long[] numbers) throws Throwable {
            MethodType type = handle.type();
            Object[] arguments = new Object[operands.length];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = Plan.box(type.parameterType(i), references, numbers, operands[i]);
            }
            Plan.unbox(Handles.applyBoxed(handle, arguments), type.returnType(), references, numbers, result);
        }
    }
}
