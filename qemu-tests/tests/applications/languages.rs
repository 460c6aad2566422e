//! Programs in other languages of the JVM, each compiled by its own compiler.

use std::process::Command;

use qemu_tests::traced::Traced;
use qemu_tests::{Image, hotspot, jars, own_path, run};

use crate::application::Application;

/// `complete` adds the compiler's main class and arguments, given the folder for the classes.
fn compare(
    main_class: &'static str,
    [library, compiler]: [&[&str]; 2],
    builds: &[&[&str]],
    complete: impl for<'a> FnOnce(&'a mut Command, &str) -> &'a mut Command,
) {
    let (classes, sources) = (tempfile::tempdir().unwrap(), own_path("fixtures/applications"));
    let (output, jars) = (classes.path().to_str().unwrap(), jars::class_path(&[compiler, library].concat()));
    let mut command = hotspot();
    run(complete(command.current_dir(sources).args(["-cp", &format!(".:{output}:{jars}")]), output)).succeeded();

    let mut tour = Application::new(main_class, Traced::of(classes.path()), main_class);
    tour.program.class_path.extend([":", &jars::class_path(library)]);
    let expected = run(&mut tour.traced()).succeeded();
    for options in builds {
        run(&mut tour.command(&tour.build(options))).assert_same_as(&expected);
    }
    run(&mut tour.command(&tour.unaided())).assert_same_as(&expected);
}

pub fn scala() {
    compare("Tour", [jars::SCALA, jars::SCALA_COMPILER], &[&["-O2"]], |java, output| {
        java.args(["scala.tools.nsc.Main", "-usejavacp", "-nowarn", "-d", output, "Tour.scala"])
    });
}

pub fn groovy() {
    compare("Tour", [jars::GROOVY, &[]], &[&["-Ob"]], |java, output| {
        java.args(["org.codehaus.groovy.tools.FileSystemCompiler", "-d", output, "Tour.groovy"])
    });
}

pub fn clojure() {
    compare("tour", [jars::CLOJURE, &[]], &[&["-Ob"], &["-Ob", "--initialize-at-build-time"]], |java, output| {
        java.args([&format!("-Dclojure.compile.path={output}"), "clojure.lang.Compile", "tour"])
    });
}

/// Builds a language's own launcher, and has it evaluate source that the build has not seen.
fn evaluate(library: &[&str], main_class: &str, arguments: &[&str], input: &str) {
    let (jars, sources) = (jars::class_path(library), own_path("fixtures/applications"));
    let image = Image::with_defaults(["-Ob", "-cp", &jars, main_class]);
    let complete = |command: &mut Command| {
        let input = std::fs::File::open(sources.join(input)).unwrap();
        let child = command.current_dir(&sources).args(arguments).stdin(input).output().unwrap();
        assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
        String::from_utf8(child.stdout).unwrap()
    };
    let expected = complete(hotspot().args(["-cp", &jars, main_class]));
    assert!(expected.lines().count() >= 5, "{expected}");
    assert_eq!(complete(&mut image.command()), expected);
}

pub fn groovy_script() {
    evaluate(jars::GROOVY, "groovy.ui.GroovyMain", &["Tour.groovy"], "Tour.groovy");
}

pub fn clojure_repl() {
    evaluate(jars::CLOJURE, "clojure.main", &[], "session.clj");
}
