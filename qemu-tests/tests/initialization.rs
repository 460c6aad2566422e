//! Class initialization at build time: what the builder decides, what users can choose, and what it refuses.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use qemu_tests::{Dice, Image, Outcome, compile, compile_fixture, copy_folder, hotspot, rimage, run, write};
use tempfile::TempDir;

/// The body of a key that protects nothing: P-256's private value 1, in PKCS #8.
const KEY: &str = "MEECAQAwEwYHKoZIzj0CAQYIKoZIzj0DAQcEJzAlAgEBBCAAAAAAAAAAAAAAAAAA\nAAAAAAAAAAAAAAAAAAAAAAAAAQ==";

/// A working directory with the fixtures' classes in `classes`, and the files that they read.
struct Project(TempDir);

impl Project {
    fn new() -> Project {
        let project = Project(tempfile::Builder::new().prefix("my project").tempdir().unwrap());
        copy_folder(&compile_fixture("initialization", &[]), &project.path("classes"));
        let label = "PRIVATE KEY";
        write(&project.path("key.pem"), format!("-----BEGIN {label}-----\n{KEY}\n-----END {label}-----\n"));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn build(&self, main_class: &str, options: &str) -> Outcome {
        let mut build = rimage("build");
        build.current_dir(&self.0).env("TOKEN", "s3cret").args(["-Ob", "-cp", "classes", main_class, "-o", "image"]);
        run(build.args(options.split_whitespace()))
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        run(Command::new(self.path("image")).args(arguments))
    }

    #[track_caller]
    fn assert_refused(&self, main_class: &str, options: &str, parts: &[&str]) {
        let Outcome { status, stderr, .. } = self.build(main_class, options);
        assert!(status.code() == Some(1) && parts.iter().all(|part| stderr.contains(part)), "{main_class}: {stderr}");
        assert!(!self.path("image").exists());
    }

    #[track_caller]
    fn assert_hazard(&self, name: &str, parts: &[&str]) {
        let class = format!("app.Hazards${name}");
        self.assert_refused(&class, &format!("--initialize-at-build-time={class}"), parts);
    }

    /// The kind and the reason in the report.
    fn decision(&self, class: &str) -> String {
        let report = fs::read_to_string(self.path("image.initialization.csv")).unwrap();
        let row = report.lines().find_map(|line| line.strip_prefix(class)?.strip_prefix(','));
        row.unwrap_or_else(|| panic!("the report lacks {class}")).to_owned()
    }

    #[track_caller]
    fn assert_decided(&self, class: &str, kind: &str, reason: &str) {
        let decision = self.decision(class);
        assert!(decision.starts_with(kind) && decision.contains(reason), "{class}: {decision}");
    }
}

#[test]
fn a_table_may_take_tens_of_millions_of_steps() {
    let holder = |name: &str, turns: u32| {
        format!(
            "static class {name} {{ static final int[] TABLE = new int[256];
                static {{ for (int i = 0; i < {turns}; i++) TABLE[i & 255] += i * i; }} }}"
        )
    };
    let (costly, endless) = (holder("Costly", 3_000_000), holder("Endless", 100_000_000));
    let main = "public static void main(String[] args) { IO.println(Costly.TABLE[args.length] + Endless.TABLE[1]); }";
    let project = Project::new();
    let classes = compile(&[("Main", &format!("public class Main {{ {costly} {endless} {main} }}"))], &[]);
    copy_folder(&classes, &project.path("classes"));
    project.build("Main", "-H:+PrintClassInitialization").succeeded();
    project.assert_decided("Main$Costly", "BUILD_TIME", "");
    project.assert_decided("Main$Endless", "RUN_TIME", "too long");
    project.run(&[]).assert_same_as(&run(hotspot().arg("-cp").arg(classes).arg("Main")));
}

