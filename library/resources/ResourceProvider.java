package rimage.rt.resources;

import java.io.IOException;
import java.io.InputStream;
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
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rimage.rt.Words;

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
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options,
            FileAttribute<?>... attributes) throws IOException {
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
            throw new ReadOnlyFileSystemException();
        }
        Resource resource = ResourcePath.of(path).resource();
        if (resource.isFolder()) {
            throw new FileSystemException(path.toString(), null, "Is a directory");
        }
        return new Channel(resource.stream(), resource.size());
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        Resource resource = ResourcePath.of(folder).resource();
        if (!resource.isFolder()) {
            throw new NotDirectoryException(folder.toString());
        }
        List<Path> children = new ArrayList<>();
        for (String name : Words.of(new String(resource.stream().readAllBytes(), StandardCharsets.UTF_8), '\n')) {
            Path child = folder.resolve(name);
            if (filter.accept(child)) {
                children.add(child);
            }
        }
        return new Listing(children);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        if (type != BasicFileAttributes.class) {
            throw new UnsupportedOperationException("a resource has only basic attributes");
        }
        return type.cast(new ResourceAttributes(ResourcePath.of(path).resource()));
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) throws IOException {
        return new ResourceAttributes(ResourcePath.of(path).resource()).named(names);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        return type == BasicFileAttributeView.class
                ? type.cast(new ResourceAttributes.View(ResourcePath.of(path))) : null;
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

    private static final class Channel implements SeekableByteChannel {
        private static final int CHUNK_SIZE = 8192;

        /** Null once the channel is closed. */
        private InputStream contents;
        private final long size;
        private long position;

        Channel(InputStream contents, long size) {
            this.contents = contents;
            this.size = size;
        }

        @Override
        public synchronized int read(ByteBuffer into) throws IOException {
            if (position >= size()) {
                return -1;
            }
            contents.reset();
            contents.skipNBytes(position);
            int total = (int) Math.min(into.remaining(), size - position);
            byte[] chunk = new byte[Math.min(total, CHUNK_SIZE)];
            for (int left = total; left > 0; left -= chunk.length) {
                into.put(chunk, 0, contents.readNBytes(chunk, 0, Math.min(left, chunk.length)));
            }
            position += total;
            return total;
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
            return size;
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
