//! What the class library takes from the run, and what it keeps out of an image.

use std::fs;

use qemu_tests::{Image, compile, hotspot, jdk, run};

fn build(source: &str, options: &[&str]) -> Image {
    Image::of_class(&compile(&[("Main", source)], &[]), "Main", options)
}

#[test]
fn initializers_see_the_run_and_not_the_build() {
    let source = r#"
        import java.util.*;
        import java.util.concurrent.ThreadLocalRandom;

        class Main {
            static final String SURROUNDINGS = System.getenv("PLACE") + " " + System.getProperty("mode") + " "
                + System.getProperty("built") + " " + new java.io.File("").getAbsoluteFile().getName();
            static final List<Object> SEEDED = List.of(new Random().nextLong(), Math.random(), UUID.randomUUID(),
                ThreadLocalRandom.current().nextLong(), new SplittableRandom().nextLong());

            public static void main(String[] args) {
                System.out.println(SURROUNDINGS + " " + args[0]);
                SEEDED.forEach(System.out::println);
            }
        }"#;
    let image = build(source, &["-Ob", "-Dmode=build", "-Dbuilt=in"]);
    let [first, second] = ["première", "second one"].map(|name| {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join(name);
        fs::create_dir(&folder).unwrap();
        let outcome =
            run(image.command().current_dir(folder).env("PLACE", name).args([&format!("-J-Dmode={name}"), name]));
        let lines: Vec<_> = outcome.succeeded().text().lines().map(str::to_owned).collect();
        assert_eq!(lines[0], format!("{name} {name} in {name} {name}"));
        lines
    });
    assert_eq!(first.len(), 6);
    assert!(first.iter().zip(&second).all(|(one, other)| one != other), "{first:?} {second:?}");
}

#[test]
fn a_property_that_the_image_has_built_in_cannot_be_contradicted() {
    let source = r#"class Main { public static void main(String[] args) { System.out.println("a"); } }"#;
    let image = build(source, &["-Dline.separator=;"]);
    assert_eq!(run(image.command().arg("-Dline.separator=;")).succeeded().text(), "a;");
    let refused = run(image.command().arg("-Dline.separator=x"));
    assert_eq!((refused.status.code(), refused.text()), (Some(1), ""));
    assert!(refused.stderr.contains("pass -Dline.separator=x to rimage build"), "{}", refused.stderr);
}

/// On other CPUs, HotSpot's results are those of `StrictMath`.
#[test]
#[cfg(target_arch = "x86_64")]
fn elementary_functions_nearly_always_give_hotspots_last_digit() {
    let source = r#"
        class Main {
            public static void main(String[] args) {
                var random = new java.util.Random(1);
                for (int i = 0; i < 10_000; i++) {
                    double x = (random.nextDouble() - 0.5) * (1 << i % 11), positive = StrictMath.exp(x);
                    double[] results = {Math.exp(x), Math.log(positive), Math.log10(positive), Math.pow(positive, 0.3),
                        Math.pow(x, -7), Math.sin(x), Math.cos(x), Math.tan(x), Math.tanh(x), Math.cbrt(x)};
                    var line = new StringBuilder();
                    for (double result : results) line.append(Double.doubleToLongBits(result)).append(' ');
                    System.out.println(line);
                }
            }
        }"#;
    let classes = compile(&[("Main", source)], &[]);
    let [ours, theirs] =
        [&mut Image::of_class(&classes, "Main", &[]).command(), hotspot().arg("-cp").arg(&classes).arg("Main")].map(
            |command| {
                run(command)
                    .succeeded()
                    .text()
                    .split_whitespace()
                    .map(|bits| bits.parse().unwrap())
                    .collect::<Vec<i64>>()
            },
        );
    assert_eq!((ours.len(), theirs.len()), (100_000, 100_000));
    let mut differences = [0; 10];
    for (index, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        assert!(ours.abs_diff(*theirs) <= 1, "result {index}");
        differences[index % 10] += u32::from(ours != theirs);
    }
    assert!(differences.iter().all(|&count| count < 50), "{differences:?}");
}

