package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import rimage.rt.Builder;
import rimage.rt.annotate.Original;
import rimage.rt.open.OpenWorld;
import rimage.rt.reflect.Invoker;
import rimage.rt.reflect.LinkFailure;
import rimage.rt.reflect.Mirror;
import rimage.rt.reflect.Missing;
import rimage.rt.reflect.Reflector;
import rimage.rt.reflect.Tables;

/** One provider of a service, as the builder found it in a module descriptor or in {@code META-INF/services}. */
public final class ServiceProvider {
    private static final ServiceProvider[] NONE = {};

    private Class<?> type;
    /** The type that the provider yields: {@code type}, or the return type of its static {@code provider} method. */
    private Class<?> product;
    private Invoker factory;
    /** The error message if the provider is listed but cannot be used. The fields above are then unset. */
    private String fault;
    /** Set together with {@code fault} if the provider's class exists but cannot be loaded. */
    private LinkFailure failure;
    private boolean isInModule;

    private ServiceProvider() {}

    private static ServiceProvider[] of(Class<?> service) {
        Builder.requireBoot("loads the providers of a service");
        ServiceProvider[] providers = Builder.isBuilding()
                ? Reflector.providers(service) : Mirror.from(service).providers;
        if (providers == null && !Builder.isBuilding()
                && Tables.holds(Tables.knownFiles, "/META-INF/services/" + service.getName())) {
            throw Missing.type(service.getName(), "load the providers of", "");
        }
        return providers == null ? NONE : providers;
    }

    /** {@code files} is null for the JDK's built-in loaders, and for a search in a layer. */
    private boolean isVisibleTo(ClassLoader loader, ModuleLayer layer, LoaderServices<?> files) {
        if (layer != null) {
            return layer != ModuleLayer.empty() && isInModule;
        }
        if (files != null && !isInModule) {
            return files.seesClassPath();
        }
        ClassLoader own = type == null ? ClassLoader.getSystemClassLoader() : type.getClassLoader();
        for (ClassLoader next = loader; next != null; next = next.getParent()) {
            if (next == own) {
                return true;
            }
        }
        return own == null;
    }

    private record Found<S>(Class<S> service, ServiceProvider provider) implements ServiceLoader.Provider<S> {
        @Override
        @SuppressWarnings("unchecked")
        public Class<? extends S> type() {
            return (Class<? extends S>) provider.product;
        }

        @Override
        public S get() {
            try {
                return service.cast(provider.factory.invoke(null, null));
            } catch (Throwable thrown) {
                throw new ServiceConfigurationError(
                        service.getName() + ": Provider " + provider.type.getName() + " could not be instantiated",
                        thrown);
            }
        }
    }

    private static final class Search<S> implements Iterator<ServiceLoader.Provider<S>> {
        private final Class<S> service;
        private final ClassLoader loader;
        /** The layer to search instead of the loader, or null. */
        private final ModuleLayer layer;
        private final ServiceProvider[] providers;
        /** Null unless the program has made the loader. */
        private final LoaderServices<S> files;
        private int next;

        Search(Class<S> service, ClassLoader loader, ModuleLayer layer, LoaderServices<S> files) {
            this.service = service;
            this.loader = loader;
            this.layer = layer;
            this.files = files;
            providers = of(service);
        }

        @Override
        public boolean hasNext() {
            while (next < providers.length && !providers[next].isVisibleTo(loader, layer, files)) {
                next++;
            }
            if (next < providers.length && providers[next].failure != null) {
                LinkFailure.check(providers[next++].failure);
            }
            return next < providers.length || files != null && files.others().hasNext();
        }

        /**
         * A faulty provider fails here rather than in {@link #hasNext}, so that a caller can go on to the next
         * provider.
         */
        @Override
        public ServiceLoader.Provider<S> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            if (files != null && next == providers.length) {
                return files.others().next();
            }
            ServiceProvider provider = providers[next++];
            if (provider.fault != null) {
                throw new ServiceConfigurationError(service.getName() + ": " + provider.fault);
            }
            if (files != null) {
                files.noteFound(provider.type);
            }
            return new Found<>(service, provider);
        }
    }

    @TargetClass(ServiceLoader.class)
    static final class Target_ServiceLoader<S> {
        @Alias
        private Class<S> service;

        @Alias
        private ModuleLayer layer;

        @Alias
        private ClassLoader loader;

        @Original("checkCaller")
        private static native void checkUse(Class<?> caller, Class<?> service);

        @Original("newLookupIterator")
        private native Iterator<ServiceLoader.Provider<S>> searchAtRunTime();

        @Substitute
        private Iterator<ServiceLoader.Provider<S>> newLookupIterator() {
            if (OpenWorld.isOn()
                    && (layer != null || !Loaders.isBuiltIn(loader) || Mirror.from(service).providers == null)) {
                Layers.catalogue(service);
                return searchAtRunTime();
            }
            if (Loaders.isBuiltIn(loader)) {
                return new Search<>(service, loader, layer, null);
            }
            return new Search<>(service, loader, layer, new LoaderServices<>(this, service, loader));
        }

        /** Checks only the module path's modules: the JDK's declare what they use, and the class path need not. */
        @Substitute
        private static void checkCaller(Class<?> caller, Class<?> service) {
            if ((Modules.ANY_OWN || OpenWorld.isOn()) && caller != null && !Modules.isOfJdk(caller.getModule())) {
                checkUse(caller, service);
            }
        }
    }
}
