package rimage.rt.reflect;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ReadOnlyFileSystemException;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/** Lets {@code java.nio.file} read and list resources, as a program does with those in a folder or a jar. */
final class ResourceProvider extends FileSystemProvider {
    @Override
    public String getScheme() {
        return Resource.SCHEME;
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
        return getFileSystem(uri);
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        return new ResourceFileSystem(uri);
    }

    @Override
    public Path getPath(URI uri) {
        if (uri.isOpaque()) {
            throw new IllegalArgumentException("URI is not hierarchical");
        }
        return getFileSystem(uri).getPath("/", uri.getPath());
    }

    @Override
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
            throw new ReadOnlyFileSystemException();
        }
        Resource resource = ResourcePath.of(path).resource();
        if (resource.isFolder()) {
            throw new FileSystemException(path.toString(), null, "Is a directory");
        }
        return new Channel(resource.contents());
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
        Resource resource = ResourcePath.of(folder).resource();
        if (!resource.isFolder()) {
            throw new NotDirectoryException(folder.toString());
        }
        List<Path> children = new ArrayList<>();
        for (var names = new StringTokenizer(new String(resource.contents(), StandardCharsets.UTF_8), "\n"); names.hasMoreTokens(); ) {
            Path child = folder.resolve(names.nextToken());
            if (filter.accept(child)) {
                children.add(child);
            }
        }
        return new Listing(children);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options) throws IOException {
        if (type != BasicFileAttributes.class) {
            throw new UnsupportedOperationException("a resource has only basic attributes");
        }
        Resource resource = ResourcePath.of(path).resource();
        return type.cast(new Attributes(resource.isFolder(), resource.size()));
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) {
        throw new UnsupportedOperationException("a resource's attributes cannot be read by name");
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        return null;
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        ResourcePath.of(path).resource();
        for (AccessMode mode : modes) {
            if (mode != AccessMode.READ) {
                throw new AccessDeniedException(path.toString());
            }
        }
    }

    @Override
    public boolean isSameFile(Path path, Path other) throws IOException {
        return path.equals(other) || other instanceof ResourcePath && path.toRealPath().equals(other.toRealPath());
    }

    @Override
    public boolean isHidden(Path path) {
        return false;
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw new UnsupportedOperationException("resources lie in no file store");
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) {
        throw new ReadOnlyFileSystemException();
    }

    @Override
    public void delete(Path path) {
        throw new ReadOnlyFileSystemException();
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) {
        throw new ReadOnlyFileSystemException();
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) {
        throw new ReadOnlyFileSystemException();
    }

    @Override
    public void setAttribute(Path path, String name, Object value, LinkOption... options) {
        throw new ReadOnlyFileSystemException();
    }

    private record Listing(List<Path> children) implements DirectoryStream<Path> {
        @Override
        public Iterator<Path> iterator() {
            return children.iterator();
        }

        @Override
        public void close() {}
    }

    /** An image records no times, so that equal inputs give equal bytes. */
    private record Attributes(boolean isDirectory, long size) implements BasicFileAttributes {
        @Override
        public FileTime lastModifiedTime() {
            return FileTime.fromMillis(0);
        }

        @Override
        public FileTime lastAccessTime() {
            return lastModifiedTime();
        }

        @Override
        public FileTime creationTime() {
            return lastModifiedTime();
        }

        @Override
        public boolean isRegularFile() {
            return !isDirectory;
        }

        @Override
        public boolean isSymbolicLink() {
            return false;
        }

        @Override
        public boolean isOther() {
            return false;
        }

        @Override
        public Object fileKey() {
            return null;
        }
    }

    private static final class Channel implements SeekableByteChannel {
        /** Null once it is closed. */
        private byte[] contents;
        private long position;

        Channel(byte[] contents) {
            this.contents = contents;
        }

        @Override
        public synchronized int read(ByteBuffer into) throws IOException {
            if (position >= size()) {
                return -1;
            }
            int count = (int) Math.min(into.remaining(), size() - position);
            into.put(contents, (int) position, count);
            position += count;
            return count;
        }

        @Override
        public synchronized long position() {
            return position;
        }

        @Override
        public synchronized SeekableByteChannel position(long position) {
            if (position < 0) {
                throw new IllegalArgumentException();
            }
            this.position = position;
            return this;
        }

        @Override
        public synchronized long size() throws IOException {
            if (contents == null) {
                throw new ClosedChannelException();
            }
            return contents.length;
        }

        @Override
        public int write(ByteBuffer from) {
            throw new NonWritableChannelException();
        }

        @Override
        public SeekableByteChannel truncate(long size) {
            throw new NonWritableChannelException();
        }

        @Override
        public synchronized boolean isOpen() {
            return contents != null;
        }

        @Override
        public synchronized void close() {
            contents = null;
        }
    }
}