#[test]
fn safe_initializers_commit_and_the_report_says_why_others_do_not() {
    let project = Project::new();
    let options = "-O2 -H:+PrintClassInitialization --trace-class-initialization=app.Automatic$Roots --print-heap";
    let log = project.build("app.Automatic", options).succeeded().stderr;
    for arguments in [&[][..], &["one"]] {
        let expected = run(hotspot()
            .args(["-Dfast=true", "-cp"])
            .arg(project.path("classes"))
            .arg("app.Automatic")
            .args(arguments));
        project.run(&[&["-J-Dfast=true"], arguments].concat()).assert_same_as(&expected);
    }
    project.assert_decided("app.Automatic$Table", "BUILD_TIME", "proven safe:");
    project.assert_decided("app.Automatic$Margin", "BUILD_TIME", "after the analysis");
    project.assert_decided("app.Automatic$Page", "BUILD_TIME", "after the analysis");
    project.assert_decided("app.Automatic$Stack", "RUN_TIME", "reads app.Automatic$Settings.depth");
    project.assert_decided("app.Automatic$Roots", "RUN_TIME", "reads the system property fast");
    project.assert_decided("app.Automatic$HeldRoots", "BUILD_TIME", "proven safe:");
    project.assert_decided("app.Automatic$HeldRoots$Holder", "RUN_TIME", "reads the system property fast");
    let parts =
        ["app.Automatic$Roots is RUN_TIME", "(Automatic.java:35)", " byte[]\n", " app.Automatic$Table.SQUARES\n"];
    assert!(parts.iter().all(|part| log.contains(part)), "{log}");
}

#[test]
fn a_hot_loop_does_not_check_a_run_time_class_in_each_turn() {
    let dumps = Project::new().build("app.Automatic", "-O2 --dump-ir app.Automatic.hotLoop").succeeded();
    let blocks: Vec<&str> = dumps.text().rsplit("# after").next().unwrap().split("\nb").skip(1).collect();
    let successors = |block: usize| {
        let words = blocks[block].trim_end().lines().last().unwrap().split([' ', ',']);
        words.filter_map(|word| word.strip_prefix('b')?.parse::<usize>().ok()).collect::<Vec<_>>()
    };
    let is_in_loop = |block: usize| {
        let mut reached = successors(block);
        for _ in &blocks {
            reached = BTreeSet::from_iter(reached.iter().flat_map(|&it| successors(it)).chain(reached.clone()))
                .into_iter()
                .collect();
        }
        reached.contains(&block)
    };
    let looping =
        |text: &str| (0..blocks.len()).filter(|&it| blocks[it].contains(text)).map(is_in_loop).collect::<Vec<_>>();
    assert_eq!(looping("Class.initialized"), [false], "{}", dumps.text());
    assert!(looping("sqrt").contains(&true), "{}", dumps.text());
}

#[test]
fn a_chosen_class_reads_the_build_machine_and_its_libraries_start_afresh() {
    let project = Project::new();
    write(&project.path("data/plugin.txt"), "app.Chosen$Plugin\r\n");
    write(&project.path("data/packed"), "unpacked");
    run(Command::new("gzip").arg(project.path("data/packed"))).succeeded();
    write(&project.path("classes/app/note.txt"), "noted");
    write(&project.path("classes/META-INF/services/java.util.function.Supplier"), "app.Chosen$Plugin");
    let properties = "\u{feff}# options\r\nArgs = --initialize-at-build-time=app.Chosen$Data, \\\r\n  -Dgreeting=hello -Dmode=lost\r\n";
    write(&project.path("classes/META-INF/native-image/app/native-image.properties"), properties);
    let options = "-Dmode=build -H:+PrintClassInitialization --trace-class-initialization=lib.Library \
        --trace-object-instantiation=lib.Library$Colour";
    let log = project.build("app.Chosen", options).succeeded().stderr;
    assert_eq!(log.matches("library starts in mode build").count(), 1, "{log}");
    let parts =
        ["lib.Library is RERUN", "at app.Chosen$Data.<clinit>(Chosen.java:50)", "at lib.Library$Colour.<clinit>"];
    assert!(parts.iter().all(|part| log.contains(part)), "{log}");
    project.assert_decided(
        "app.Chosen$Base",
        "BUILD_TIME",
        "native-image.properties), for its subtype app.Chosen$Data",
    );

    let on_hotspot = run(hotspot().current_dir(&project.0).args(["-Dgreeting=hello", "-cp", "classes", "app.Chosen"]));
    let shared: Vec<&str> = on_hotspot.text().lines().skip(1).take(13).collect();
    fs::remove_dir_all(project.path("data")).unwrap();
    let outcome = project.run(&["-J-Dmode=run"]).succeeded();
    let own = ["buildtime runtime", "library starts in mode run", "build1 run1 []"];
    assert_eq!(outcome.text().lines().collect::<Vec<_>>(), [&shared[..], &own].concat());

    let bytes = fs::read(project.path("image")).unwrap();
    assert!(bytes.len() < 8 << 20, "the empty buffer is stored");
    assert!(!bytes.windows(16).any(|window| window == b"an unused method"));
    let too_late = project.run(&["-Dgreeting=bye"]);
    assert!(too_late.status.code() == Some(1) && too_late.stderr.contains("pass -Dgreeting=bye to rimage build"));
}

