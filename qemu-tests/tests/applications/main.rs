//! Real applications, unmodified, built with their jars' metadata and the agent's. Only the full run includes them.
//!
//! Each is built once for a target. On this machine's, most tests print a row of the table in
//! `docs/reference/applications.md`.
//! The cases of [`corpus`] are the exception: they are built with no metadata, and print no row.

mod application;
mod corpus;
mod languages;
mod netty;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use application::Application;
use libtest_mimic::{Arguments, Trial};
use qemu_tests::figures::{committed_share, instructions};
use qemu_tests::traced::Traced;
use qemu_tests::{Image, Running, closure, hotspot, jars, jdk, npm, own_path, run, write};
use rimage_target::Target;

const REPORT: &str = "-H:+PrintClassInitialization";

fn main() {
    let here: [(&str, fn()); 6] =
        [("closure", closure), ("guava", guava), ("h2", h2), ("javac", javac), ("kotlin", kotlin), ("rhino", rhino)];
    let mut trials = Vec::from(here.map(|(name, test)| trial(name, test)));
    trials.push(trial("languages/clojure", languages::clojure));
    trials.push(trial("languages/groovy", languages::groovy));
    trials.push(trial("languages/clojure-repl", languages::clojure_repl));
    trials.push(trial("languages/groovy-script", languages::groovy_script));
    trials.push(trial("languages/scala", languages::scala));
    for target in Target::self_contained().into_iter().filter(|it| it.runtime.is_linux() || it.runtime.is_darwin()) {
        for (name, test) in [("netty", netty::test as fn(&Target)), ("tool", tool)] {
            let target = target.clone();
            trials.push(trial(&format!("{name}/{}", target.name), move || test(&target)));
        }
    }
    for name in qemu_tests::corpus::names() {
        trials.push(trial(&format!("corpus/{name}"), move || corpus::test(&name)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    let trial = Trial::test(format!("applications/{name}"), move || {
        test();
        Ok(())
    });
    trial.with_ignored_flag(true)
}

fn print_share(image: &Image, package: &str) {
    let (committed, all) = committed_share(&image.path(), package);
    eprintln!("{package}: {committed} of {all} classes are initialized at build time");
    assert!(committed > 0);
}

fn closure() {
    let (program, expected) = closure::traced();
    let compiler = Application::new("Closure Compiler", program, closure::MAIN_CLASS);
    write(&compiler.program.path("small.js"), "alert(1 + 1);");
    let built = compiler.build(&["-O2"]);
    run(compiler.command(&built).args(closure::arguments())).assert_same_as(&expected);
    // Its libraries make URLs, and none opens one.
    assert!(!built.image.bytes().windows(11).any(|window| window == b"ClientHello"), "the image holds TLS");
    compiler.report(&built, &["--js", "small.js"]);
    run(compiler.command(&compiler.unaided()).args(closure::arguments())).assert_same_as(&expected);
}

/// With the libraries as user code, the metadata's conditions are many and come true late.
fn tool(target: &Target) {
    let tool = Application::new("picocli, Jackson, Gson, Logback", Traced::tool(), "app.Tool");
    let packages = ["app", "ch.qos", "com.fasterxml", "com.google", "picocli"];
    let rules = packages.map(|package| format!(r#"{{"includeClasses": "{package}.**"}}"#));
    write(&tool.program.path("all.json"), format!(r#"{{"rules": [{}]}}"#, rules.join(", ")));
    let take_log = || {
        let file = tool.program.path("tool.log");
        let text = fs::read_to_string(&file).unwrap();
        fs::remove_file(file).unwrap();
        text.split_once(' ').expect("a line starts with its date").1.to_owned()
    };
    let expected = run(&mut tool.plain()).succeeded();
    let expected_log = take_log();
    let options = "config-output-dir=metadata,experimental-conditional-config-filter-file=all.json";
    run(tool.program.with_agent(options).arg("app.Tool")).assert_same_as(&expected);
    take_log();

    let built = tool.build(&["-Ob", "--target", &target.name, REPORT]);
    run(&mut tool.command(&built)).assert_same_as(&expected);
    assert_eq!(take_log(), expected_log);
    if target.runs_natively() {
        tool.report(&built, &["orders"]);
        ["com.fasterxml", "picocli"].into_iter().for_each(|package| print_share(&built.image, package));
        run(&mut tool.command(&tool.unaided())).assert_same_as(&expected);
    }
}

fn h2() {
    const ACKNOWLEDGED: &str = "500";
    let ledger = Application::new("H2", Traced::fixture("h2", jars::H2), "app.Ledger");
    let crash = |mut writer: Command, file: &str| {
        let mut writer = Running::start(writer.args(["write", file]));
        while writer.line() != format!("committed {ACKNOWLEDGED}") {}
        writer.kill();
    };
    let tour = run(&mut ledger.traced()).succeeded();
    crash(ledger.plain(), "./hotspot");
    let recovery = run(ledger.traced().args(["recover", "./hotspot", ACKNOWLEDGED])).succeeded();
    assert!(recovery.text().starts_with("ACKNOWLEDGED=1000 TEXT=200000 \nBALANCE=0 GAPS=0 "), "{}", recovery.text());

    let built = ledger.build(&["-Ob"]);
    run(&mut ledger.command(&built)).assert_same_as(&tour);
    crash(ledger.command(&built), "./image");
    run(ledger.command(&built).args(["recover", "./image", ACKNOWLEDGED])).assert_same_as(&recovery);
    ledger.report(&built, &["select count(*) from entry", "./image"]);
    run(&mut ledger.command(&ledger.unaided())).assert_same_as(&tour);
}

fn rhino() {
    const READY: &str = "--initialize-at-build-time=app.Scripts$Standard,org.mozilla";
    let mut rhino = Application::new("Rhino", Traced::fixture("rhino", jars::RHINO), "app.Scripts");
    let scripts = [npm::lodash(), own_path("fixtures/applications/tour.js")];
    let expected = run(rhino.traced().args(&scripts)).succeeded();
    let [plain, ready] =
        [("Rhino", &["-O2"][..]), ("Rhino with a ready scope", &["-O2", READY])].map(|(name, options)| {
            rhino.name = name;
            let built = rhino.build(options);
            run(rhino.command(&built).args(&scripts)).assert_same_as(&expected);
            rhino.report(&built, &["1 + 1"]);
            instructions(&built.image.path(), &["1 + 1"])
        });
    eprintln!("Rhino evaluates 1 + 1 in {plain} instructions, and in {ready} with a ready scope");
    assert!(ready < plain / 4);
    run(rhino.command(&rhino.unaided()).args(&scripts)).assert_same_as(&expected);
}

fn kotlin() {
    let (classes, library) = (tempfile::tempdir().unwrap(), jars::class_path(jars::KOTLIN));
    let mut compiler = hotspot();
    compiler.args(["-cp", &jars::class_path(&[jars::KOTLIN_COMPILER, jars::KOTLIN].concat())]);
    compiler.args(["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect", "-cp", &library, "-d"]);
    run(compiler.arg(classes.path()).arg(own_path("fixtures/applications/Pipeline.kt"))).succeeded();
    let mut pipeline = Application::new("Kotlin coroutines", Traced::of(classes.path()), "Pipeline");
    pipeline.program.class_path.extend([":", &library]);
    let expected = run(&mut pipeline.traced()).succeeded();
    let built = pipeline.build(&["-Ob"]);
    run(&mut pipeline.command(&built)).assert_same_as(&expected);
    pipeline.report(&built, &["briefly"]);
    run(&mut pipeline.command(&pipeline.unaided())).assert_same_as(&expected);
}

fn javac() {
    let nothing = tempfile::tempdir().unwrap();
    let javac = Application::new("javac", Traced::of(nothing.path()), "com.sun.tools.javac.Main");
    let sources = jars::unpack_sources(jars::LANG_SOURCES, &javac.program.path("sources"));
    let options = ["-g", "-parameters", "-Xlint:all", "-d"];
    let expected = run(javac.traced().args(options).arg("hotspot").args(&sources)).succeeded();

    let built = javac.build(&["-Ob"]);
    let home = format!("-J-Djava.home={}", jdk().home().display());
    let outcome = run(javac.command(&built).arg(&home).args(options).arg("image").args(&sources)).succeeded();
    assert_eq!(outcome.stderr, expected.stderr);
    let [ours, theirs] = ["image", "hotspot"].map(|name| contents(&javac.program.path(name)));
    assert!(theirs.len() > 300 && ours == theirs, "the class files differ");

    write(&javac.program.path("Small.java"), "class Small { java.util.List<String> names; }");
    let homeless = run(javac.command(&built).env_remove("JAVA_HOME").env("PATH", "").arg("Small.java"));
    assert!(!homeless.status.success() && homeless.stderr.contains("-Djava.home=JDK"), "{}", homeless.stderr);
    run(javac.command(&built).args([&home, "--release", "11", "Small.java"])).succeeded();
    javac.report(&built, &[&home, "Small.java"]);

    let unaided = javac.unaided();
    let outcome = run(javac.command(&unaided).arg(&home).args(options).arg("unaided").args(&sources));
    assert_eq!(outcome.succeeded().stderr, expected.stderr);
    assert!(contents(&javac.program.path("unaided")) == theirs, "the class files differ");

    let processor = qemu_tests::compile_fixture("defining/processor", &[]);
    write(&javac.program.path("Point.java"), "@Deprecated class Point { int x, y; String all = PointFields.NAMES; }");
    let process = |command: &mut Command, output: &str| {
        command.args(["-processor", "Fields", "-processorpath"]).arg(&processor).args(["-d", output, "Point.java"]);
        (run(command).succeeded().stderr, contents(&javac.program.path(output)))
    };
    let expected = process(&mut javac.plain(), "processed");
    assert!(expected.1.len() == 3 && expected == process(javac.command(&unaided).arg(&home), "ours"));
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let read = |file: &Path| (file.strip_prefix(folder).unwrap().display().to_string(), fs::read(file).unwrap());
    rimage_jdk::files_under(folder).unwrap().iter().map(|file| read(file)).collect()
}

fn guava() {
    let program = Traced::fixture("guava", &[jars::GUAVA, jars::GUAVA_TESTLIB].concat());
    let suites = Application::new("Guava's suites under JUnit", program, "app.Suites");
    let expected = run(&mut suites.traced()).succeeded();
    assert_eq!(expected.text().matches(" tests, 0 failures\n").count(), 8, "{}", expected.text());
    let built = suites.build(&["-Ob", REPORT]);
    run(&mut suites.command(&built)).assert_same_as(&expected);
    suites.report(&built, &["none"]);
    print_share(&built.image, "com.google.common");
    run(&mut suites.command(&suites.unaided())).assert_same_as(&expected);
}
