//! Programs over real, unmodified jars. Maven fetches those, so only the full run includes these tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use qemu_tests::{Image, Outcome, compile_fixture, hotspot, jars, own_path, rimage, run, write};
use rimage_target::Target;

fn main() {
    let tests: [(&str, fn()); 3] = [
        ("gson_pretty_prints_as_on_hotspot", gson_pretty_prints_as_on_hotspot),
        ("jackson_parses_a_configuration_at_build_time", jackson_parses_a_configuration_at_build_time),
        ("logback_starts_afresh_and_its_loggers_are_refused", logback_starts_afresh_and_its_loggers_are_refused),
    ];
    let trial = |(name, test): (&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(|test| trial(test).with_ignored_flag(true)).into()).exit();
}

/// The fixture's classes, and then the jars.
fn class_path(fixture: &str, artifacts: &[&str]) -> String {
    let jars = jars::class_path(artifacts);
    format!("{}:{jars}", compile_fixture(fixture, &["-cp", &jars]).display())
}

/// Builds `image` in the folder.
fn build_in(folder: &Path, class_path: &str, arguments: &[&str]) -> Outcome {
    run(rimage("build").current_dir(folder).args(["-cp", class_path, "-o", "image"]).args(arguments))
}

fn jackson_parses_a_configuration_at_build_time() {
    let (class_path, folder) = (class_path("staff", jars::JACKSON), tempfile::tempdir().unwrap());
    let (data, image) = (folder.path().join("accounts.json"), folder.path().join("image"));
    let on_hotspot =
        |arguments: &[&str]| run(hotspot().current_dir(&folder).args(["-cp", &class_path]).args(arguments));
    write(&data, qemu_tests::accounts::json(15_000_000));
    let expected = on_hotspot(&["Staff", "id0", "id20001", "absent"]);
    let build = build_in(folder.path(), &class_path, &["Staff", "--initialize-at-build-time=Staff"]).succeeded();
    run(Command::new(&image).args(["id0", "id20001", "absent"])).assert_same_as(&expected);
    let bytes = fs::read(&image).unwrap();
    assert!(bytes.len() < 28_000_000, "{} bytes", bytes.len());
    assert!(!bytes.windows(9).any(|window| window == b"fasterxml"));
    let hello = Image::build([own_path("../docs/examples/Hello.java")]);
    // In turns, so that both meet the same load on the machine.
    let time = |image: &Path| run(Command::new(image).arg("id20001")).succeeded().time;
    let (lookups, greetings): (Vec<_>, Vec<_>) = (0..501).map(|_| (time(&image), time(&hello.path()))).unzip();
    let [lookup, greeting] = [lookups, greetings].map(|mut times| *times.select_nth_unstable(250).1);
    let growth = (bytes.len() - hello.bytes().len()) as f64 / 1e6;
    eprintln!(
        "15 MB of JSON: {growth:.1} MB, built in {:.0?}; a lookup {lookup:.2?}, hello world {greeting:.2?}",
        build.time
    );

    write(&data, qemu_tests::accounts::json(10_000));
    build_in(folder.path(), &class_path, &["-Ob", "Staff$Export", "--initialize-at-build-time=Staff"]).succeeded();
    run(Command::new(&image).arg("id3")).assert_same_as(&on_hotspot(&["Staff$Export", "id3"]));
}

fn logback_starts_afresh_and_its_loggers_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let class_path = format!("{}:settings", class_path("logging", jars::LOGBACK));
    let appender = r#"<appender name="out" class="ch.qos.logback.core.ConsoleAppender">
        <encoder><pattern>${prefix} %level %logger %msg%n</pattern></encoder></appender>"#;
    let root = r#"<root level="info"><appender-ref ref="out"/></root>"#;
    write(&folder.path().join("settings/logback.xml"), format!("<configuration>{appender}{root}</configuration>"));

    let refusal =
        build_in(folder.path(), &class_path, &["Logged$Storing", "--initialize-at-build-time=Logged$Storing"]);
    let parts = ["Logged$Storing.LOG holds a ch.qos.logback.classic.Logger", "fix: add --initialize-at-build-time="];
    assert!(parts.iter().all(|part| refusal.stderr.contains(part)), "{}", refusal.stderr);

    let choice = "--initialize-at-build-time=Logged,Logged$Avoiding";
    let options = [
        "-Ob",
        "Logged",
        choice,
        "-Dprefix=build",
        "-H:Preserve=package=ch.qos.logback.*",
        "-H:IncludeResources=logback.xml",
    ];
    let log = build_in(folder.path(), &class_path, &options).succeeded().stderr;
    assert!(log.contains("build INFO Logged computing\n"), "{log}");
    let outcome = run(Command::new(folder.path().join("image")).arg("-J-Dprefix=run")).succeeded();
    assert_eq!(outcome.text(), "run INFO Logged$Avoiding the answer is 42\n");
}

fn gson_pretty_prints_as_on_hotspot() {
    let class_path = class_path("gson", jars::GSON);
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (folder.path().join("large file.json"), folder.path().join("cut.json"));
    let document = document();
    assert!(document.len() > 4_000_000);
    write(&whole, &document);
    write(&cut, &document.as_bytes()[..50_000]);
    let expected = [whole, cut].map(|file| (run(hotspot().args(["-cp", &class_path, "PrettyPrint"]).arg(&file)), file));
    assert_eq!(expected.each_ref().map(|(outcome, _)| outcome.status.code()), [Some(0), Some(2)]);

    for target in Target::self_contained().into_iter().filter(|target| target.runtime.is_linux()) {
        let image = Image::build(["-cp", &class_path, "PrettyPrint", "--target", &target.name]);
        for (expected, file) in &expected {
            let outcome = run(image.command().arg(file));
            outcome.assert_same_as(expected);
            assert_eq!(outcome.stderr, expected.stderr);
        }
    }
}

/// Every kind of value, escape and number, with characters of every UTF-8 length.
fn document() -> String {
    let record = |n: u64| {
        let noise = n.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        format!(
            r#"{{"id":{n},"big":-{noise}{n},"ratio":{}.{:03}e{},"text":"naïve € 😀 \"{noise:x}\"\n\t\\ \u{:04x}\u2028",
                "flags":[{},null,[],{{}}],"nested":{{"ключ":[{},[{}.5]]}}}}"#,
            noise % 97,
            noise % 1000,
            (noise % 41) as i64 - 20,
            noise % 0x250,
            noise.is_multiple_of(3),
            noise >> 40,
            n % 7,
        )
    };
    format!("[{}]", (1..=25_000).map(record).collect::<Vec<_>>().join(",\r\n"))
}