#[test]
fn a_chosen_package_may_probe_and_log_and_leaves_to_the_run_what_needs_it() {
    let project = Project::new();
    fs::remove_file(project.path("classes/whole/Service$Optional.class")).unwrap();
    let settings = "handlers=whole.Service$Printer\nwhole.level=FINE\nshared.level=FINER\n";
    write(&project.path("logging.properties"), settings);
    let own_options = "classes/META-INF/native-image/whole/native-image.properties";
    write(
        &project.path(own_options),
        "Args=--initialize-at-build-time=whole --initialize-at-run-time=whole.Service$Late",
    );
    project.build("whole.Service", "-H:+PrintClassInitialization").succeeded();
    let configuration = &*format!("-Djava.util.logging.config.file={}", project.path("logging.properties").display());
    let expected = run(hotspot().current_dir(&project.0).args([configuration, "-cp", "classes", "whole.Service"]));
    project.run(&[configuration]).assert_same_as(&expected.succeeded());
    project.assert_decided("whole.Service", "BUILD_TIME", own_options);
    project.assert_decided("whole.Service$Keeper", "R", "it would keep an instance of lib.Library");
    project.assert_decided("whole.Service$KeepersHeir", "R", "it needs whole.Service$Keeper");
    project.assert_decided("whole.Service$Broken", "RERUN", "it throws java.lang.IllegalStateException");
    project.assert_decided("whole.Service$Unusable", "RUN_TIME", "it throws java.lang.NumberFormatException");
    project.assert_decided("whole.Service$Counter", "R", "it needs java.util.concurrent.atomic.");
    project.assert_decided("whole.Service$Early", "RUN_TIME", "it needs whole.Service$Late");
    project.assert_decided("whole.Service$Timer", "RUN_TIME", "it reads System.nanoTime");
    project.assert_decided("whole.Service$Adapter", "RUN_TIME", "NoClassDefFoundError");
    project.assert_decided("whole.Service$Identity", "RUN_TIME", "needs the run");
    project.assert_decided("whole.Service$Pool", "RUN_TIME", "it counts the processors");
    project.build("whole.Service", "--initialize-at-build-time=whole.Service$Timer").succeeded();
    assert!(project.run(&[]).text().contains("time goes on true"));

    fs::remove_file(project.path("image")).unwrap();
    let named = "--initialize-at-build-time=whole.Service$Identity";
    project.assert_refused("whole.Service", named, &["cannot be initialized at build time", "needs the run"]);
}

#[test]
fn the_jdks_shutdown_hooks_are_added_afresh_in_the_run() {
    let source = r#"class Main {
        static { new java.io.File("absent").deleteOnExit(); }
        void main(String[] args) { new java.io.File(args[0]).deleteOnExit(); }
    }"#;
    let classes = compile(&[("Main", source)], &[]);
    let image = Image::build(["-Ob", "--initialize-at-build-time=Main", "-cp", classes.to_str().unwrap(), "Main"]);
    let file = tempfile::NamedTempFile::new().unwrap();
    run(image.command().arg(file.path())).succeeded();
    assert!(!file.path().exists());
}

