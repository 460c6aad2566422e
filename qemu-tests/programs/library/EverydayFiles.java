// Checks java.io and java.nio.file on a folder of the program's own, with the messages of their failures.
// stress: 50
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;
import java.util.stream.Stream;

public class EverydayFiles {
    interface Action { Object run() throws IOException; }

    static String root;

    static void show(Action action) {
        String text;
        try {
            text = String.valueOf(action.run());
        } catch (IOException e) {
            text = e.toString();
        }
        System.out.println(text.replace(root, "ROOT"));
    }

    static void streams(File folder) throws IOException {
        File file = new File(folder, "naïve name.txt");
        try (PrintWriter out = new PrintWriter(file)) { out.println("first"); }
        try (Writer out = new FileWriter(file, true)) { out.write("second €\n"); }
        try (Scanner in = new Scanner(file)) { show(() -> in.nextLine() + in.nextLine() + file.length()); }

        byte[] large = new byte[200_000];
        new Random(1).nextBytes(large);
        File data = new File(folder, "data");
        try (OutputStream out = new FileOutputStream(data)) { out.write(large); }
        try (InputStream in = new FileInputStream(data)) {
            show(() -> in.skip(10) + " " + in.read() + " " + in.available() + " " + in.read(new byte[300_000]) + " " + in.read());
        }
        try (RandomAccessFile random = new RandomAccessFile(data, "rw")) {
            random.seek(100);
            random.writeLong(42);
            random.setLength(104);
            show(() -> random.getFilePointer() + " " + random.length());
            show(random::readInt);
        }
        InputStream closed = new FileInputStream(data);
        closed.close();
        show(closed::read);
        show(() -> new FileInputStream(new File(folder, "absent")));
        show(() -> new FileInputStream(folder));
        show(() -> new FileOutputStream(new File(data, "below")));

        File deep = new File(folder, "a/b/c");
        show(() -> deep.mkdirs() + " " + deep.isDirectory() + " " + new File(folder, "a").delete() + " " + data.createNewFile());
        show(() -> new File(deep, "../absent/./../x").getCanonicalPath());
        show(() -> data.setLastModified(86_400_123) + " " + data.lastModified() + " " + data.renameTo(new File(deep, "moved")));
        show(() -> new TreeSet<>(List.of(folder.list())) + " " + file.list() + " " + (folder.getTotalSpace() > 0));
        show(() -> new File("").getAbsolutePath().equals(System.getProperty("user.dir")) + " " + File.createTempFile("tmp", null, folder).delete());
    }

    static void paths(Path folder) throws IOException {
        Path notes = Files.writeString(folder.resolve("notes"), "one\n");
        Files.write(notes, List.of("two", "três"), StandardOpenOption.APPEND);
        show(() -> Files.readAllLines(notes) + " " + Files.size(notes) + " " + Files.readString(notes).length());
        Path copy = Files.copy(notes, folder.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        show(() -> Files.mismatch(notes, Files.move(copy, folder.resolve("a/copy"))));
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("a/b"));
        show(() -> Files.readSymbolicLink(link) + " " + link.resolve("../copy").toRealPath() + " " + Files.isSymbolicLink(link));
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        show(() -> Files.exists(loop) + " " + Files.exists(loop, LinkOption.NOFOLLOW_LINKS));
        show(loop::toRealPath);
        Files.setPosixFilePermissions(notes, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(notes, FileTime.fromMillis(1_234_567_890_123L));
        show(() -> PosixFilePermissions.toString(Files.getPosixFilePermissions(notes)) + " " + Files.getLastModifiedTime(notes));
        show(() -> Files.readString(folder.resolve("absent")));
        show(() -> Files.createFile(notes));
        show(() -> Files.deleteIfExists(folder.resolve("a")));
        show(() -> Files.newDirectoryStream(notes));

        try (FileChannel channel = FileChannel.open(notes, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.allocateDirect(8).putLong(0, 0x4142434445464748L), 2);
            ByteBuffer buffer = ByteBuffer.allocate(6);
            show(() -> channel.read(buffer) + " " + new String(buffer.array()) + " " + channel.truncate(4).position());
        }
        Path large = Files.write(folder.resolve("large"), new byte[100_000]);
        try (InputStream in = new FileInputStream(large.toFile()); OutputStream out = new FileOutputStream(notes.toFile())) {
            show(() -> in.transferTo(out) + " " + Files.size(notes));
        }
        Path many = Files.createDirectory(folder.resolve("many"));
        for (int i = 0; i < 300; i++) Files.createFile(many.resolve("a rather long name, number " + i));
        try (Stream<Path> entries = Files.list(many)) { show(entries::count); }
    }

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("everyday").toRealPath();
        root = folder.toString();
        try {
            streams(folder.toFile());
            paths(folder);
        } finally {
            try (Stream<Path> all = Files.walk(folder)) {
                for (Path path : all.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
            }
        }
        System.out.println(Files.exists(folder));
    }
}
