//! Types that a program needs though its code never makes them: those in another program's stream, and deep arrays.

use qemu_tests::{Image, compile, copy_folder, hotspot, run, write_jar};

const INFERRED: [&str; 2] = ["-Ob", "--reflection=inferred"];

#[test]
fn a_stream_from_a_jvm_can_be_read() {
    let model = r#"
        package model;
        import java.io.Serializable;
        import java.util.*;

        public class Model {
            public interface Shape {}
            record Circle(double radius, Style style) implements Shape, Serializable {}
            enum Style { SOLID }
            record Note(String text) implements Serializable {}
            static class Group implements Shape, Serializable {
                List<Note> notes = List.of(new Note("a"));
                Shape[][] rows = {{new Circle(1, Style.SOLID)}};
                public String toString() { return notes + Arrays.deepToString(rows); }
            }
            public static Shape sample() { return new Group(); }
        }"#;
    let writer = r#"
        package writer;
        import java.io.*;
        import java.math.*;
        import java.time.*;
        import java.util.*;
        import java.util.concurrent.*;

        public class Writer {
            public static void main(String[] args) throws IOException {
                Exception failure = new IllegalStateException("outer", new FileNotFoundException("inner"));
                failure.addSuppressed(new ArithmeticException());
                try (var out = new ObjectOutputStream(new FileOutputStream(args[0]))) {
                    out.writeObject(model.Model.sample());
                    out.writeObject(new LinkedList<>(List.of(
                        Map.of('k', 1f), Set.of((short) 2), Arrays.asList(true, (byte) 3), new Vector<>(List.of(4)),
                        Collections.synchronizedList(new ArrayList<>(List.of(5L))), Collections.emptyMap(),
                        Collections.unmodifiableSortedSet(new TreeSet<String>(Comparator.reverseOrder())),
                        Collections.nCopies(2, "n"), new Properties(), new ConcurrentHashMap<>(Map.of(6, 7)),
                        new CopyOnWriteArrayList<>(List.of(8)), new LinkedBlockingQueue<>(List.of(9)),
                        EnumSet.of(DayOfWeek.MONDAY), new EnumMap<>(Map.of(Month.MAY, 10)), TimeUnit.DAYS,
                        new ArrayDeque<>(List.of(11)), BitSet.valueOf(new long[] {12}), new BigDecimal("1.50"),
                        Instant.EPOCH.atZone(ZoneId.of("Europe/Paris")), Duration.ofDays(1), new Date(0),
                        new UUID(1, 2), Locale.CANADA, java.net.URI.create("a:b"), new StringBuilder("c"),
                        new File("d"), failure)));
                }
            }
        }"#;
    let reader = r#"
        import java.io.*;

        class Main {
            public static void main(String[] args) throws Exception {
                try (var in = new ObjectInputStream(new FileInputStream(args[0]))) {
                    System.out.println((model.Model.Shape) in.readObject());
                    System.out.println(in.readObject());
                }
            }
        }"#;
    let classes = compile(&[("model/Model", model), ("writer/Writer", writer), ("Main", reader)], &[]);
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    run(hotspot().arg("-cp").arg(&classes).arg("writer.Writer").arg(path("stream"))).succeeded();
    let expected = run(hotspot().arg("-cp").arg(&classes).arg("Main").arg(path("stream"))).succeeded();

    // The model is a library, so the reader's cast is all that leads to its classes.
    copy_folder(&classes.join("model"), &path("library/model"));
    write_jar(&path("model.jar"), &path("library"));
    std::fs::create_dir(path("reader")).unwrap();
    std::fs::copy(classes.join("Main.class"), path("reader/Main.class")).unwrap();
    let class_path = std::env::join_paths([path("reader"), path("model.jar")]).unwrap();
    let image = Image::of_class(class_path.as_ref(), "Main", &INFERRED);
    run(image.command().arg(path("stream"))).assert_same_as(&expected);
}

#[test]
fn reflection_makes_arrays_of_several_dimensions() {
    for expression in [
        "java.lang.reflect.Array.newInstance(type, 1, 2, 3, 4).getClass()",
        "type.arrayType().arrayType().arrayType()",
        r#"Class.forName("[".repeat(args.length + 3) + type.descriptorString().replace('/', '.'))"#,
    ] {
        let source = r#"class Main {
            record Point() {}
            public static void main(String[] args) throws Exception {
                for (Class<?> type : new Class<?>[] {Point.class, java.util.List.class, long.class}) {
                    System.out.println(ARRAY);
                }
            }
        }"#;
        let classes = compile(&[("Main", &source.replace("ARRAY", expression))], &[]);
        let expected = run(hotspot().arg("-cp").arg(&classes).arg("Main")).succeeded();
        run(&mut Image::of_class(&classes, "Main", &INFERRED).command()).assert_same_as(&expected);
    }
}