#[test]
fn choices_follow_the_hierarchy_and_conflicts_name_both_sources() {
    let project = Project::new();
    let file = "classes/META-INF/native-image/app/native-image.properties";
    write(&project.path(file), "Args=--initialize-at-run-time=app.Automatic$Named");
    let sources = [file, "the command line"];
    project.assert_refused("app.Automatic", "--initialize-at-build-time=app.Automatic$Named", &sources);
    let parts = [file, "the command line", "a supertype of app.Automatic$Child"];
    project.assert_refused("app.Automatic", "--initialize-at-build-time=app.Automatic$Child", &parts);
    let options = "--initialize-at-build-time=app.Hazards$Stranger --initialize-at-run-time=lib";
    project.assert_refused("app.Hazards$Stranger", options, &["=app.Hazards$Stranger (from", "run-time=lib (from"]);

    let options =
        "--initialize-at-build-time=app --initialize-at-run-time=app.Automatic$Table -H:+PrintClassInitialization";
    project.build("app.Automatic", options).succeeded();
    project.assert_decided("app.Automatic$Child", "RUN_TIME", "for its supertype app.Automatic$Parent");
    project.assert_decided("app.Automatic$Table", "RUN_TIME", "the command line");
    project.assert_decided("app.Automatic$Roots", "BUILD_TIME", "build-time=app (from the command line)");
    project.run(&[]).assert_same_as(&run(hotspot().arg("-cp").arg(project.path("classes")).arg("app.Automatic")));
}

#[test]
fn what_belongs_to_the_builders_process_is_refused_with_its_path_and_origin() {
    let project = Project::new();
    let path =
        ["a started thread", "the static field app.Hazards$RunningThread.THREADS holds", "(Hazards.java:30)", "fix:"];
    project.assert_hazard("RunningThread", &path);
    project.assert_hazard("LostThread", &["starts a thread", "(Hazards.java:37)"]);
    project.assert_hazard("OpenFile", &["a file that is open", "whose field fd holds a java.io.FileDescriptor"]);
    project.assert_hazard("NativeMemory", &["native memory", "NativeMemory.BUFFER"]);
    project.assert_hazard("Stranger", &["an instance of lib.Library", "add --initialize-at-build-time=lib.Library,"]);
    project
        .assert_hazard("Singleton", &["Session.current holds too", "--initialize-at-build-time=lib.Library$Session,"]);
    project.assert_hazard("Throwing", &["cannot be initialized at build time", "NoSuchFileException", "Hazards.read"]);
    project.assert_hazard("Writing", &["opens written.txt for writing"]);
    assert!(!project.path("written.txt").exists());
    let both = "--initialize-at-build-time=app.Hazards$Singleton,lib.Library$Session";
    project.build("app.Hazards$Singleton", both).succeeded();
    assert_eq!(project.run(&[]).text(), "true\n");
}

#[test]
fn a_run_time_class_may_look_up_an_object_of_a_chosen_class() {
    let project = Project::new();
    project.build("app.Hazards$Lender", "--initialize-at-build-time=app.Hazards$Lender").succeeded();
    assert_eq!(project.run(&[]).text(), "true\n");
}

#[test]
fn generators_seeded_by_the_build_are_refused() {
    let project = Project::new();
    for name in ["OwnGenerator", "StaticSeed", "JdkGenerator"] {
        project.assert_hazard(
            name,
            &["seeded from the clock or from entropy", &format!("static field app.Hazards${name}.")],
        );
    }
    project.build("app.Hazards$Harmless", "--initialize-at-build-time=app.Hazards$Harmless").succeeded();
    assert_eq!(project.run(&[]).text(), "-1170105035 0 true 148\n");
}

