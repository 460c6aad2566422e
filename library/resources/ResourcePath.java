package rimage.rt.resources;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;

/** A resource's path. {@code names} is a path of the default file system, which serves only to split and join names. */
record ResourcePath(ResourceFileSystem system, Path names) implements Path {
    static ResourcePath of(Path path) {
        if (path instanceof ResourcePath own) {
            return own;
        }
        throw new ProviderMismatchException();
    }

    Resource resource() throws NoSuchFileException {
        Resource found = Resource.at(system.host(), system.port(), absoluteName().substring(1));
        if (found == null) {
            throw new NoSuchFileException(toString());
        }
        return found;
    }

    private String absoluteName() {
        return toAbsolutePath().normalize().toString();
    }

    private Path with(Path other) {
        return other == null ? null : new ResourcePath(system, other);
    }

    @Override
    public FileSystem getFileSystem() {
        return system;
    }

    @Override
    public boolean isAbsolute() {
        return names.isAbsolute();
    }

    @Override
    public Path getRoot() {
        return with(names.getRoot());
    }

    @Override
    public Path getFileName() {
        return with(names.getFileName());
    }

    @Override
    public Path getParent() {
        return with(names.getParent());
    }

    @Override
    public int getNameCount() {
        return names.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return with(names.getName(index));
    }

    @Override
    public Path subpath(int start, int end) {
        return with(names.subpath(start, end));
    }

    @Override
    public boolean startsWith(Path other) {
        return other instanceof ResourcePath own && names.startsWith(own.names);
    }

    @Override
    public boolean endsWith(Path other) {
        return other instanceof ResourcePath own && names.endsWith(own.names);
    }

    @Override
    public Path normalize() {
        return with(names.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return with(names.resolve(of(other).names));
    }

    @Override
    public Path relativize(Path other) {
        return with(names.relativize(of(other).names));
    }

    @Override
    public URI toUri() {
        try {
            return new URI(Resource.SCHEME, system.authority(), absoluteName(), null, null);
        } catch (URISyntaxException impossible) {
            throw new InternalError(impossible);
        }
    }

    @Override
    public Path toAbsolutePath() {
        return system.getPath("/").resolve(this);
    }

    @Override
    public Path toRealPath(LinkOption... options) throws NoSuchFileException {
        resource();
        return system.getPath(absoluteName());
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new ProviderMismatchException();
    }

    @Override
    public int compareTo(Path other) {
        return names.compareTo(((ResourcePath) other).names);
    }

    @Override
    public String toString() {
        return names.toString();
    }
}
