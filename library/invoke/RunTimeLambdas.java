package rimage.rt.invoke;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.WrongMethodTypeException;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import rimage.rt.NativeMemory;
import rimage.rt.Unsupported;
import rimage.rt.annotate.ClosedWorldOnly;

/**
 * Supports direct calls of {@code LambdaMetafactory} at run time. An image cannot define classes, so each common
 * functional interface has a precompiled implementation that calls a method handle.
 */
final class RunTimeLambdas {
    private RunTimeLambdas() {}

    /** The handle takes one array, which holds the captured values and then the arguments. */
    private record Body(MethodHandle handle, Object[] captured) {
        Object call(Object... arguments) {
            Object[] all = Arrays.copyOf(captured, captured.length + arguments.length);
            System.arraycopy(arguments, 0, all, captured.length, arguments.length);
            try {
                return (Object) handle.invokeExact(all);
            } catch (Throwable thrown) {
                NativeMemory.UNSAFE.throwException(thrown);
                return null;
            }
        }
    }

    static Object make(Class<?> kind, MethodHandle handle, Object[] captured) {
        Body body = new Body(handle, captured);
        return switch (kind.getName()) {
            case "java.lang.Runnable" -> (Runnable) () -> body.call();
            case "java.security.PrivilegedAction" -> (PrivilegedAction<Object>) () -> body.call();
            case "java.util.Comparator" -> (Comparator<Object>) (a, b) -> (int) body.call(a, b);
            case "java.util.concurrent.Callable" -> (Callable<Object>) () -> body.call();
            case "java.util.function.BiConsumer" -> (BiConsumer<Object, Object>) (a, b) -> body.call(a, b);
            case "java.util.function.BiFunction" -> (BiFunction<Object, Object, Object>) (a, b) -> body.call(a, b);
            case "java.util.function.BinaryOperator" -> (BinaryOperator<Object>) (a, b) -> body.call(a, b);
            case "java.util.function.BiPredicate" -> (BiPredicate<Object, Object>) (a, b) -> (boolean) body.call(a, b);
            case "java.util.function.Consumer" -> (Consumer<Object>) a -> body.call(a);
            case "java.util.function.Function" -> (Function<Object, Object>) a -> body.call(a);
            case "java.util.function.ObjDoubleConsumer" -> (ObjDoubleConsumer<Object>) (a, b) -> body.call(a, b);
            case "java.util.function.ObjIntConsumer" -> (ObjIntConsumer<Object>) (a, b) -> body.call(a, b);
            case "java.util.function.ObjLongConsumer" -> (ObjLongConsumer<Object>) (a, b) -> body.call(a, b);
            case "java.util.function.Predicate" -> (Predicate<Object>) a -> (boolean) body.call(a);
            case "java.util.function.Supplier" -> (Supplier<Object>) () -> body.call();
            case "java.util.function.ToDoubleFunction" -> (ToDoubleFunction<Object>) a -> (double) body.call(a);
            case "java.util.function.ToIntFunction" -> (ToIntFunction<Object>) a -> (int) body.call(a);
            case "java.util.function.ToLongFunction" -> (ToLongFunction<Object>) a -> (long) body.call(a);
            case "java.util.function.UnaryOperator" -> (UnaryOperator<Object>) a -> body.call(a);
            default -> throw Unsupported.inClosedImage("Defining a class at run time with LambdaMetafactory, for "
                    + kind.getName() + ",");
        };
    }

    static MethodHandle maker() {
        try {
            MethodType type = MethodType.methodType(Object.class, Class.class, MethodHandle.class, Object[].class);
            return MethodHandles.lookup().findStatic(RunTimeLambdas.class, "make", type);
        } catch (ReflectiveOperationException impossible) {
            throw new InternalError(impossible);
        }
    }

    @TargetClass(LambdaMetafactory.class)
    static final class Target_LambdaMetafactory {
        @Substitute
        @ClosedWorldOnly
        static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory, MethodType erased,
                MethodHandle implementation, MethodType dynamic) throws LambdaConversionException {
            if (!caller.hasFullPrivilegeAccess()) {
                throw new LambdaConversionException("Invalid caller: " + caller.lookupClass().getName());
            }
            MethodType whole = dynamic.insertParameterTypes(0, factory.parameterList());
            MethodHandle handle;
            try {
                caller.revealDirect(implementation);
                handle = implementation.asFixedArity().asType(whole);
            } catch (IllegalArgumentException | WrongMethodTypeException unfit) {
                throw new LambdaConversionException(unfit.getMessage());
            }
            handle = handle.asType(whole.generic()).asSpreader(Object[].class, whole.parameterCount());
            // Making one instance rejects an unsupported interface now, rather than at the first capture.
            Object plain = make(factory.returnType(), handle, new Object[0]);
            return new ConstantCallSite(factory.parameterCount() == 0
                    ? MethodHandles.constant(factory.returnType(), plain)
                    : MethodHandles.insertArguments(maker(), 0, factory.returnType(), handle)
                            .asCollector(Object[].class, factory.parameterCount()).asType(factory));
        }
    }
}
