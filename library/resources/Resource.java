package rimage.rt.resources;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import rimage.rt.Builder;
import rimage.rt.Parts;
import rimage.rt.loaders.InstalledJdk;
import rimage.rt.loaders.Modules;
import rimage.rt.open.Archive;
import rimage.rt.open.OpenWorld;
import rimage.rt.platform.Platform;
import rimage.rt.reflect.Classes;
import rimage.rt.reflect.Missing;
import rimage.rt.reflect.Reflector;
import rimage.rt.reflect.Tables;
import sun.net.www.ParseUtil;

/** A file or folder of the class path or of a module. Its URL is {@code resource://MODULE/NAME}. */
public final class Resource {
    public static final String SCHEME = "resource";
    /**
     * A scope, used in place of a module's name: the resources that modules show to class loaders, then the class path.
     */
    public static final String ANYWHERE = "*";
    /** A scope, used in place of a module's name: the resources that the JDK's modules show to class loaders. */
    public static final String JDK = "+";

    /** The path, without a slash at either end. */
    private String name;
    /** The module's name, or null for a resource of the class path. */
    private String module;
    /** The index of the class path's entry, which distinguishes resources of the same name. */
    private int entry;
    private boolean isFolder;
    /** Whether the resource lies in a package that its module has not opened to all. */
    private boolean isEncapsulated;
    /** The contents. For a folder they are the names of its children, one on each line. */
    private byte[] bytes;
    /** The size of the file if {@code bytes} is deflated, and otherwise zero. */
    private int inflatedSize;
    /** The offset in {@code bytes} of each deflated block. */
    private int[] blockStarts;
    /** The time of the resource's jar entry in seconds since 1970, or zero if it has none. */
    private long seconds;
    private Class<?>[] conditions;

    private Resource() {}

    String name() {
        return name;
    }

    int entry() {
        return entry;
    }

    /** Whether the resource is one of the class path's that the program can see now. */
    boolean isOnClassPath() {
        return module == null && Classes.isVisible(conditions);
    }

    boolean isFolder() {
        return isFolder;
    }

    long size() {
        return Math.max(bytes.length, inflatedSize);
    }

    /** Returns a stream that supports marks, and is marked at its start. */
    InputStream stream() {
        return inflatedSize == 0
                ? new ByteArrayInputStream(bytes) : new ResourceStream(bytes, blockStarts, inflatedSize);
    }

    /**
     * Returns the modification time in milliseconds since 1970. A resource that was not in a jar has the executable's
     * time, which changes whenever the resource can have changed. The time is zero if there is no executable file.
     */
    long lastModified() {
        if (seconds != 0 || Builder.isBuilding()) {
            return seconds * 1000;
        }
        String executable = Platform.current().executable();
        return executable == null ? 0 : new File(executable).lastModified();
    }

    /** Returns the module or scope in which a class looks for resources. */
    public static String moduleOf(Class<?> type) {
        return type.getModule().isNamed() ? type.getModule().getName() : ANYWHERE;
    }

    /**
     * Whether access to the resource depends on the caller. An image without encapsulated resources then needs neither
     * the stack walk nor the module tables.
     */
    public static boolean mayHide(Module module, String path) {
        if (!module.isNamed() || Builder.isBuilding()) {
            return module.isNamed();
        }
        Resource found = first(module.getName(), path);
        return found != null && found.isEncapsulated;
    }

    public static boolean shows(Module module, String path, Class<?> caller) {
        return caller == null || Modules.shows(module, path, caller.getModule());
    }

