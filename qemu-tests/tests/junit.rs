//! `rimage test`. Maven fetches JUnit, so only the full run includes most of these tests.

use std::{fs, thread};

use qemu_tests::{Outcome, compile, compile_fixture, hotspot, jars, rimage, run};
use zip::ZipArchive;

/// Returns the outcome, and the XML report.
fn test(sources: &[(&str, &str)], jars: &str, options: &[&str]) -> (Outcome, String) {
    let (folder, classes) = (tempfile::tempdir().unwrap(), compile(sources, &["-cp", jars]));
    let outcome = run(rimage("test").arg(classes).args(["-cp", jars, "-Ob"]).args(options).current_dir(&folder));
    (outcome, fs::read_to_string(folder.path().join("test-results.xml")).unwrap_or_default())
}

fn row(outcome: &Outcome, head: &str) -> String {
    let line = outcome.text().lines().find(|line| line.starts_with(head));
    Vec::from_iter(line.unwrap_or_else(|| panic!("{}", outcome.stderr)).split_whitespace().skip(1)).join(" ")
}

#[test]
fn a_class_path_without_junit_is_refused() {
    let (outcome, _) = test(&[("Plain", "class Plain {}")], ".", &[]);
    assert!(!outcome.status.success() && outcome.stderr.contains("has no JUnit"), "{}", outcome.stderr);
}

#[test]
#[ignore = "it needs Maven"]
fn every_kind_of_ending_is_reported_and_later_classes_still_run() {
    let imports = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; \
                   import org.junit.jupiter.params.provider.*;";
    let sources = [
        ("Exits", "class Exits { @Test void exits() { System.exit(3); } }"),
        ("Hangs", "class Hangs { @Test void hangs() throws Exception { Thread.sleep(600_000); } }"),
        ("Base", "abstract class Base { @Test void inherited() {} }"),
        (
            "Sums",
            r#"class Sums extends Base {
                @ParameterizedTest @ValueSource(ints = {1, 2}) void isPositive(int n) { assert n > 0; }
                @Test void fails() { System.out.print("<noise>"); assert false : "1 < 2 & \u00e9"; }
                @Test @Disabled void later() {}
                @Nested class Inner { @Test void nested() {} }
            }"#,
        ),
    ];
    let sources = sources.map(|(name, text)| (name, format!("{imports} {text}")));
    let sources = sources.each_ref().map(|(name, text)| (*name, text.as_str()));
    let (outcome, xml) = test(&sources, &jars::class_path(jars::JUNIT_5), &["--timeout", "20"]);
    assert_eq!(outcome.status.code(), Some(1));
    assert_eq!(
        [row(&outcome, "Sums"), row(&outcome, "Total")],
        ["4 passed, 1 FAILED, 1 skipped", "4 passed, 3 FAILED, 1 skipped"]
    );
    for part in ["1 &lt; 2 &amp; é", "&lt;noise&gt;", "exit status: 3", "more than 20 s", r#"name="hangs()""#] {
        assert!(xml.contains(part), "{part} in {xml}");
    }
}

#[test]
#[ignore = "it needs Maven and emulators"]
fn junit_4_runs_on_several_targets() {
    let sources = [
        ("Helper", "public class Helper { void check() { org.junit.Assert.fail(); } }"),
        (
            "Old",
            "public class Old extends junit.framework.TestCase { public void testAdds() { assertEquals(2, 1 + 1); } }",
        ),
        ("Sums", "public class Sums { @org.junit.Test public void adds() {} }"),
    ];
    let targets = ["--target=aarch64-unknown-linux-none", "--target=aarch64-unknown-none"];
    let (outcome, xml) = test(&sources, &jars::class_path(jars::JUNIT_4), &targets);
    assert_eq!(row(&outcome.succeeded(), "Total"), "2 passed 2 passed");
    assert!(xml.contains(r#"<testsuite name="aarch64-unknown-none" tests="2" failures="0""#), "{xml}");
}

/// The tests read their data from the project's source tree, so each side gets the jar's files there.
fn passes_as_on_hotspot(artifacts: &[&str]) {
    let (tests, junit) = (jars::class_path(&artifacts[..1]), jars::class_path(jars::JUNIT_5));
    let class_path = format!("{}:{junit}", jars::class_path(&artifacts[1..]));
    let project = || {
        let (folder, mut jar) =
            (tempfile::tempdir().unwrap(), ZipArchive::new(fs::File::open(&tests).unwrap()).unwrap());
        jar.extract(folder.path().join("src/test/resources")).unwrap();
        fs::create_dir(folder.path().join("target")).unwrap();
        folder
    };
    // Some tests open addresses on the internet. With this, no name resolves.
    let no_hosts = "-Djdk.net.hosts.file=/dev/null";
    let on_hotspot = || {
        let (folder, baseline) = (project(), compile_fixture("junit", &["-cp", &junit]));
        let whole_path = format!("{}:{tests}:{class_path}", baseline.display());
        let arguments = ["-ea", no_hosts, "-cp", &whole_path, "Baseline", &tests, "passed"];
        run(hotspot().args(arguments).current_dir(&folder)).succeeded();
        fs::read_to_string(folder.path().join("passed")).unwrap().parse::<usize>().unwrap()
    };
    // The tests mostly sleep, so both sides run at once.
    let (outcome, expected) = thread::scope(|scope| {
        let expected = scope.spawn(on_hotspot);
        let folder = project();
        let outcome = run(rimage("test").args([&tests, "-cp", &class_path, no_hosts, "-Ob"]).current_dir(&folder));
        (outcome, expected.join().unwrap())
    });
    let passed: usize = row(&outcome, "Total").split(' ').next().unwrap().parse().unwrap();
    println!("{}: {passed} pass, and {expected} on HotSpot", artifacts[0]);
    assert!(expected > 1000 && passed * 1000 >= expected * 995, "{passed} of {expected}:\n{}", outcome.text());
}

#[test]
#[ignore = "it needs Maven, and takes minutes"]
fn commons_collections_passes_its_tests() {
    passes_as_on_hotspot(jars::COMMONS_COLLECTIONS_TESTS);
}

#[test]
#[ignore = "it needs Maven, and takes minutes"]
fn commons_io_passes_its_tests() {
    passes_as_on_hotspot(jars::COMMONS_IO_TESTS);
}
