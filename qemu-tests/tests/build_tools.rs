//! GraalVM's own Maven plugin, frameworks that use it, and real releases of Log4j. Maven fetches those, so only the
//! full run includes these tests.

use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Image, MavenProject, compile, hotspot, jars, rimage, run};

fn main() {
    let tests: [(&str, fn()); 7] = [
        ("spring_with_a_database_answers_as_on_hotspot", spring_with_a_database_answers_as_on_hotspot),
        ("quarkus_with_a_database_answers_as_on_hotspot", quarkus_with_a_database_answers_as_on_hotspot),
        ("a_spring_boot_jar_builds_as_it_is", a_spring_boot_jar_builds_as_it_is),
        ("spring_boot_serves", || serves("spring-boot", "-Pnative -DskipTests native:compile")),
        ("micronaut_serves", || serves("micronaut", "-Dpackaging=native-image -DskipTests package")),
        ("the_maven_plugin_traces_tests_and_builds", the_maven_plugin_traces_tests_and_builds),
        ("only_vulnerable_releases_of_log4j_are_flagged", only_vulnerable_releases_of_log4j_are_flagged),
    ];
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(|test| trial(test).with_ignored_flag(true)).into()).exit();
}

/// The server asks itself over loopback, prints the answer and ends.
fn serves(fixture: &str, goals: &str) {
    let project = MavenProject::new(fixture);
    project.maven(goals);
    assert_greets(&mut project.greeter());
}

fn assert_greets(server: &mut Command) {
    let outcome = run(server).succeeded();
    assert!(outcome.text().contains(r#"{"name":"Grace","visits":3,"day":"2021-02-03"}"#), "{}", outcome.text());
}

/// Builds with Maven for this machine and for aarch64. The service asks itself, and prints the answers.
fn answers_as_on_hotspot(fixture: &str, jar: &str, native_goals: &str, executable: &str) {
    let mut project = MavenProject::new(fixture);
    project.maven("-DskipTests package");
    let expected = run(hotspot().args(["-jar", jar]).current_dir(&project.folder)).succeeded();
    for options in ["-Ob", "-Ob --target=aarch64-unknown-linux-none"] {
        project.options = options.into();
        project.maven(native_goals);
        run(rimage("exec").arg(executable).current_dir(&project.folder)).assert_same_as(&expected);
    }
}

fn spring_with_a_database_answers_as_on_hotspot() {
    answers_as_on_hotspot("spring-data", "target/shelf-1.jar", "-Pnative -DskipTests native:compile", "target/shelf");
}

fn quarkus_with_a_database_answers_as_on_hotspot() {
    let jar = "target/quarkus-app/quarkus-run.jar";
    answers_as_on_hotspot("quarkus", jar, "-Pnative -DskipTests package", "target/shelf-1-runner");
}

fn a_spring_boot_jar_builds_as_it_is() {
    let project = MavenProject::new("spring-boot");
    project.maven("-DskipTests package");
    let image = Image::with_defaults(["-Ob".into(), project.folder.path().join("target/greeter-1.0.jar")]);
    assert_greets(&mut image.command());
}

fn the_maven_plugin_traces_tests_and_builds() {
    let project = MavenProject::new("maven");
    let log = project.maven("-Dagent=true test native:metadata-copy");
    assert!(log.contains("1 tests successful") && log.contains("0 tests failed"), "{log}");
    project.maven("-DskipTests -DskipNativeTests package");
    let greeting = run(project.greeter().arg("{name: Grace, visits: 2}"));
    assert_eq!(greeting.succeeded().text(), "Hello, Grace: {\"name\":\"Grace\",\"visits\":3}\n");
}

/// These programs are only built.
fn only_vulnerable_releases_of_log4j_are_flagged() {
    let of_2 = "new org.apache.logging.log4j.core.lookup.JndiLookup().lookup(null, args[0]);
        new org.apache.logging.log4j.core.lookup.StrSubstitutor().replace(args[0]);
        org.apache.logging.log4j.core.appender.db.jdbc.DataSourceConnectionSource.createConnectionSource(args[0]);";
    let of_1 = "new org.apache.log4j.net.SocketNode(new java.net.Socket(), null).run();";
    let log4j_2 =
        |version: &str| ["core", "api"].map(|part| format!("org.apache.logging.log4j:log4j-{part}:{version}")).into();
    let cases: [(Vec<String>, &str, &[&str]); 6] = [
        (log4j_2("2.14.1"), of_2, &["CVE-2021-44228", "CVE-2021-45105", "CVE-2021-44832"]),
        (log4j_2("2.17.0"), of_2, &["CVE-2021-44832"]),
        (log4j_2("2.12.4"), of_2, &[]),
        (log4j_2("2.3.2"), of_2, &[]),
        (vec!["log4j:log4j:1.2.17".into()], of_1, &["CVE-2019-17571"]),
        (vec!["ch.qos.reload4j:reload4j:1.2.26".into()], of_1, &[]),
    ];
    for (artifacts, calls, flaws) in cases {
        let jars = jars::class_path(&artifacts.iter().map(String::as_str).collect::<Vec<_>>());
        let source = format!("class Main {{ void main(String[] args) {{ {calls} }} }}");
        let classes = compile(&[("Main", &source)], &["-proc:none", "-cp", &jars]);
        let log = Image::build(["-Ob", "-cp", &format!("{}:{jars}", classes.display()), "Main"]).log;
        let is_exact = log.matches("vulnerable").count() == flaws.len() && flaws.iter().all(|flaw| log.contains(flaw));
        assert!(is_exact, "{artifacts:?}\n{log}");
    }
}
