// The package, module and loader of proxy classes, which frameworks read to tell a proxy from a program's class.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.TreeSet;
import java.util.function.Supplier;

public class ProxyHomes {
    public interface Open {}

    protected interface Inherited {}

    interface Closed {}

    @Retention(RetentionPolicy.RUNTIME)
    public @interface Mark {}

    @Mark
    @Deprecated
    static class Marked {}

    static final InvocationHandler NOTHING = (self, method, values) -> null;

    static void show(ClassLoader loader, Supplier<Object> maker) {
        String text;
        try {
            Class<?> type = maker.get().getClass();
            Module module = type.getModule();
            text = type.getName() + " " + Modifier.toString(type.getModifiers()) + " " + type.getPackage() + " in " + module.getName()
                    + " layer=" + module.getLayer() + " exported=" + module.isExported(type.getPackageName())
                    + " open=" + module.isOpen(type.getPackageName()) + " loader=" + (type.getClassLoader() == loader)
                    + " " + (module.getClassLoader() == loader) + " source=" + type.getProtectionDomain().getCodeSource();
            if (module.isNamed()) {
                text += " " + new TreeSet<>(module.getPackages()) + module.getDescriptor().modifiers() + module.getDescriptor().requires()
                        + " " + type.getPackageName().equals(module.getName()) + module.canRead(type.getInterfaces()[0].getModule());
            }
        } catch (IllegalArgumentException refusal) {
            text = refusal.getMessage().replaceAll("@\\w+", "");
        }
        System.out.println(text.replaceAll("[0-9]+", "N"));
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) {
        ClassLoader application = ProxyHomes.class.getClassLoader();
        ClassLoader[] loaders = {application, ClassLoader.getPlatformClassLoader(), null, new ClassLoader("own", application) {}};
        for (ClassLoader loader : loaders) {
            show(loader, () -> Proxy.newProxyInstance(loader, new Class<?>[] {Closed.class}, NOTHING));
            show(loader, () -> Proxy.newProxyInstance(loader, new Class<?>[] {Inherited.class}, NOTHING));
            show(loader, () -> Proxy.newProxyInstance(loader, new Class<?>[] {Open.class}, NOTHING));
            show(loader, () -> Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, NOTHING));
            Class<?> type = Proxy.getProxyClass(loader, Runnable.class);
            System.out.println(type == Proxy.getProxyClass(application, Runnable.class));
        }
        show(application, () -> Marked.class.getAnnotation(Mark.class));
        show(null, () -> Marked.class.getAnnotation(Deprecated.class));

        InvocationHandler tracer = (self, method, values) -> {
            StackTraceElement frame = new Throwable().getStackTrace()[1];
            System.out.println(frame.getMethodName() + " " + self.getClass().getModule().getName().equals(frame.getModuleName()));
            return null;
        };
        ((Runnable) Proxy.newProxyInstance(application, new Class<?>[] {Runnable.class}, tracer)).run();
    }
}
