//! What holds of every image: its size, its bytes, and how it reports an uncaught exception.

use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use qemu_tests::{Image, compile, copy_folder, hotspot, jdk, rimage, run, write};
use rimage_target::Target;

const HELLO: &str =
    r#"class Hello { public static void main(String[] args) { System.out.println("Hello, world!"); } }"#;

/// Reaches lambdas, records, hash tables and a class that is initialized at build time.
const WORDS: &str = r#"
    import java.util.*;
    import java.util.stream.*;

    class Words {
        record Count(String word, long times) {}
        static final Set<String> DULL = new HashSet<>(List.of("a", "the"));

        public static void main(String[] args) {
            var counts = Stream.of(args).filter(word -> !DULL.contains(word))
                .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()));
            counts.forEach((word, times) -> System.out.println(new Count(word, times)));
        }
    }"#;

#[test]
fn hello_world_is_at_most_one_megabyte_on_every_target() {
    for target in Target::self_contained() {
        let image = Image::of_class(&compile(&[("Hello", HELLO)], &[]), "Hello", &["--target", &target.name]);
        assert_eq!(run(&mut image.command()).succeeded().text(), "Hello, world!\n");
        assert!(image.bytes().len() <= 1_000_000, "{}", image.log);
    }
}

#[test]
fn a_box_that_only_passes_through_a_lambda_is_not_made() {
    let source = "class Sum {
        static final java.util.function.UnaryOperator<Integer> TRIPLE = number -> number * 3;
        public static void main(String[] args) {
            int sum = 0;
            for (int i = 0; i < 100_000; i++) sum += TRIPLE.apply(i + args.length);
            System.exit(sum & 1);
        } }";
    let (classes, folder) = (compile(&[("Sum", source)], &[]), tempfile::tempdir().unwrap());
    let mut build = rimage("build");
    build.current_dir(&folder).arg("-cp").arg(classes).args(["Sum", "--dump-ir", "Sum.main"]);
    let dump = run(&mut build).succeeded();
    let stages = Vec::from_iter(dump.text().split("# after").skip(1));
    assert!(stages[0].contains("Integer") && !stages.last().unwrap().contains("Integer"), "{}", dump.text());
}

#[test]
fn one_builder_thread_and_four_give_the_same_bytes() {
    let classes = compile(&[("Words", WORDS)], &[]);
    let [one, four] = ["1", "4"].map(|threads| Image::of_class(&classes, "Words", &["--parallelism", threads]));
    assert!(one.bytes() == four.bytes());
    let words = run(four.command().args(["b", "the", "c", "b"])).succeeded();
    assert_eq!(words.text(), "Count[word=b, times=2]\nCount[word=c, times=1]\n");
}

#[test]
fn other_folders_and_a_fresh_runtime_cache_give_the_same_bytes() {
    let classes = compile(&[("Hello", HELLO)], &[]);
    let elsewhere = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    copy_folder(&classes, &elsewhere.path().join("classes"));
    let mut build = rimage("build");
    build.current_dir(&elsewhere).env("RIMAGE_CACHE", "cache").env("TZ", "Asia/Tokyo").env("LC_ALL", "tr_TR.UTF-8");
    run(build.args(["classes", "-g"])).succeeded();
    let usual = Image::with_defaults(["-cp", classes.to_str().unwrap(), "Hello", "-g"]);
    assert!(fs::read(elsewhere.path().join("hello")).unwrap() == usual.bytes());
}

#[test]
fn other_users_and_times_give_the_same_bytes_with_no_path_of_the_builder() {
    let build = |user: &str, seconds: u64| {
        let home = tempfile::Builder::new().prefix(user).tempdir().unwrap();
        let source = home.path().join("Hello.java");
        write(&source, HELLO);
        let time = UNIX_EPOCH + Duration::from_secs(seconds);
        fs::File::options().write(true).open(&source).unwrap().set_modified(time).unwrap();
        let mut build = rimage("build");
        build.env("USER", user).env("LOGNAME", user).env("TMPDIR", home.path());
        run(build.arg(&source).args(["-g", "-o"]).arg(home.path().join("hello"))).succeeded();

        let bytes = fs::read(home.path().join("hello")).unwrap();
        let (root, cache) = (rimage_testkit::root().canonicalize().unwrap(), rimage_jdk::cache_folder("").unwrap());
        let text = String::from_utf8_lossy(&bytes);
        for path in [home.path(), &root.join(""), &cache, jdk().home(), ".cargo/".as_ref(), ".rustup/".as_ref()] {
            assert!(!text.contains(path.to_str().unwrap()), "the image holds {}", path.display());
        }
        assert!(!text.contains(user));
        bytes
    };
    assert!(build("first-builder", 1_000_000_000) == build("second-builder", 1_700_000_000));
}

#[test]
fn an_uncaught_exception_is_reported_as_on_hotspot() {
    let source = r#"
        class Crash {
            static class Late { static final int VALUE = divide(1, System.getProperty("absent", "").length()); }
            static int divide(int a, int b) { return a / b; }

            public static void main(String[] args) throws Exception {
                System.out.println("before");
                Runnable read = () -> System.out.println(Late.VALUE);
                try (AutoCloseable resource = () -> System.out.println(args[2])) {
                    java.util.List.of(read).forEach(Runnable::run);
                }
            }
        }"#;
    let classes = compile(&[("Crash", source)], &[]);
    let expected = run(hotspot().arg("-cp").arg(&classes).arg("Crash"));
    for part in
        ["Exception in thread \"main\"", "Suppressed: ", "Caused by: ", "(Crash.java:4)", "at java.base/", " more"]
    {
        assert!(expected.stderr.contains(part), "{}", expected.stderr);
    }
    for target in Target::self_contained() {
        let outcome = run(&mut Image::of_class(&classes, "Crash", &["--target", &target.name]).command());
        outcome.assert_same_as(&expected);
        // Another system's class library has its own line numbers, or none.
        let is_foreign = |line: &str| target.runtime.is_darwin() && line.contains("at java.base/");
        let lines = |text: &str| {
            let cut = |line: &str| line.split_once('(').filter(|_| is_foreign(line)).map_or(line, |it| it.0).to_owned();
            text.split('\n').map(cut).collect::<Vec<_>>()
        };
        assert_eq!(lines(&outcome.stderr), lines(&expected.stderr));
    }
}
