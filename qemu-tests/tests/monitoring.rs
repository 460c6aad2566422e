//! Flight recordings and heap dumps, read back by the JDK and by NetBeans. Only the full run has the latter, which
//! Maven fetches, and the emulated Linux target.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use expect_test::expect;
use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Host, Image, compile, compile_fixture, hotspot, jars, jdk, own_path, rimage, run};

const ARM: &str = "aarch64-unknown-linux-none";
const MAC: &str = "aarch64-apple-darwin";
const NETBEANS: &[&str] = &["org.netbeans.modules:org-netbeans-lib-profiler:RELEASE220"];

fn main() {
    let tests: [(&str, bool, fn()); 10] = [
        ("recordings_on_this_machine", false, || recordings(&[])),
        ("recordings_on_macos", false, || recordings(&["-Ob", "--target", MAC])),
        ("recordings_on_aarch64", true, || recordings(&["-Ob", "--target", ARM])),
        ("without_the_option_events_do_nothing", false, without_the_option_events_do_nothing),
        ("heap_dumps_are_made_and_refused", false, || _ = dumps(&["-Ob"])),
        ("heap_dumps_are_read_on_this_machine", true, || read_dumps(&[])),
        ("heap_dumps_are_read_from_a_large_heap", true, || read_dumps(&["-Ob", "--large-heap"])),
        ("heap_dumps_are_read_from_aarch64", true, || read_dumps(&["-Ob", "--target", ARM])),
        ("heap_dumps_are_read_from_macos", true, || read_dumps(&["-Ob", "--target", MAC])),
        ("heap_dumps_show_defined_classes", true, heap_dumps_show_defined_classes),
    ];
    let trial = |(name, is_long, test): (&str, bool, fn())| {
        let trial = Trial::test(name, move || {
            test();
            Ok(())
        });
        trial.with_ignored_flag(is_long)
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit();
}

fn folder(image: &Image) -> std::path::PathBuf {
    image.path().with_file_name("")
}

#[track_caller]
fn assert_refused(image: &Image, option: &str, problem: &str) {
    let outcome = run(image.command().arg(option));
    assert_eq!((outcome.status.code(), outcome.text()), (Some(1), ""), "{}", outcome.stderr);
    assert!(outcome.stderr.starts_with("error: invalid option -XX:"), "{}", outcome.stderr);
    assert!(outcome.stderr.contains(problem), "{}", outcome.stderr);
}

fn recordings(options: &[&str]) {
    let classes = compile_fixture("monitoring/recorded", &[]);
    let image = Image::of_class(&classes, "Recorded", &[&["--enable-monitoring=jfr"], options].concat());
    assert!(!image.log.contains("warning"), "{}", image.log);
    let start = "-XX:StartFlightRecording=filename=tour.jfr,name=Tour,jdk.ExecuteVMOperation#threshold=0ms,\
                 jdk.SafepointBegin#enabled=true,jdk.SafepointBegin#threshold=0ms,\
                 jdk.SafepointEnd#enabled=true,jdk.SafepointEnd#threshold=0ms";
    let small = "-XX:FlightRecorderOptions=maxchunksize=1m,memorysize=1m,repository=chunks";
    assert_eq!(run(image.command().args(["-J-Dcolor=red", start, "tour"])).succeeded().stderr, "");
    let api = run(image.command().args([small, "api"])).succeeded();
    assert_eq!((api.text(), &*api.stderr), ("true false An order 2\nstreamed order\n", ""));
    assert_eq!(fs::read_dir(folder(&image).join("chunks")).unwrap().count(), 0);

    let mut reader = hotspot();
    reader.current_dir(folder(&image)).arg("-XX:TieredStopAtLevel=1").arg("-cp");
    reader.arg(compile_fixture("monitoring/readers", &[])).arg("Recordings");
    let facts = run(reader.args(["tour.jfr", "filtered.jfr", "rotated.jfr", "lossy.jfr"])).succeeded();
    let is_optimized = !options.contains(&"-Ob");
    expect![[r#"
        An order | [Acme, Shop] | [startTime, duration, eventThread, stackTrace, item, isPaid, tiny, letter, small, count, large, rate, clerk, kind, price]
        true | true | -3 | 8364 | -300 | -5 | -9223372036854775807 | 1.5 | -2.25 | main | main | [I
        order tour main | 90 | (Ljava/lang/String;)V | 8
        large | true
        virtual | true | light
        periodic | 1
        information | true | true | true | Tour | red
        start | main | tour main | true
        sleep | PT0.06S | true | tour main
        park | PT0.05S | true
        enter | worker | true
        wait | PT0.05S | true
        Allocation Failure | Young | [Young] | [Copy roots, Copy reachable objects, Clear references] | []
        [Before GC, After GC] | true | YoungCollection | true | true
        System.gc() | Full | [Full] | [Mark, Plan, Compact] | [Trace objects, Clear references]
        [Before GC, After GC] | true | FullCollection | true | true
        requested | tour main
        hot | mix hot tour main | main | STATE_RUNNABLE | Inlined
        allocated | [LRecorded$Gate; in garbage tour main
        filtered.jfr | 4 | 9 | 0 | false
        rotated.jfr | 400000 | 99999 | 0 | false
        lossy.jfr | true | 49999 | 0 | true
    "#]]
    .assert_eq(&if is_optimized { facts.text().into() } else { facts.text().replace("JIT compiled", "Inlined") });

    let tool = |arguments: &[&str]| {
        let mut tool = jdk().tool("jfr");
        run(tool.current_dir(folder(&image)).arg("-J-XX:TieredStopAtLevel=1").args(arguments)).succeeded()
    };
    let summary = tool(&["summary", "rotated.jfr"]);
    let chunks = summary.text().lines().find_map(|line| line.strip_prefix(" Chunks: ")?.parse::<u32>().ok());
    assert!(chunks > Some(1), "{}", summary.text());
    assert!(tool(&["print", "tour.jfr"]).text().contains("Recorded.mix(long) line: 71"));

    if options.is_empty() {
        assert_refused(&image, "-XX:StartFlightRecording=settings=absent.jfc", "Could not find file 'absent.jfc'");
        assert_refused(&image, "-XX:StartFlightRecording=filename=absent/out.jfr", "not able to write to file");
        assert_refused(&image, "-XX:FlightRecorderOptions=stackdepth=0", "stackdepth must be at least 1");
        assert_refused(&image, "-XX:FlightRecorderOptions=memorysize=much", "expected a number");
        assert_refused(&image, "-XX:NoSuchRatio=8", "no such option");
        run(image.command().args(["-XX:GCStress=500", "-XX:StartFlightRecording=filename=stress.jfr", "tour"]))
            .succeeded();
        run(image.command().args(["-Xmx16m", "-XX:StartFlightRecording=filename=full.jfr", "exhaust"])).succeeded();
        for (file, item) in [("stress.jfr", "virtual"), ("full.jfr", "squeezed")] {
            assert!(tool(&["print", "--events", "acme.Order", file]).text().contains(&format!("item = \"{item}\"")));
        }
    }
}

fn without_the_option_events_do_nothing() {
    let source = r#"
        public class Quiet extends jdk.jfr.Event {
            public static void main(String[] args) {
                Quiet event = new Quiet();
                event.begin();
                event.commit();
                System.out.println(event.isEnabled() + " " + jdk.jfr.FlightRecorder.isAvailable());
                try {
                    new jdk.jfr.Recording().start();
                } catch (IllegalStateException absent) {
                    System.out.println(absent.getMessage());
                }
            }
        }"#;
    let image = Image::of_class(&compile(&[("Quiet", source)], &[]), "Quiet", &["-Ob"]);
    let expected = "false false\nThis image has no flight recorder: build it with --enable-monitoring=jfr\n";
    assert_eq!(run(&mut image.command()).succeeded().text(), expected);
    assert!(image.bytes().len() < 600_000, "{} bytes", image.bytes().len());
    assert_refused(&image, "-XX:StartFlightRecording", "--enable-monitoring");
}

/// Leaves a dump of each kind in the image's folder.
fn dumps(options: &[&str]) -> Image {
    let source = own_path("fixtures/monitoring/dumped/Dumped.java");
    let image = Image::build([&[source.to_str().unwrap(), "--enable-monitoring=heapdump"], options].concat());
    let output = |arguments: &[&str]| run(image.command().args(arguments)).succeeded().text().to_owned();
    let size = |name: &str| fs::metadata(folder(&image).join(name)).unwrap().len();
    assert_eq!(output(&["bean"]), "File exists\nNo such file or directory\nbean 3\n");
    assert_eq!(fs::metadata(folder(&image).join("bean.hprof")).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(output(&["-XX:GCStress=1000", "api"]), "api 3\n");
    assert_eq!(output(&["-Xmx16m", "full"]), "full 3\n");
    let messages = output(&["-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=full.hprof", "full"]);
    let created = format!("Dumping heap to full.hprof ...\nHeap dump file created [{} bytes]", size("full.hprof"));
    assert_eq!(messages, format!("java.lang.OutOfMemoryError: Java heap space\n{created}\nfull 3\n"));
    assert!(size("full.hprof") > 15_000_000);

    let mut child = image.command().arg("signal").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ready");
    run(Command::new("sh").arg("-c").arg(format!("kill -USR1 {}", child.id()))).succeeded();
    let name = format!("java_pid{}.hprof", child.id());
    assert_eq!(lines.next().unwrap(), format!("Dumping heap to {name} ..."));
    assert!(lines.next().unwrap().starts_with("Heap dump file created"));
    assert!(child.wait().unwrap().success());
    fs::rename(folder(&image).join(name), folder(&image).join("signal.hprof")).unwrap();
    assert!(fs::read(folder(&image).join("signal.hprof")).unwrap().starts_with(b"JAVA PROFILE 1.0.2\0"));
    assert_refused(&image, "-XX:StartFlightRecording", "--enable-monitoring=jfr");
    image
}

/// `root` is the kind of root that holds the program's local variable, or `null` if an object holds it.
fn assert_dump_of_graph(folder: &Path, kind: &str, root: &str) {
    let jar = jars::class_path(NETBEANS);
    let class_path = format!("{}:{jar}", compile_fixture("monitoring/hprof", &["-cp", &jar]).display());
    let dump = Path::new(kind).with_extension("hprof");
    let facts = run(hotspot().current_dir(folder).args(["-cp", &class_path, "Dumps"]).arg(dump)).succeeded();
    let graph = "node 0, node 1, node 2, node 0, -3, -9223372036854775803, 1.5, z, true, [1, -2, 300]";
    assert_eq!(facts.text(), format!("[{graph}, Dumped$Node[] Dumped$Named, 3, 0, {kind} {root}, true]\n"));
}

fn read_dumps(options: &[&str]) {
    let image = dumps(options);
    for kind in ["bean", "api", "full", "signal"] {
        assert_dump_of_graph(&folder(&image), kind, "Java frame");
    }
}

fn heap_dumps_show_defined_classes() {
    let (host, empty) = (Host::new(&["-Ob", "--enable-monitoring=heapdump"]), tempfile::tempdir().unwrap());
    let options = ["-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=full.hprof"];
    let api = run(&mut rimage("api")).succeeded();
    let classes = compile_fixture("monitoring/dumped", &["-cp", api.text().trim_end()]);
    run(host.command(&options, &classes, "Dumped").arg("full").current_dir(&empty)).succeeded();
    assert_dump_of_graph(empty.path(), "full", "null");
}
