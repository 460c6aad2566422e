package rimage.rt.open;

import java.util.function.Supplier;
import rimage.rt.Intrinsics;
import rimage.rt.reflect.Invoker;

/** Lets reflection and method handles call any method of an open image. */
public final class Invokers {
    private Invokers() {}

    /** A special invoker runs this very method or constructor on its receiver. */
    public static Invoker of(LoadedMethod method, boolean isSpecial) {
        return new OfMethod(method, isSpecial ? method.direct : method.dispatched(),
                !isSpecial && method.name.equals("<init>"));
    }

    /** Calls the constructor without parameters of one of the JDK's classes. */
    public static Object construct(String className) {
        LoadedMethod constructor = LoadedClass.of(Namespace.require(ClassLoader.getPlatformClassLoader(), className))
                .method("<init>", "()V");
        return new OfMethod(constructor, constructor.direct, true).invoke(null, null);
    }

    /** Calls an enum's {@code values}, or gives null if it has no such method. */
    public static Supplier<Object[]> enumValues(LoadedClass loaded) {
        LoadedMethod values = loaded.method("values", "()[L" + loaded.header.name + ";");
        return values == null || !values.isStatic()
                ? null : () -> (Object[]) new OfMethod(values, values.direct, false).invoke(null, null);
    }

    private static final class OfMethod extends Invoker {
        private final LoadedMethod method;
        private final Routine target;
        private final boolean constructs;

        OfMethod(LoadedMethod method, Routine target, boolean constructs) {
            this.method = method;
            this.target = target;
            this.constructs = constructs;
        }

        @Override
        public Object invoke(Object receiver, Object[] arguments) {
            Class<?> owner = method.owner.type;
            if (constructs || method.isStatic()) {
                Initialization.ensure(owner);
            } else {
                TypeTests.checkCast(java.util.Objects.requireNonNull(receiver), owner);
            }
            Object self = constructs ? Intrinsics.newInstance(owner) : receiver;
            Object result = Links.callBoxed(target, method, self, arguments);
            return constructs ? self : result;
        }
    }
}
