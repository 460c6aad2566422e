package rimage.rt.resources;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import rimage.rt.Words;
import rimage.rt.annotate.Original;

/**
 * A file system of the resources of one module, jar or folder, which the authority of their URLs names. It is always
 * open.
 */
final class ResourceFileSystem extends FileSystem {
    private static final FileSystemProvider PROVIDER = new ResourceProvider();

    private final String authority;

    ResourceFileSystem(URI uri) {
        authority = uri.getAuthority();
    }

    private static boolean accepts(URI uri) {
        return Resource.SCHEME.equalsIgnoreCase(uri.getScheme());
    }

    String authority() {
        return authority;
    }

    String host() {
        return authority == null ? null : Words.at(authority, ':', 0);
    }

    int port() {
        return authority == null || authority.indexOf(':') < 0 ? -1 : Integer.parseInt(Words.at(authority, ':', 1));
    }

    @Override
    public FileSystemProvider provider() {
        return PROVIDER;
    }

    @Override
    public void close() {}

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return true;
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(getPath("/"));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return List.of();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic");
    }

    @Override
    public Path getPath(String first, String... more) {
        return new ResourcePath(this, Path.of(first, more));
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
        return FileSystems.getDefault().getPathMatcher(pattern);
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw new UnsupportedOperationException("resources have no owners");
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException("resources never change");
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ResourceFileSystem system && Objects.equals(authority, system.authority);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(authority);
    }

    /**
     * Recognizes resource URIs directly. The provider is not installed, so the installed providers stay those of a JVM.
     */
    @TargetClass(Path.class)
    interface Target_Path {
        @Original("of")
        private static Path ofInstalled(URI uri) {
            throw new InternalError();
        }

        @Substitute
        static Path of(URI uri) {
            return accepts(uri) ? PROVIDER.getPath(uri) : ofInstalled(uri);
        }
    }

    @TargetClass(FileSystems.class)
    static final class Target_FileSystems {
        @Original("getFileSystem")
        private static native FileSystem getInstalled(URI uri);

        @Original("newFileSystem")
        private static native FileSystem newInstalled(URI uri, Map<String, ?> settings, ClassLoader loader)
                throws IOException;

        @Substitute
        static FileSystem getFileSystem(URI uri) {
            return accepts(uri) ? new ResourceFileSystem(uri) : getInstalled(uri);
        }

        @Substitute
        static FileSystem newFileSystem(URI uri, Map<String, ?> settings, ClassLoader loader) throws IOException {
            return accepts(uri) ? new ResourceFileSystem(uri) : newInstalled(uri, settings, loader);
        }
    }
}