#[test]
fn standard_input_can_be_read_to_its_end() {
    let source = r#"
        class Main {
            public static void main(String[] args) {
                var in = new java.util.Scanner(System.in);
                long sum = 0;
                while (in.hasNextInt()) sum += in.nextInt();
                System.out.println(sum + in.next() + in.hasNext());
            }
        }"#;
    let image = build(source, &["-Ob"]);
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, "12\r\n".repeat(10_000) + "é\n").unwrap();
    let output = image.command().stdin(input.reopen().unwrap()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "120000éfalse\n", "{output:?}");
}

#[test]
fn a_part_that_the_image_lacks_fails_by_name_when_it_is_used() {
    let source = r#"
        class Main {
            public static void main(String[] args) throws Exception {
                switch (args[0]) {
                    case "digest" -> System.out.print(java.security.MessageDigest.getInstance(args[1]).getDigestLength());
                    default -> java.nio.file.Path.of(java.net.URI.create(args[1]));
                }
            }
        }"#;
    let image = build(source, &["-Ob"]);
    assert_eq!(run(image.command().args(["digest", "SHA-1"])).succeeded().text(), "20");
    for (arguments, message) in [
        (&["-J-Djava.security.properties=more", "digest", "SHA-1"][..], "build it with -H:+AddSecurityProviders"),
        (&["path", "jrt:/java.base"], "run it with JAVA_HOME set to a JDK, or with -Djava.home=JDK"),
    ] {
        let failed = run(image.command().env_remove("JAVA_HOME").env("PATH", "").args(arguments));
        assert_eq!(failed.status.code(), Some(1));
        assert!(failed.stderr.contains(message), "{}", failed.stderr);
    }

    let image = build(source, &["-Ob", "-H:+AddSecurityProviders"]);
    let more = tempfile::NamedTempFile::new().unwrap();
    fs::write(&more, "jdk.crypto.disabledAlgorithms=MessageDigest.SHA-1").unwrap();
    let option = format!("-J-Djava.security.properties={}", more.path().display());
    let refused = run(image.command().args([&option, "digest", "SHA-1"]));
    assert!(refused.stderr.contains("SHA-1 is disabled"), "{}", refused.stderr);
}

#[test]
fn the_jdk_sees_the_properties_of_the_run() {
    let source = r#"
        class Main {
            public static void main(String[] args) {
                System.out.printf("%s %,.1f", java.net.InetAddress.getLoopbackAddress().getClass().getSimpleName(), 1234.5);
            }
        }"#;
    let classes = compile(&[("Main", source)], &[]);
    let image = Image::of_class(&classes, "Main", &["-Ob"]);
    for options in [&[][..], &["-Djava.net.preferIPv6Addresses=true", "-Duser.language=de"]] {
        let expected = run(hotspot().args(options).arg("-cp").arg(&classes).arg("Main"));
        run(image.command().args(options)).assert_same_as(&expected);
    }
}

#[test]
fn options_narrow_the_locales_and_charsets() {
    let source = r#"
        class Main {
            public static void main(String[] args) {
                for (String name : args) {
                    System.out.print(java.time.Month.MAY.getDisplayName(java.time.format.TextStyle.FULL,
                        java.util.Locale.of(name.substring(0, 2))) + java.nio.charset.Charset.isSupported(name.substring(2)));
                }
            }
        }"#;
    let image = build(source, &["-Ob", "-H:IncludeLocales=de", "-H:IncludeCharsets=KOI8-R"]);
    let printed = run(image.command().args(["deKOI8-R", "enUTF-16", "frBig5"])).succeeded();
    assert_eq!(printed.text(), "MaitrueMaytrueMayfalse");
}

