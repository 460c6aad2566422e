// needs: linux
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.Pipe;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Mapping, locks, transfers, attributes, stores, secure directories and watching. */
public class FileFeatures {
    static Path folder;

    static void show(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e.toString().replace(folder.toString(), ""));
        }
    }

    public static void main(String[] args) throws Exception {
        folder = Files.createTempDirectory("features");
        Path file = Files.writeString(folder.resolve("file"), "0123456789".repeat(2000));
        mapping(file);
        transfers(file);
        attributes(file);
        secureDirectory();
        watching();
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(file, READ, WRITE)) {
            show("asynchronous write", () -> channel.write(ByteBuffer.allocate(7), 50_000).get());
            show("asynchronous read", () -> channel.read(ByteBuffer.allocate(100), 49_990).get());
            show("asynchronous lock", () -> channel.lock().get().isValid());
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
        show("left", () -> Files.exists(folder));
    }

    static void mapping(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 4099, 20_000);
            MappedByteBuffer copy = channel.map(FileChannel.MapMode.PRIVATE, 4099, 10);
            MappedByteBuffer view = channel.map(FileChannel.MapMode.READ_ONLY, 4099, 10);
            copy.put(1, (byte) 'p');
            shared.put(0, (byte) 's');
            shared.force();
            show("mapped", () -> (char) view.get(0) + " " + (char) view.get(1) + " " + channel.size());
            show("loaded", () -> shared.load().isLoaded());
            show("read-only", () -> view.put((byte) 1));
            try (FileLock lock = channel.lock(0, 10, false)) {
                show("overlap", () -> channel.tryLock(5, 10, true));
                show("apart", () -> channel.tryLock(10, Long.MAX_VALUE - 10, true).isShared() + " " + lock.isValid());
            }
        }
    }

    static void transfers(Path file) throws IOException {
        Path other = folder.resolve("other");
        Pipe pipe = Pipe.open();
        try (FileChannel from = FileChannel.open(file);
                FileChannel to = FileChannel.open(other, CREATE, WRITE);
                FileChannel end = FileChannel.open(other, APPEND)) {
            show("to a file", () -> from.transferTo(5, 1 << 20, to) + " " + from.position() + " " + to.position());
            show("from a file", () -> to.transferFrom(from, 3, 100) + " " + from.position());
            show("to its end", () -> from.transferTo(0, 20_000, end) + " " + end.size());
            show("to a pipe", () -> from.transferTo(10, 50, pipe.sink()));
            pipe.sink().close();
            show("from a pipe", () -> to.transferFrom(pipe.source(), 0, 1000));
            pipe.source().close();
        }
        show("contents", () -> Files.readString(other).hashCode());
        try (var growing = new java.io.FileInputStream(other.toFile()) {
            int appends = 3;

            @Override
            public int read(byte[] bytes, int start, int length) throws IOException {
                if (appends-- > 0) {
                    Files.writeString(other, "more", APPEND);
                }
                return super.read(bytes, start, length);
            }
        }) {
            show("growing", () -> growing.readAllBytes().length - Files.size(other));
        }
        show("of unknown size", () -> Files.size(Files.copy(Path.of("/proc/version"), folder.resolve("version"))) > 0);
    }

    static void attributes(Path file) throws IOException {
        FileStore store = Files.getFileStore(file);
        show("store", () -> store.type() + " " + store.isReadOnly() + " " + store.getBlockSize());
        show("stores", () -> file.getFileSystem().getFileStores().iterator().next().type());
        UserDefinedFileAttributeView user = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
        show("write", () -> user.write("colour", ByteBuffer.wrap(new byte[] {1, 2, 3})));
        show("list", () -> user.list() + " " + user.size("colour"));
        Path copy = Files.copy(file, folder.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        show("copied", () -> ((byte[]) Files.getAttribute(copy, "user:colour")).length);
        show("delete", () -> {
            user.delete("colour");
            return user.size("colour");
        });
        show("hidden", () -> Files.getAttribute(Files.setAttribute(file, "dos:hidden", true), "dos:hidden"));
        show("device", () -> Files.getAttribute(Path.of("/dev/null"), "unix:rdev"));
        Files.setLastModifiedTime(file, FileTime.fromMillis(-1500));
        show("times", () -> Files.getLastModifiedTime(file).toMillis() + " "
                + (((FileTime) Files.getAttribute(file, "creationTime")).toMillis() > 0));
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        show("not followed", () -> FileChannel.open(link, READ, NOFOLLOW_LINKS));
    }

    static void secureDirectory() throws IOException {
        Files.createDirectory(folder.resolve("inner"));
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            SecureDirectoryStream<Path> outer = (SecureDirectoryStream<Path>) stream;
            try (SecureDirectoryStream<Path> inner = outer.newDirectoryStream(Path.of("inner"))) {
                inner.newByteChannel(Path.of("made"), Set.of(CREATE, WRITE)).close();
                inner.move(Path.of("made"), outer, Path.of("moved"));
                show("moved", () -> outer.getFileAttributeView(Path.of("moved"), BasicFileAttributeView.class)
                        .readAttributes().isRegularFile());
            }
            show("a file as a directory", () -> outer.newDirectoryStream(Path.of("moved")));
            outer.deleteFile(Path.of("moved"));
            outer.deleteDirectory(Path.of("inner"));
        }
    }

    static void watching() throws Exception {
        Path watched = Files.createDirectory(folder.resolve("watched"));
        try (WatchService service = watched.getFileSystem().newWatchService()) {
            watched.register(service, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
            Files.delete(Files.move(Files.createFile(watched.resolve("first")), watched.resolve("second")));
            for (int seen = 0; seen < 4; ) {
                WatchKey key = service.take();
                for (var event : key.pollEvents()) {
                    System.out.println(++seen + " " + event.kind() + " " + event.context());
                }
                key.reset();
            }
            Files.delete(watched);
            show("gone", () -> service.take().isValid());
        }
    }
}
