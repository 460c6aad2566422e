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
 * Finds providers through the service files of a class loader that the program has made. The builder has already read
 * the files of the class path. The JDK's code reads any other file and loads the classes that it lists, which fails
 * loudly for a class that the image does not hold.
 */
final class LoaderServices<S> {
    private final Class<S> service;
    private final ClassLoader loader;
    private final Target_LazyClassPathLookupIterator others;
    private boolean seesClassPath;

    /** The builder adds the class path's service files as resources only if this constructor is reachable. */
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

    /** Records a provider as found, since another file may name it again. */
    void noteFound(Class<?> provider) {
        others.providerNames.add(provider.getName());
    }

    /** Returns the providers that are listed in files outside the class path. */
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