#[test]
fn leaks_fail_the_build_unless_they_are_allowed_by_name() {
    let project = Project::new();
    let allow = |name: &str| format!("--allow-in-image-heap={name}");
    project.assert_hazard("Key", &["a private key", &allow("app.Hazards$Key.KEY")]);
    project.assert_hazard("KeyText", &["a private key"]);
    project.assert_hazard("Home", &["home directory", &allow("user.home")]);
    project.assert_hazard("WorkingDirectory", &["working directory", &allow("user.dir")]);
    project.assert_hazard("User", &[&allow("user.name")]);
    project.assert_hazard("Variable", &["environment variable TOKEN", &allow("TOKEN")]);
    let options = "--initialize-at-build-time=app.Hazards$Home -H:+DetectUserDirectoriesInImageHeap";
    project.assert_refused("app.Hazards$Derived", options, &["home directory"]);
    project.build("app.Hazards$Variable", &format!("--initialize-at-build-time=app {}", allow("TOKEN"))).succeeded();
    assert_eq!(project.run(&[]).text(), "Bearer s3cret\n");
}

/// A class of nested classes whose initializers read and write each other, print and fail, and a method that uses them.
fn random_graph(name: &str, dice: &mut Dice) -> String {
    let count = 2 + dice.below(5);
    let mut source = format!("class {name} {{\n");
    for index in 0..count {
        let parent =
            if index > 0 && dice.below(4) == 0 { format!("extends C{}", dice.below(index)) } else { String::new() };
        _ = write!(
            source,
            "static class C{index} {parent} {{ static int v = {index}; static final int[] A = {{1}}; static final int F; static {{ int s = 1;"
        );
        for _ in 0..dice.below(4) {
            // Most edges go one way, so that not every graph is a cycle.
            let other = if index > 0 && dice.below(4) != 0 { dice.below(index) } else { dice.below(count) };
            let statement = match dice.below(14) {
                0..=3 if other != index => format!("s = s * 7 + C{other}.F;"),
                0..=5 => format!("s = s * 5 + C{other}.v;"),
                6 => format!("if (C{other}.A != null) s += C{other}.A[0];"),
                7 => format!("C{other}.v = s;"),
                8 => format!("if (C{other}.A != null) C{other}.A[0] += s;"),
                9 => format!("System.out.print(\"init{index}:\" + s + ' ');"),
                10 => "if (s % 2 == 1) throw new IllegalStateException(\"odd\");".to_owned(),
                11 => format!("try {{ s += C{other}.get(); }} catch (LinkageError e) {{ s = -s; }}"),
                _ => format!("v += s + C{other}.get();"),
            };
            source += &statement;
        }
        source += " F = s; } static int get() { return F + 1; } }\n";
    }
    source += "static void run() {\n";
    for _ in 0..2 * count {
        let class = dice.below(count);
        let expression = ["C#.F", "C#.v", "C#.A[0]", "C#.get()", "C#.F", "++C#.v", "++C#.A[0]"][dice.below(7)];
        let expression = expression.replace('#', &class.to_string());
        _ = writeln!(source, "try {{ Graphs.show({expression}); }} catch (LinkageError e) {{ Graphs.show(e); }}");
    }
    source + "System.out.println(); } }\n"
}

#[test]
fn five_hundred_random_graphs_of_initializers_behave_as_on_hotspot() {
    let mut dice = Dice::new(1);
    let names: Vec<String> = (0..500).map(|index| format!("G{index}")).collect();
    let calls: String = names.iter().map(|name| format!("{name}.run();")).collect();
    let mut source = format!(
        "public class Graphs {{ static void show(Object it) {{ System.out.print(it + \" \"); }} void main() {{ {calls} }} }}\n"
    );
    source.extend(names.iter().map(|name| random_graph(name, &mut dice)));
    let classes = compile(&[("Graphs", &source)], &[]);
    let image = Image::of_class(&classes, "Graphs", &["-H:+PrintClassInitialization"]);
    run(&mut image.command()).assert_same_as(&run(hotspot().arg("-cp").arg(&classes).arg("Graphs")));

    let report = fs::read_to_string(image.path().with_added_extension("initialization.csv")).unwrap();
    for decision in ["proven safe:", "after the analysis", "forms a cycle", "it writes", "makes an exception"] {
        let count = report.lines().filter(|line| line.starts_with('G') && line.contains(decision)).count();
        assert!(count >= 10, "only {count} classes have the decision `{decision}`");
    }
}