    /** Returns all resources of this name, in search order. A null {@code module} means the class path. */
    static List<Resource> all(String module, String path) {
        Builder.requireBoot("asks for the URL of a resource");
        String name = normalized(path);
        List<Resource> found = new ArrayList<>();
        if (name == null) {
            return found;
        }
        Resource[] resources = Builder.isBuilding() ? Reflector.resources(name) : Tables.resources;
        int low = 0;
        for (int high = resources.length; low < high;) {
            int middle = (low + high) >>> 1;
            if (resources[middle].name.compareTo(name) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        boolean isAccountedFor = false;
        for (; low < resources.length && resources[low].name.equals(name); low++) {
            Resource resource = resources[low];
            boolean isVisible = Classes.isVisible(resource.conditions);
            isAccountedFor |= isVisible;
            if (isVisible && resource.isIn(module) && (resource.isFolder || !path.endsWith("/"))) {
                found.add(resource);
            }
        }
        Archive.File carried = OpenWorld.isOn() && !isAccountedFor && name.endsWith(".class")
                ? Archive.find(name.substring(0, name.length() - ".class".length())) : null;
        if (carried != null) {
            Resource file = new Resource();
            file.name = name;
            file.module = carried.module();
            file.bytes = carried.bytes();
            return file.isIn(module) ? List.of(file) : found;
        }
        if (!isAccountedFor && !Builder.isBuilding() && exists(name)) {
            Resource installed = Parts.jdkClassFiles || Parts.hasUrlProtocols() ? ofInstalledJdk(name) : null;
            if (installed != null) {
                if (installed.isIn(module)) {
                    found.add(installed);
                }
                return found;
            }
            Missing.reportResource(ANYWHERE.equals(module) || JDK.equals(module) ? null : module, name);
        }
        return found;
    }

    /** Returns null unless the name is that of one of the JDK's class files. */
    private static Resource ofInstalledJdk(String name) {
        Resource file = new Resource();
        file.name = name;
        file.module = InstalledJdk.mayHave(name) ? InstalledJdk.moduleOf(name) : null;
        file.bytes = file.module == null ? null : InstalledJdk.read(file.module, name);
        return file.bytes == null ? null : file;
    }

    private static boolean exists(String name) {
        String type = name.endsWith(".class")
                ? name.substring(0, name.length() - ".class".length()).replace('/', '.') : null;
        return type == null ? Tables.holds(Tables.knownFiles, name) : Tables.holds(Tables.knownClasses, type);
    }

    private boolean isIn(String wanted) {
        if (JDK.equals(wanted)) {
            return module != null && !isEncapsulated && !Modules.isOwn(module);
        }
        return ANYWHERE.equals(wanted) ? !isEncapsulated : Objects.equals(module, wanted);
    }

    /** Resolves {@code .} and {@code ..} in a path. Returns null for a path that is absolute or leaves the root. */
    private static String normalized(String path) {
        ArrayList<String> parts = new ArrayList<>();
        for (int start = 0, end; start < path.length(); start = end + 1) {
            end = path.indexOf('/', start) < 0 ? path.length() : path.indexOf('/', start);
            String part = path.substring(start, end);
            if (end == 0 || part.equals("..") && parts.isEmpty()) {
                return null;
            } else if (part.equals("..")) {
                parts.removeLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        return String.join("/", parts);
    }

    public static Resource first(String module, String name) {
        List<Resource> found = all(module, name);
        return found.isEmpty() ? null : found.getFirst();
    }

    /**
     * Returns the resource that a URL with these parts names, or null. A URL without a port searches the whole class
     * path.
     */
    static Resource at(String host, int port, String name) {
        for (Resource found : all(host == null || host.isEmpty() || port >= 0 ? null : host, name)) {
            if (port < 0 || found.entry == port) {
                return found;
            }
        }
        return null;
    }

    /** Opens a resource, or returns null if there is no such resource. */
    public static InputStream open(String module, String name) {
        if (Builder.isBuilding()) {
            byte[] contents = Reflector.resource(ANYWHERE.equals(module) ? null : module, name);
            return contents == null ? null : new ByteArrayInputStream(contents);
        }
        Resource resource = first(module, name);
        return resource == null ? null : resource.stream();
    }

    public static Enumeration<URL> urls(String module, String name) {
        List<URL> urls = new ArrayList<>();
        for (Resource resource : all(module, name)) {
            urls.add(url(resource));
        }
        return Collections.enumeration(urls);
    }

    /**
     * Returns the resource's URL, or null for null. The port is the class path's entry, so that a relative URL stays in
     * the same jar.
     */
    @SuppressWarnings("deprecation")
    public static URL url(Resource resource) {
        if (resource == null) {
            return null;
        }
        // A platform without an executable file has no file system.
        boolean hasCopies = (Parts.folderCopies || Parts.fileCopies) && !Builder.isBuilding()
                && Platform.current().executable() != null;
        URL copy = hasCopies && resource.module == null ? Copies.url(resource) : null;
        if (copy != null) {
            return copy;
        }
        String path = "/" + ParseUtil.encodePath(resource.name, false)
                + (resource.isFolder && !resource.name.isEmpty() ? "/" : "");
        String host = resource.module != null ? resource.module : resource.entry > 0 ? "class-path" : "";
        try {
            // Tools recognize the JDK's classes by this protocol.
            if (resource.module != null && !Modules.isOwn(resource.module) && path.endsWith(".class")) {
                return new URL("jrt", "", -1, "/".concat(host).concat(path), new Handler());
            }
            return new URL(SCHEME, host, resource.entry > 0 ? resource.entry : -1, path, new Handler());
        } catch (MalformedURLException impossible) {
            throw new InternalError(impossible);
        }
    }

    public static final class Handler extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL url) {
            return new ResourceConnection(url);
        }

        /** The URL's host is a module's name, which must not be looked up in the DNS. */
        @Override
        protected java.net.InetAddress getHostAddress(URL url) {
            return null;
        }
    }
}