/// One stray edge ties each of these to megabytes of the JDK.
#[test]
fn common_operations_stay_small() {
    for (statement, limit) in [
        (r#"System.out.printf("%s %d %.2f%n", args[0].toLowerCase(), args.length, 0.5)"#, 900_000),
        ("System.out.printf(args[0], 1L)", 2_450_000),
        (r#"System.out.println(java.security.MessageDigest.getInstance("SHA-256").digest()[0])"#, 900_000),
        (
            "System.out.println(new java.util.Scanner(args[0]).nextInt() + args[0].replaceAll(args[1], args[2]))",
            2_700_000,
        ),
    ] {
        let main =
            format!("class Main {{ public static void main(String[] args) throws Exception {{ {statement}; }} }}");
        let image = build(&main, &[]);
        assert!(image.bytes().len() <= limit, "{statement}: {}", image.log);
    }
}

/// The image has the smaller tables of names that only `Formatter` uses.
#[test]
fn a_format_from_the_run_gives_dates_in_every_locale() {
    let source = r#"
        import java.time.*;
        import java.util.*;

        class Main {
            public static void main(String[] args) {
                Object[] zones = new TreeSet<>(ZoneId.getAvailableZoneIds()).toArray();
                int next = 0;
                for (String tag : args[1].split(" ")) {
                    Locale locale = Locale.forLanguageTag(tag);
                    System.out.println(tag + String.format(locale, args[0], 1580000000000L, LocalDate.of(-5, 1, 1)));
                    for (int i = 0; i < 6; i++) {
                        ZoneId zone = ZoneId.of((String) zones[next++ * 37 % zones.length]);
                        ZonedDateTime time = Instant.ofEpochSecond(1580000000 + i * 5000000).atZone(zone);
                        System.out.println(String.format(locale, args[0], time, time));
                    }
                }
            }
        }

        class Locales {
            public static void main(String[] args) {
                for (Locale locale : Locale.getAvailableLocales()) System.out.print(locale.toLanguageTag() + " ");
            }
        }"#;
    let classes = compile(&[("Main", source)], &[]);
    let locales = run(hotspot().arg("-cp").arg(&classes).arg("Locales")).succeeded();
    let arguments = ["%tc %<tB %<tA %<tp %2$tF", locales.text()];
    let expected = run(hotspot().arg("-cp").arg(&classes).arg("Main").args(arguments)).succeeded();
    run(Image::of_class(&classes, "Main", &["-Ob"]).command().args(arguments)).assert_same_as(&expected);
}

#[test]
fn the_jdks_class_files_come_from_a_jdk_that_the_run_finds() {
    let source = r#"
        import java.net.URI;
        import java.nio.file.*;
        import java.util.Arrays;

        class Main {
            public static void main(String[] args) throws Exception {
                System.out.println(Object.class.getResource("Object.class"));
                for (String name : args) {
                    var url = ClassLoader.getSystemResource(name + ".class");
                    System.out.println(url);
                    if (url != null) System.out.println(Arrays.hashCode(url.openStream().readAllBytes()));
                }
                FileSystem modules = FileSystems.getFileSystem(URI.create("jrt:/"));
                System.out.println(Files.size(modules.getPath("modules/java.sql/java/sql/Date.class")));
                System.out.println(Files.exists(Path.of(System.getProperty("java.home"), "release")));
            }
        }"#;
    let classes = compile(&[("Main", source)], &[]);
    let names = ["java/util/Map$Entry", "java/sql/Date", "org/w3c/dom/Node", "java/util/Absent"];
    let expected = run(hotspot().arg("-cp").arg(&classes).arg("Main").args(names)).succeeded();
    let image = Image::of_class(&classes, "Main", &["-Ob", "--reflection=inferred"]);
    let with = |key: &str, value: &std::path::Path| {
        run(image.command().env_remove("JAVA_HOME").env("PATH", "").env(key, value).args(names))
    };
    with("JAVA_HOME", jdk().home()).assert_same_as(&expected);
    with("PATH", &jdk().home().join("bin")).assert_same_as(&expected);
    let homeless = with("JAVA_HOME", &classes);
    assert!(!homeless.status.success() && homeless.stderr.contains("JAVA_HOME set to a JDK"), "{}", homeless.stderr);
}
