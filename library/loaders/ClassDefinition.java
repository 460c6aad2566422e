package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import com.oracle.svm.core.annotate.TargetElement;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import rimage.rt.Unsupported;
import rimage.rt.annotate.ClosedWorldOnly;
import rimage.rt.annotate.DontInline;

/**
 * Substitutions for the JDK's operations that define a class. A closed image rejects them or does without it.
 */
final class ClassDefinition {
    private ClassDefinition() {}

    static Error refusal(String name) {
        return Unsupported.inClosedImage(name == null
                ? "Defining a class at run time" : "Defining the class " + name + " at run time");
    }

    @TargetClass(java.net.URLClassLoader.class)
    static final class Target_URLClassLoader {
        @Alias
        native URL findResource(String name);

        /** Fails at once. The original would read the class and check its signers before it came to define it. */
        @Substitute
        @ClosedWorldOnly
        Class<?> findClass(String name) throws ClassNotFoundException {
            if (findResource(name.replace('.', '/') + ".class") == null) {
                throw new ClassNotFoundException(name);
            }
            throw refusal(name);
        }
    }

    @TargetClass(MethodHandles.Lookup.class)
    static final class Target_Lookup {
        @Substitute
        @ClosedWorldOnly
        Class<?> defineClass(byte[] bytes) {
            throw refusal(null);
        }

        @Substitute
        @ClosedWorldOnly
        Target_Lookup defineHiddenClass(byte[] bytes, boolean initialize, MethodHandles.Lookup.ClassOption[] options) {
            throw refusal(null);
        }

        @Substitute
        @ClosedWorldOnly
        Target_Lookup defineHiddenClassWithClassData(byte[] bytes, Object data, boolean initialize,
                MethodHandles.Lookup.ClassOption[] options) {
            throw refusal(null);
        }
    }

    @TargetClass(className = "java.lang.invoke.InnerClassLambdaMetafactory")
    static final class Target_InnerClassLambdaMetafactory {
        @Substitute
        @ClosedWorldOnly
        @DontInline
        @TargetElement(name = "<clinit>")
        private static void initialize() {
            throw Unsupported.inClosedImage("Defining a class at run time with LambdaMetafactory");
        }
    }

    @TargetClass(java.lang.invoke.MethodHandleProxies.class)
    static final class Target_MethodHandleProxies {
        @Substitute
        @ClosedWorldOnly
        static <T> T asInterfaceInstance(Class<T> type, MethodHandle target) {
            throw Unsupported.inClosedImage("Defining a class at run time with MethodHandleProxies");
        }
    }

    /**
     * The original defines a trampoline class, through which JMX and JavaBeans call so as not to lend their own access
     * rights.
     */
    @TargetClass(className = "sun.reflect.misc.MethodUtil")
    static final class Target_MethodUtil {
        @Substitute
        @TargetElement(name = "<clinit>")
        private static void initialize() {}

        @Substitute
        static Object invoke(Method method, Object receiver, Object[] arguments) throws ReflectiveOperationException {
            return Trampoline.invoke(method, receiver, arguments);
        }
    }

    /** The caller of the reflective call. It has access only to the program's public members. */
    private static final class Trampoline {
        static Object invoke(Method method, Object receiver, Object[] arguments) throws ReflectiveOperationException {
            Class<?> owner = method.getDeclaringClass();
            if (owner == Method.class || owner.getName().startsWith("java.lang.invoke.")) {
                throw new InvocationTargetException(new UnsupportedOperationException("invocation not supported"));
            }
            return method.invoke(receiver, arguments);
        }
    }
}
