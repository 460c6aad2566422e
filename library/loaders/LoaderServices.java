package rimage.rt.loaders;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import rimage.rt.annotate.DontInline;
import rimage.rt.resources.Resource;
import sun.net.www.ParseUtil;

/**
 * The service files that a loader of the program's own finds. The builder has read those of the class path. The JDK reads
 * any other, and loads the classes in it as on a JVM, which fails loudly for one that the image does not hold.
 */
final class LoaderServices<S> {
    private final Class<S> service;
    private final ClassLoader loader;
    private final Target_LazyClassPathLookupIterator others;
    private boolean seesClassPath;

    /** The builder adds the service files of the class path as resources only if this is reachable. */
    @DontInline
    LoaderServices(ServiceProvider.Target_ServiceLoader<S> owner, Class<S> service, ClassLoader loader) {
        this.service = service;
        this.loader = loader;
        others = new Target_LazyClassPathLookupIterator(owner);
    }

    boolean seesClassPath() {
        findFiles();
        return seesClassPath;
    }

    /** Another file may name the provider again. */
    void noteFound(Class<?> provider) {
        others.providerNames.add(provider.getName());
    }

    /** The providers in the files that are not the class path's. */
    @SuppressWarnings("unchecked")
    Iterator<ServiceLoader.Provider<S>> others() {
        findFiles();
        return (Iterator<ServiceLoader.Provider<S>>) (Object) others;
    }

    private void findFiles() {
        if (others.configs != null) {
            return;
        }
        String name = "META-INF/services/" + service.getName();
        List<URL> files = new ArrayList<>();
        try {
            for (URL file : Collections.list(loader.getResources(name))) {
                if (file.getProtocol().equals(Resource.SCHEME) && ParseUtil.decode(file.getPath()).equals("/" + name)) {
                    seesClassPath = true;
                } else {
                    files.add(file);
                }
            }
        } catch (IOException cause) {
            throw new ServiceConfigurationError(service.getName() + ": Error locating configuration files", cause);
        }
        others.configs = Collections.enumeration(files);
    }

    @TargetClass(value = ServiceLoader.class, innerClass = "LazyClassPathLookupIterator")
    static final class Target_LazyClassPathLookupIterator {
        @Alias
        Set<String> providerNames;

        @Alias
        Enumeration<URL> configs;

        @Alias
        Target_LazyClassPathLookupIterator(ServiceProvider.Target_ServiceLoader<?> owner) {}
    }
}
