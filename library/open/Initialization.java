package rimage.rt.open;

import static rimage.rt.NativeMemory.UNSAFE;

import java.lang.reflect.Modifier;
import rimage.rt.ClassInitialization;
import rimage.rt.lang.Target_Class;

/** Initializes any class of an open image (JVMS 5.5), by the protocol that compiled code follows. */
public final class Initialization {
    private Initialization() {}

    public static void ensure(Class<?> type) {
        if (Target_Class.of(type).initialized || type.isArray() || type.isPrimitive()) {
            return;
        }
        LoadedClass loaded = LoadedClass.of(type);
        if (!loaded.isTrusted && TypeTests.isDefined(type)) {
            loaded.link();
        }
        if (!ClassInitialization.begin(type)) {
            return;
        }
        try {
            if (type.getSuperclass() != null) {
                ensure(type.getSuperclass());
                ensureInterfacesWithDefaults(type);
            }
            LoadedMethod initializer = loaded.method("<clinit>", "()V");
            if (initializer != null) {
                Links.callBoxed(initializer.direct, initializer, null, null);
            }
        } catch (Throwable failure) {
            UNSAFE.throwException(ClassInitialization.fail(type, failure));
        }
        ClassInitialization.finish(type);
    }

    private static void ensureInterfacesWithDefaults(Class<?> type) {
        for (Class<?> parent : type.getInterfaces()) {
            ensureInterfacesWithDefaults(parent);
            if (!Target_Class.of(parent).initialized) {
                for (LoadedMethod method : LoadedClass.of(parent).methods) {
                    if (!method.has(Modifier.STATIC | Modifier.ABSTRACT)) {
                        ensure(parent);
                        break;
                    }
                }
            }
        }
    }
}
